package dev.pannier.camel;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.AsyncCallback;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.NamedNode;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.spi.InterceptStrategy;
import org.apache.camel.support.RoutePolicySupport;
import org.apache.camel.support.SynchronizationAdapter;
import org.apache.camel.support.processor.DelegateAsyncProcessor;
import org.jspecify.annotations.Nullable;

/** Gives each exchange from a stock consumer its run, and sees the failures that an error handler would hide. */
final class RunTracker extends RoutePolicySupport implements InterceptStrategy {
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

    /**
     * Each step's outcome is seen here before any error handler can clear it. What a {@code doTry} catches is the route's
     * own logic and does not count, though a failed load stays failed even there.
     */
    @Override
    public Processor wrapProcessorInInterceptors(
            CamelContext context, NamedNode step, Processor target, @Nullable Processor original) {
        return new DelegateAsyncProcessor(target) {
            @Override
            public boolean process(Exchange exchange, AsyncCallback callback) {
                boolean inTry = exchange.getProperty(ExchangePropertyKey.TRY_ROUTE_BLOCK) != null;
                Optional<RunScope> scope = inTry ? Optional.empty() : RunScope.of(exchange);
                return super.process(exchange, synchronously -> {
                    scope.ifPresent(run -> run.stepEnded(step, exchange));
                    callback.done(synchronously);
                });
            }
        };
    }
}
