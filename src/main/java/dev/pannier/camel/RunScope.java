package dev.pannier.camel;

import dev.pannier.camel.stock.StockSource;
import dev.pannier.run.ActiveRun;
import dev.pannier.run.Extent;
import dev.pannier.run.RejectPolicy;
import dev.pannier.run.Rows;
import dev.pannier.run.Run;
import dev.pannier.run.Source;
import java.time.Instant;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.jspecify.annotations.Nullable;

/**
 * One run as Camel sees it: the exchange that a consumer made and every copy that the route makes of it. It becomes a real
 * run at its first Pannier endpoint, so other routes of the application pay next to nothing.
 */
final class RunScope {
    private static final String PROPERTY = "PannierRunScope";
    private static final int FAILURES_KEPT = 1000;

    private final Pannier pannier;
    private final RoutePlan route;

    private final Instant time;
    private final AtomicLong pieces = new AtomicLong();

    /** A body that can be read once must stay the same source in every branch and redelivery. */
    private final IdentityHashMap<Object, Rows> oneShotBodies = new IdentityHashMap<>();

    /** By step and exchange, so that a redelivery which succeeds takes its failure back. */
    private final Map<List<Object>, Throwable> stepFailures = new LinkedHashMap<>();

    private @Nullable ActiveRun active;

    private Extent extent;
    private Optional<String> deliveryName;
    private boolean ended;

    private RunScope(Pannier pannier, RoutePlan route, Exchange root, Instant time) {
        this.pannier = pannier;
        this.route = route;

        this.time = time;
        this.extent = route.extent();
        this.deliveryName = StockSource.deliveryName(root);
    }

    static RunScope begin(Pannier pannier, RoutePlan route, Exchange root, Instant time) {
        RunScope scope = new RunScope(pannier, route, root, time);
        root.setProperty(PROPERTY, scope);
        return scope;
    }

    /** The exchange's run, unless it has none or was handed to another thread and has outlived it. */
    static Optional<RunScope> of(Exchange exchange) {
        return Optional.ofNullable(
                exchange.getProperty(PROPERTY) instanceof RunScope scope && !scope.hasEnded() ? scope : null);
    }

    /** As {@link #of}, starting a run for an exchange that was sent straight to an endpoint, outside any route. */
    static RunScope require(Pannier pannier, Exchange exchange) {
        return of(exchange).orElseGet(() -> begin(pannier, RoutePlan.NO_ROUTE, exchange, Instant.now()));
    }

    Instant time() {
        return time;
    }

    private synchronized boolean hasEnded() {
        return ended;
    }

    synchronized Rows rowsOf(Source source, RejectPolicy rejects) {
        if (source.extent() != Extent.WHOLE) {
            extent = source.extent();
        } else if (active == null && route.isPannierSource()) {
            deliveryName = Optional.of(route.id());
        }
        return active(source.describe(), source.variables()).rowsOf(source, rejects);
    }

    /** The exchange's body as rows, whatever stock step made it. */
    synchronized Rows rowsIn(Exchange exchange, PannierEndpoint endpoint) {
        Object body = exchange.getMessage().getBody();
        if (body instanceof Rows rows) {
            if (!rows.run().equals(active)) {
                throw ActiveRun.outOfReach();
            }
            return rows;
        }
        Rows known = oneShotBodies.get(body);
        if (known != null) {
            return known;
        }
        ActiveRun run = active(route.source(), Map.of());
        boolean whole = extent == Extent.WHOLE && !isPiece(exchange);
        String range = deliveryName.orElse(run.run().id()) + "/" + pieces.incrementAndGet();
        StockSource source = new StockSource(exchange, whole ? Extent.WHOLE : Extent.PIECE, range, endpoint.zoneId());
        Rows rows = run.rowsOf(source, RejectPolicy.NONE_ALLOWED);
        if (source.isOneShot()) {
            oneShotBodies.put(body, rows);
        }
        return rows;
    }

    static boolean isPiece(Exchange exchange) {
        return exchange.getProperty(ExchangePropertyKey.SPLIT_INDEX) != null
                || exchange.getProperty(ExchangePropertyKey.LOOP_INDEX) != null
                || exchange.getProperty(ExchangePropertyKey.AGGREGATED_SIZE) != null
                || (exchange.getProperty(ExchangePropertyKey.BATCH_SIZE) instanceof Integer size && size > 1);
    }

    private ActiveRun active(String source, Map<String, String> variables) {
        if (active == null) {
            Run run = pannier.engine()
                    .newRun(route.id(), time, variables, pannier.settings().dryRun());
            active = pannier.engine().start(run, source, route.readers());
        }
        return active;
    }

    synchronized void stepEnded(Object step, Exchange exchange) {
        Exception failure = exchange.getException();
        if (failure != null && stepFailures.size() < FAILURES_KEPT) {
            stepFailures.put(List.of(step, exchange.getExchangeId()), failure);
        } else if (failure == null && !stepFailures.isEmpty()) {
            stepFailures.remove(List.of(step, exchange.getExchangeId()));
        }
    }

    /**
     * Ends the run, and tells whether it succeeded. An exchange that met no Pannier endpoint is reported only if it failed
     * in a route of Pannier's.
     */
    boolean end(Optional<Throwable> unhandled) {
        ActiveRun run;
        Optional<Throwable> failure;
        synchronized (this) {
            ended = true;
            failure = stepFailures.values().stream().findFirst().or(() -> unhandled);
            boolean ours = route.usesPannier() || pannier.role() == Pannier.Role.HOST;
            run = failure.isPresent() && ours ? active(route.source(), Map.of()) : active;
        }
        return run == null ? failure.isEmpty() : run.end(failure).outcome().succeeded();
    }
}
