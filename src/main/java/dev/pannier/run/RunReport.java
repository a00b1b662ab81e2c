package dev.pannier.run;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A finished run. It succeeded only if every sink that it reached committed and no step failed, handled or not.
 *
 * @param error the failure in one line, free of secrets
 * @param failure the exception behind it, which is not stored and may hold secrets
 */
public record RunReport(
        Run run,
        String source,
        Instant startedAt,
        Duration duration,
        Outcome outcome,
        List<LoadReport> loads,
        Optional<String> error,
        Optional<Throwable> failure) {}
