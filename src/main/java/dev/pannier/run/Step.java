package dev.pannier.run;

import dev.pannier.rows.Batches;
import dev.pannier.rows.Rejects;
import dev.pannier.rows.Schema;
import java.util.List;
import java.util.Optional;

/** Changes rows on their way to a sink. */
@FunctionalInterface
public interface Step {
    /**
     * Wraps the input without reading it; it is also called with no splits, to check a route. Every row left out must be
     * counted as {@link Count#FILTERED} or rejected.
     */
    Batches apply(Batches input, Load load);

    /** Names the point at which this step stops reading, such as {@code limit 10}, if it may leave input unread. */
    default Optional<String> cutOff() {
        return Optional.empty();
    }

    /** The columns that this step makes of these, found without reading anything. */
    default Schema schemaAfter(Schema input, Run run, Extent extent) {
        Load load = new Load(run, extent, "check", new Tally(), Rejects.NONE_ALLOWED);
        return apply(Batches.of(input, List.of()), load).schema();
    }
}
