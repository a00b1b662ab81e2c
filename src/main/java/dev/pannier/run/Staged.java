package dev.pannier.run;

import java.io.IOException;
import java.util.Optional;

/** Rows that a sink holds ready and no reader can see. */
public sealed interface Staged {
    /** Drops the rows. Never called once the commit point may have been passed. */
    void abort() throws IOException;

    /** True if the target was missing, so that it holds nothing of what earlier runs sent. */
    default boolean madeItsTarget() {
        return false;
    }

    /** Published by one commit in the target. */
    non-sealed interface Transaction extends Staged {
        /**
         * Commits and releases everything, whatever the outcome. {@link UnknownOutcomeException} means that the commit may
         * have happened; any other exception means that it did not.
         *
         * @param advance positions to compare and set in this transaction; present only for a sink that has {@link
         *     Sink#positions}
         */
        void commit(Optional<Advance> advance) throws IOException;

        /** Work that follows the commit, such as refreshing statistics. Its failure does not undo the load. */
        default void afterCommit() throws IOException {}
    }

    /** Published in several moves. Storing the intent is the commit point, and {@link Sink#publish} follows. */
    non-sealed interface Publication extends Staged {
        /** All that another process needs to finish the job. It is stored, so it holds no secret. */
        String intent();
    }
}
