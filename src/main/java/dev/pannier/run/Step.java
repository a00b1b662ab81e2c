package dev.pannier.run;

import dev.pannier.rows.Batches;

/** Changes rows on their way to a sink. */
@FunctionalInterface
public interface Step {
    /**
     * Wraps the input without reading it; it is also called with no splits, to check a route. Every row left out must be
     * counted as {@link Count#FILTERED} or rejected.
     */
    Batches apply(Batches input, Load load);
}
