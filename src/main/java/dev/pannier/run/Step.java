package dev.pannier.run;

import dev.pannier.rows.Batches;
import dev.pannier.rows.Rejects;
import dev.pannier.rows.Schema;
import java.util.List;

/** Changes rows on their way to a sink. */
@FunctionalInterface
public interface Step {
    /**
     * Wraps the input without reading it; it is also called with no splits, to check a route. Every row left out must be
     * counted as {@link Count#FILTERED} or rejected.
     */
    Batches apply(Batches input, Load load);

    /** The columns that this step makes of these, found without reading anything. */
    default Schema schemaAfter(Schema input, Run run, Extent extent) {
        Load load = new Load(run, extent, "check", new Tally(), Rejects.NONE_ALLOWED);
        return apply(Batches.of(input, List.of()), load).schema();
    }
}
