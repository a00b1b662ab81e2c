package dev.pannier.camel;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.Route;
import org.apache.camel.processor.CatchProcessor;
import org.apache.camel.spi.CamelEvent;
import org.apache.camel.spi.EventNotifier;
import org.apache.camel.support.RoutePolicySupport;
import org.apache.camel.support.SimpleEventNotifierSupport;
import org.apache.camel.support.SynchronizationAdapter;

/** Gives each exchange from a stock consumer its run, and sees the failures that an error handler would hide. */
final class RunTracker extends RoutePolicySupport {
    private final Pannier pannier;
    private final Map<String, Long> exchangesEnded = new ConcurrentHashMap<>();

    RunTracker(Pannier pannier) {
        this.pannier = pannier;
    }

    @Override
    public void onInit(Route route) {
        pannier.sequence().hold(route);
    }

    long exchangesEnded(Route route) {
        return exchangesEnded.getOrDefault(route.getRouteId(), 0L);
    }

    /** A Pannier consumer begins and ends its own runs, and a {@code direct:} call is part of its caller's. */
    @Override
    public void onExchangeBegin(Route route, Exchange exchange) {
        if (RunScope.of(exchange).isPresent()
                && !route.getEndpoint().getEndpointUri().startsWith("seda:")) {
            return;
        }
        RunScope scope = RunScope.begin(
                pannier,
                pannier.planner().plan(route.getRouteId()),
                exchange,
                pannier.settings().runTime());
        // Not onExchangeDone, which Camel skips once it has begun to stop.
        exchange.getExchangeExtension().addOnCompletion(new SynchronizationAdapter() {
            @Override
            public void onDone(Exchange done) {
                try {
                    scope.end(failureOf(done));
                } finally {
                    exchangesEnded.merge(route.getRouteId(), 1L, Long::sum);
                }
            }

            @Override
            public boolean allowHandover() {
                return false;
            }
        });
    }

    static Optional<Throwable> failureOf(Exchange exchange) {
        Optional<Throwable> failure = Optional.ofNullable(exchange.getException());
        return exchange.isRollbackOnly()
                ? failure.or(() -> Optional.of(new IllegalStateException("the route rolled the exchange back")))
                : failure;
    }

    /** A {@code doCatch} is part of the route's own logic; a failed load stays failed even there. */
    EventNotifier failures() {
        SimpleEventNotifierSupport notifier = new SimpleEventNotifierSupport() {
            @Override
            public void notify(CamelEvent event) {
                if (event instanceof CamelEvent.ExchangeFailureHandlingEvent handling
                        && !(handling.getFailureHandler() instanceof CatchProcessor)) {
                    Exchange exchange = handling.getExchange();
                    Throwable caught = exchange.getProperty(ExchangePropertyKey.EXCEPTION_CAUGHT, Throwable.class);
                    Optional<Throwable> failure = Optional.ofNullable(caught).or(() -> failureOf(exchange));
                    RunScope.of(exchange).ifPresent(scope -> failure.ifPresent(scope::failed));
                }
            }
        };
        notifier.setIgnoreExchangeEvents(false);
        notifier.setIgnoreExchangeFailedEvents(false);
        return notifier;
    }
}
