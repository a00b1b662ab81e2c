package dev.pannier.monitor;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * What the monitor shows of a route besides its runs.
 *
 * @param nextRun when the next run is due, given when the last one started; empty without a schedule
 */
public record WatchedRoute(
        String id,
        String source,
        List<String> sinks,
        String schedule,
        Function<Optional<Instant>, Optional<Instant>> nextRun) {}
