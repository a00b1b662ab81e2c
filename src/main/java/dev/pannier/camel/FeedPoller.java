package dev.pannier.camel;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.PannierException;
import dev.pannier.run.Extent;
import dev.pannier.run.Extract;
import dev.pannier.run.Failures;
import dev.pannier.run.Feed;
import dev.pannier.run.Memory;
import dev.pannier.run.Reading;
import dev.pannier.run.Repeat;
import dev.pannier.run.Source;
import java.io.IOException;
import java.util.Optional;
import org.apache.camel.DynamicPollingConsumer;
import org.apache.camel.Exchange;
import org.apache.camel.support.PollingConsumerSupport;
import org.jspecify.annotations.Nullable;

/** A {@code poll:}. It answers at once with lazy rows that join the caller's run, so Camel's time-out never applies. */
final class FeedPoller extends PollingConsumerSupport implements DynamicPollingConsumer {
    private final PannierEndpoint endpoint;
    private @Nullable Feed feed;

    FeedPoller(PannierEndpoint endpoint) {
        super(endpoint);
        this.endpoint = endpoint;
    }

    @Override
    public Exchange receive(Exchange caller) {
        RunScope scope = RunScope.of(caller).orElseThrow(FeedPoller::outsideRoute);
        try {
            Feed polled = feed();
            refuseFanOut(polled);
            Optional<Source> source = polled.fire(scope.time()).next();
            Exchange result = endpoint.createExchange();
            result.getMessage().setHeaders(caller.getMessage().getHeaders());
            result.getMessage()
                    .setBody(scope.rowsOf(
                            source.orElseGet(() -> new Nothing(polled.describe(), polled.extent())),
                            endpoint.rejectPolicy()));
            return result;
        } catch (IOException e) {
            throw new PannierException(Failures.describe(e), e);
        }
    }

    static void refuseFanOut(Feed feed) {
        if (feed.fansOut()) {
            throw new ConfigurationException("poll: makes one run, so it reads one table; name several only in from:");
        }
    }

    private synchronized Feed feed() {
        if (feed == null) {
            feed = endpoint.feed();
        }
        return feed;
    }

    @Override
    public Exchange receive(Exchange caller, long timeout) {
        return receive(caller);
    }

    @Override
    public Exchange receiveNoWait(Exchange caller) {
        return receive(caller);
    }

    @Override
    public Exchange receive() {
        throw outsideRoute();
    }

    @Override
    public Exchange receive(long timeout) {
        throw outsideRoute();
    }

    @Override
    public Exchange receiveNoWait() {
        throw outsideRoute();
    }

    private static ConfigurationException outsideRoute() {
        return new ConfigurationException("Pannier's sources can be polled only from inside a route");
    }

    @Override
    protected synchronized void doStop() {
        if (feed != null) {
            feed.close();
            feed = null;
        }
    }

    /** Stands in when the feed has no run to offer, since the route goes on regardless. */
    private record Nothing(String describe, Extent extent) implements Source {
        @Override
        public String identity() {
            return "nothing";
        }

        @Override
        public Memory memory(Repeat repeat) {
            return Memory.NONE;
        }

        @Override
        public Extract open(Reading reading) {
            return Extract.NOTHING;
        }
    }
}
