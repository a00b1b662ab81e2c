package dev.pannier.camel;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.run.Feed;
import dev.pannier.run.RejectPolicy;
import dev.pannier.run.Sink;
import dev.pannier.run.Step;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.camel.Consumer;
import org.apache.camel.PollingConsumer;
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

    private final List<String> problemsAsSource = new ArrayList<>();
    private final List<String> problemsAsTarget = new ArrayList<>();
    private @Nullable Target target;
    private volatile boolean polled;

    /** What a {@code to:} does with rows. */
    sealed interface Target {}

    record Passing(Step step) implements Target {}

    record Landing(Sink sink) implements Target {}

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
        return zone == null ? Pannier.of(getCamelContext()).settings().zone() : Settings.zone("zone", zone);
    }

    final void configured(EndpointOptions options, List<String> problems) {
        problemsAsSource.addAll(problems);
        problemsAsSource.addAll(options.misplaced("producer", "a to:"));
        problemsAsTarget.addAll(problems);
        problemsAsTarget.addAll(options.misplaced("consumer", "a from: or poll:"));
    }

    /** A new feed, which the caller closes. */
    final Feed feed() {
        raise(problemsAsSource);
        return createFeed();
    }

    final synchronized Target target() {
        raise(problemsAsTarget);
        if (target == null) {
            zoneId();
            target = createStep().<Target>map(Passing::new).orElseGet(() -> new Landing(createSink()));
        }
        return target;
    }

    RejectPolicy rejectPolicy() {
        return RejectPolicy.NONE_ALLOWED;
    }

    Optional<Schedule> schedule() {
        return Optional.empty();
    }

    private static void raise(List<String> problems) {
        if (!problems.isEmpty()) {
            throw new ConfigurationException(String.join("\n", problems));
        }
    }

    @Override
    public final Producer createProducer() {
        return new RowsProducer(this);
    }

    @Override
    public final Consumer createConsumer(Processor processor) {
        return new FeedConsumer(this, processor);
    }

    @Override
    public final PollingConsumer createPollingConsumer() {
        polled = true;
        return new FeedPoller(this);
    }

    /** True once a {@code poll:} reads this source, whose schedule is then the route's. */
    protected final boolean isPolled() {
        return polled;
    }

    @Override
    protected void doStop() throws Exception {
        Target closing;
        synchronized (this) {
            closing = target;
            target = null;
        }
        if (closing instanceof Landing landing) {
            landing.sink().close();
        }
        super.doStop();
    }

    public @Nullable String getZone() {
        return zone;
    }

    public void setZone(@Nullable String zone) {
        this.zone = zone;
    }
}
