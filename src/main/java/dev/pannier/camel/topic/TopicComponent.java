package dev.pannier.camel.topic;

import dev.pannier.camel.PannierComponent;
import dev.pannier.camel.PannierEndpoint;
import dev.pannier.topic.TopicSink;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.spi.annotations.Component;

/** The {@code topic:} component. */
@Component("topic")
public final class TopicComponent extends PannierComponent {
    private final Set<TopicSink.Options> sinks = ConcurrentHashMap.newKeySet();

    @Override
    protected PannierEndpoint newEndpoint(String uri, String path) {
        return new TopicEndpoint(uri, this, path);
    }

    void noteSink(TopicSink.Options sink) {
        sinks.add(sink);
    }

    /** Whether a route of this context writes to the topic, and so creates it with its first rows. */
    boolean writesTo(String topic) {
        return sinks.stream().anyMatch(sink -> sink.canName(topic));
    }
}
