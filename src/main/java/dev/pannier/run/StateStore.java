package dev.pannier.run;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Pannier's own durable memory, as the commit protocol needs it. Thread-safe; it fails with a PannierException. */
public interface StateStore {
    /** True if several nodes may use this store. */
    boolean isShared();

    /** Keeps other processes from running the route, or throws {@link RouteBusyException}. A kill releases it. */
    Lock lock(String routeId);

    /** What is stored for the stream, which becomes known to the {@code state} command if it was not. */
    Stored read(StreamKey stream);

    /** Forgets the stream's marks and ledger, because the sink that held them has been made anew. */
    void clear(StreamKey stream);

    /** Starts an attempt. Nothing is stored until it has something to remember, so that an idle poll writes nothing. */
    Attempt begin(StreamKey stream, String attemptId, Set<String> slots);

    /** The stored attempts of this stream's route and sink, whatever their source, oldest first. */
    List<Attempt> unfinished(StreamKey stream);

    /** The memo of the route's source with this {@link Source#identity}. */
    Memo memo(String routeId, String source);

    /**
     * A stream's positions.
     *
     * @param keptInSink true if the marks are only a copy of those in the sink
     * @param rewind positions that the user asked the next run to start from; empty for the very beginning
     */
    record Stored(Map<String, Mark> marks, boolean keptInSink, Optional<Map<String, String>> rewind) {}

    /** Held while a route runs. */
    interface Lock extends AutoCloseable {
        @Override
        void close();
    }
}
