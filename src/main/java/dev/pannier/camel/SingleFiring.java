package dev.pannier.camel;

import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.camel.CamelContext;
import org.apache.camel.Consumer;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Route;
import org.apache.camel.support.DefaultPollingConsumerPollStrategy;
import org.apache.camel.support.ScheduledPollConsumer;

/** Starts a route, and returns when it has run one time. */
final class SingleFiring {
    private static final long CHECK_MILLIS = 10;

    private final CamelContext context;
    private final Pannier pannier;
    private final Route route;

    SingleFiring(CamelContext context, Pannier pannier, Route route) {
        this.context = context;
        this.pannier = pannier;
        this.route = route;
    }

    void run() throws Exception {
        if (route.getConsumer() instanceof ScheduledPollConsumer polling) {
            pollOnce(polling);
            return;
        }
        RunTracker tracker = pannier.tracker();
        long before = tracker.exchangesEnded(route);
        start();
        if (route.getConsumer() instanceof FeedConsumer feed) {
            feed.awaitEnd();
        } else if (StockTriggers.firesOnce(route.getEndpoint())) {
            while (tracker.exchangesEnded(route) == before && context.isStarted()) {
                TimeUnit.MILLISECONDS.sleep(CHECK_MILLIS);
            }
        } else {
            long seen;
            do {
                seen = tracker.exchangesEnded(route);
                TimeUnit.MILLISECONDS.sleep(StockTriggers.QUIET.toMillis());
            } while (tracker.exchangesEnded(route) != seen
                    || context.getInflightRepository().size(route.getRouteId()) > 0);
            context.getRouteController().stopRoute(route.getRouteId());
        }
    }

    /** Camel only logs a poll that fails, as on a missing bucket, so it is caught here and made a failed run. */
    private void pollOnce(ScheduledPollConsumer polling) throws Exception {
        polling.setStartScheduler(false);
        polling.setPollStrategy(new DefaultPollingConsumerPollStrategy() {
            @Override
            public boolean rollback(Consumer consumer, Endpoint endpoint, int retries, Exception failure) {
                Exchange none = endpoint.createExchange();
                RunScope.begin(pannier, pannier.planner().plan(route.getRouteId()), none, Instant.now())
                        .end(Optional.of(failure));
                return false;
            }
        });
        start();
        polling.run();
        while (context.getInflightRepository().size(route.getRouteId()) > 0) {
            TimeUnit.MILLISECONDS.sleep(CHECK_MILLIS);
        }
    }

    private void start() throws Exception {
        context.getRouteController().startRoute(route.getRouteId());
    }
}
