package dev.pannier.monitor;

import dev.pannier.rows.PannierException;
import dev.pannier.run.Count;
import dev.pannier.run.Failures;
import dev.pannier.run.LoadReport;
import dev.pannier.run.Outcome;
import dev.pannier.run.Run;
import dev.pannier.run.RunListener;
import dev.pannier.run.RunReport;
import dev.pannier.state.History;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.LoggerFactory;

/** Counts runs for Prometheus. Rows and bytes count when their load commits, so a retry does not count twice. */
final class Metrics implements RunListener {
    private static final String LAST_SUCCESS = "pannier.last.success.timestamp.seconds";
    private static final String RUNNING = "pannier.running";
    private static final Map<Count, String> COUNTERS = Map.of(
            Count.READ, "pannier.rows.read",
            Count.WRITTEN, "pannier.rows.written",
            Count.FILTERED, "pannier.rows.filtered",
            Count.REJECTED, "pannier.rows.rejected",
            Count.BYTES_READ, "pannier.bytes.read",
            Count.BYTES_WRITTEN, "pannier.bytes.written");

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Map<List<String>, AtomicLong> gauges = new ConcurrentHashMap<>();

    /** Every series starts at zero, since an alert on an increase misses one that appears at 1. */
    Metrics(List<WatchedRoute> routes, History history) {
        new JvmMemoryMetrics().bindTo(registry);
        new JvmThreadMetrics().bindTo(registry);
        for (WatchedRoute route : routes) {
            List.of(Outcome.values()).forEach(outcome -> runs(route.id(), outcome));
            COUNTERS.values().forEach(name -> registry.counter(name, "route", route.id()));
            gauge(RUNNING, route.id());
            gauge(LAST_SUCCESS, route.id()).set(lastSuccess(route.id(), history));
        }
    }

    /** Carried over a restart, so that a daily route does not look overdue. */
    private static long lastSuccess(String route, History history) {
        try {
            return history.latest(Optional.of(route), StatusPage.RUNS_LOOKED_AT).stream()
                    .filter(run -> run.outcome().succeeded())
                    .mapToLong(run -> run.startedAt().plus(run.duration()).getEpochSecond())
                    .findFirst()
                    .orElse(0);
        } catch (PannierException e) {
            LoggerFactory.getLogger(Metrics.class).debug("no history yet: {}", Failures.describe(e));
            return 0;
        }
    }

    String scrape() {
        return registry.scrape();
    }

    boolean isRunning(String route) {
        return gauge(RUNNING, route).get() > 0;
    }

    @Override
    public void started(Run run, String source) {
        gauge(RUNNING, run.routeId()).incrementAndGet();
    }

    @Override
    public void ended(RunReport report) {
        String route = report.run().routeId();
        gauge(RUNNING, route).decrementAndGet();
        registry.timer("pannier.run.duration", "route", route).record(report.duration());
        for (LoadReport load : report.loads()) {
            if (load.outcome().succeeded()) {
                COUNTERS.forEach(
                        (count, name) -> registry.counter(name, "route", route).increment((double) load.count(count)));
            }
            if (load.counts().containsKey(Count.LAG)) {
                long unlanded = load.outcome().succeeded() ? 0 : load.count(Count.READ);
                gauge("pannier.consumer.lag", route).set(load.count(Count.LAG) + unlanded);
            }
        }
        if (report.outcome().succeeded()) {
            gauge(LAST_SUCCESS, route)
                    .set(report.startedAt().plus(report.duration()).getEpochSecond());
        }
        runs(route, report.outcome()).increment();
    }

    private Counter runs(String route, Outcome outcome) {
        return registry.counter(
                "pannier.runs", "route", route, "outcome", outcome.name().toLowerCase(Locale.ROOT));
    }

    private AtomicLong gauge(String name, String route) {
        return gauges.computeIfAbsent(
                List.of(name, route),
                _ -> Objects.requireNonNull(registry.gauge(name, Tags.of("route", route), new AtomicLong())));
    }
}
