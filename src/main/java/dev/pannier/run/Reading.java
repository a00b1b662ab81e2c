package dev.pannier.run;

import dev.pannier.rows.Batches;
import dev.pannier.rows.Rejects;
import java.io.IOException;
import java.util.Optional;

/** What a source is given for one read. */
public interface Reading {
    Run run();

    /** For bytes, files and notes. Rows are counted for the source. */
    Tally tally();

    Rejects rejects();

    /** What a repeat would do to the sink that this read is for. */
    Repeat repeat();

    /** Where the rows go. */
    Sink sink();

    /** Whether a {@link TransientException} after the first rows leads to another try. */
    boolean canStartOver();

    /** Whether another node that took over a slot would find its position: in the sink, or in a shared state. */
    boolean positionsAreShared();

    /** The slot's position at the sink's last commit, or where the user rewound it to. */
    Optional<String> position(String slot);

    /** True if the sink has commits whose ledger is not in this state store, as after the store was deleted. */
    boolean ledgerIsLost();

    /** Fails if the ledger is lost, since reading on without it could duplicate rows. */
    Ledger ledger();

    /** It can be used until the source has been ended. */
    Memo memo();

    /**
     * For input that cannot be read twice with the same result. If the route has several readers, the first read under a
     * key is kept on disk and the others replay it; otherwise this just calls {@code read}.
     */
    Batches shared(String key, Read read) throws IOException;

    /** Starts a read. */
    @FunctionalInterface
    interface Read {
        Batches start() throws IOException;
    }
}
