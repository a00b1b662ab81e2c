package dev.pannier.run;

import java.util.Map;

/**
 * A compare-and-set of positions. Each slot of {@code next} must still hold its {@code expected} mark, or none if it is
 * absent there; otherwise another run has got ahead, and the commit must fail with {@link OvertakenException}.
 */
public record Advance(StreamKey stream, Map<String, Mark> expected, Map<String, Mark> next) {}
