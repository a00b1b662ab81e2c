package dev.pannier.run;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The state store's record of one try at a load: what a later run needs to finish it or clean up after it. */
public interface Attempt {
    String id();

    Set<String> slots();

    Instant startedAt();

    /** The stream's ledger, with writes staged under this attempt. */
    Ledger ledger();

    /** Durably notes something that {@link Sink#discard} must remove if this attempt never commits. Thread-safe. */
    void noteLeftover(String leftover);

    List<String> leftovers();

    /** Present once the attempt has passed its commit point and until it is forgotten. */
    Optional<String> intent();

    /** Makes the attempt and its staged ledger durable, ahead of a commit in a sink that keeps the positions. */
    void prepare();

    /**
     * The commit point when the positions are kept here. In one transaction it compares and sets them, promotes the
     * staged ledger, ends any rewind, and stores the intent or, if there is none, forgets the attempt.
     *
     * @throws OvertakenException if the marks have moved or the attempt has been abandoned
     */
    void commit(Advance advance, Optional<String> intent);

    /**
     * The sink shows this attempt's marks. In one transaction it copies them, unless later ones are here, promotes the
     * staged ledger, ends any rewind and forgets the attempt. It does nothing if another node has done so already.
     */
    void settle(Map<String, Mark> marks);

    /** Makes sure that {@link #commit} can never succeed. False if it already has. */
    boolean abandon();

    /** Removes the attempt with its staged ledger, leftovers and intent. A later {@link #commit} is overtaken. */
    void forget();
}
