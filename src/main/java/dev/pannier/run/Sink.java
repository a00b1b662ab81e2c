package dev.pannier.run;

import dev.pannier.rows.Batches;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Schema;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** A configured target. It lives as long as its route, connects to nothing until it is used, and is thread-safe. */
public interface Sink extends AutoCloseable {
    /** For messages; never holds a secret. */
    String describe(Run run);

    /** What a position belongs to: the target, without the run's time, the way it is written or any secret. */
    String identity(Run run);

    Repeat repeat();

    /** For a sink where that depends on how much of the input a run holds. */
    default Repeat repeat(Extent extent) {
        return repeat();
    }

    /** The option that makes this sink need {@link Extent#WHOLE}, such as {@code mode=truncate}, if there is one. */
    default Optional<String> wholeInputOption() {
        return Optional.empty();
    }

    /** Throws if the sink needs the whole input and {@code origin} gives it less. */
    default void refusePartial(Extent extent, String origin) {
        Optional<String> option = wholeInputOption();
        if (option.isPresent() && extent != Extent.WHOLE) {
            throw new ConfigurationException(option.get() + " needs the whole input in one run, but " + origin
                    + (extent == Extent.INCREMENT ? " delivers only what is new" : " delivers it in pieces")
                    + ", and each would erase the one before. Read it whole (files: or table: with read=all, or file:"
                    + " with fileName), or use mode=upsert or mode=append");
        }
    }

    /** False if rows leave as they are staged, so that a load which fails part-way cannot be tried again. */
    default boolean canStartOver() {
        return true;
    }

    /** True if a run with the whole input takes the place of what an earlier one wrote. */
    default boolean overwrites() {
        return wholeInputOption().isPresent();
    }

    /** Where the sink keeps positions inside its own transactions, if it can. */
    default Optional<Positions> positions(Run run) {
        return Optional.empty();
    }

    /** Checks that the target can be reached and would take these columns, changing nothing. */
    void check(Run run, Optional<Schema> columns) throws IOException;

    /** The rows with the types that the target would give them, for a preview. */
    default Batches asWritten(Batches input, Load load) throws IOException {
        return input;
    }

    /**
     * Reads all of the input and does everything short of publishing it. Every row that arrives must be counted as
     * {@link Count#WRITTEN}, {@link Count#SUPERSEDED} or {@link Count#FILTERED}, or be rejected. If this throws, it has
     * cleaned up after itself.
     *
     * @param leftovers durably notes something that a kill would leave behind, to be passed to {@link #discard}
     */
    Staged stage(Batches input, Load load, Consumer<String> leftovers) throws IOException;

    /** Carries out a {@link Staged.Publication#intent}. It may be called again after a crash, or by two nodes at once. */
    default void publish(String intent) throws IOException {
        throw new UnsupportedOperationException("this sink commits in a transaction");
    }

    /** Removes what a killed load noted. Some of it may be gone already. */
    default void discard(List<String> leftovers) throws IOException {}

    @Override
    default void close() {}
}
