package dev.pannier.camel;

import dev.pannier.run.Feed;
import dev.pannier.run.Sink;
import dev.pannier.run.Step;
import java.time.ZoneId;
import java.util.Optional;
import org.apache.camel.Consumer;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.spi.UriParam;
import org.apache.camel.support.DefaultEndpoint;
import org.jspecify.annotations.Nullable;

/**
 * A Pannier endpoint only turns its options into a feed, a step or a sink. Those three methods throw a
 * ConfigurationException for bad options and connect to nothing. An option labelled {@code consumer} is refused on a
 * {@code to:}, and one labelled {@code producer} on a {@code from:} or {@code poll:}.
 */
public abstract class PannierEndpoint extends DefaultEndpoint {
    @UriParam(description = "The time zone, such as Asia/Seoul. The default is the property pannier.zone, or else UTC.")
    private @Nullable String zone;

    protected PannierEndpoint(String uri, PannierComponent component) {
        super(uri, component);
    }

    /** What this endpoint is as a {@code from:} or {@code poll:}. */
    protected abstract Feed createFeed();

    /** What this endpoint is as a {@code to:}, if it changes rows and passes them on. */
    protected Optional<Step> createStep() {
        return Optional.empty();
    }

    /** What this endpoint is as a {@code to:} otherwise. */
    protected abstract Sink createSink();

    protected final ZoneId zoneId() {
        return ZoneId.of(zone == null ? "UTC" : zone);
    }

    @Override
    public final Producer createProducer() {
        throw new UnsupportedOperationException();
    }

    @Override
    public final Consumer createConsumer(Processor processor) {
        throw new UnsupportedOperationException();
    }

    public @Nullable String getZone() {
        return zone;
    }

    public void setZone(@Nullable String zone) {
        this.zone = zone;
    }
}
