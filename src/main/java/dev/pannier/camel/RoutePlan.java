package dev.pannier.camel;

import dev.pannier.run.ActiveRun;
import dev.pannier.run.Extent;
import dev.pannier.run.Feed;
import dev.pannier.run.RejectPolicy;
import dev.pannier.run.Sink;
import dev.pannier.run.Step;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What a route will do, as far as its definition tells.
 *
 * @param source the consumer, for messages
 * @param isPannierSource whether that consumer is one of Pannier's
 * @param extent how much of the input one exchange holds
 * @param inputs its Pannier sources: the {@code from:} and each {@code poll:}
 * @param problems what is wrong with it, each with its file and line
 */
public record RoutePlan(
        String id,
        String source,
        boolean isPannierSource,
        boolean usesPannier,
        Extent extent,
        ActiveRun.Readers readers,
        Optional<Schedule> schedule,
        List<Input> inputs,
        List<Branch> branches,
        List<String> problems) {
    /** For an exchange that was sent straight to an endpoint. */
    static final RoutePlan NO_ROUTE = new RoutePlan(
            "template",
            "a producer template",
            false,
            true,
            Extent.WHOLE,
            ActiveRun.Readers.ONE,
            Optional.empty(),
            List.of(),
            List.of(),
            List.of());

    /**
     * A Pannier source.
     *
     * @param place the file and line
     * @param feed makes a new feed, which the caller closes
     */
    public record Input(String place, String description, Supplier<Feed> feed, RejectPolicy rejects) {}

    /**
     * The way to one Pannier sink.
     *
     * @param input where the rows come from, unless a stock step makes or changes them
     */
    public record Branch(String place, Optional<Input> input, List<Step> steps, Sink sink) {}
}
