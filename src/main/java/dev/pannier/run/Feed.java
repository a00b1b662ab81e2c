package dev.pannier.run;

import dev.pannier.rows.Schema;
import java.io.IOException;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/** A configured {@code from:} or {@code poll:}. It lives as long as its route, and connects to nothing until it is used. */
public interface Feed extends AutoCloseable {
    /** For messages; never holds a secret. */
    String describe();

    Extent extent();

    /** The columns, if the options alone tell them. */
    Optional<Schema> declaredSchema();

    /** Checks that the input can be reached, changing nothing, and returns its columns if they can be told now. */
    Optional<Schema> inspect(Instant time) throws IOException;

    /** True if a firing's runs read different things, such as several tables, so that one run cannot stand for it. */
    default boolean fansOut() {
        return false;
    }

    /** Starts on what there is to read now: usually one run, but one per table for a list of tables. */
    Firing fire(Instant time) throws IOException;

    @Override
    default void close() {}

    /** The runs of one firing. Each source has been ended before the next is asked for. */
    @FunctionalInterface
    interface Firing {
        Optional<Source> next() throws IOException;

        static Firing of(List<? extends Source> sources) {
            Iterator<? extends Source> remaining = sources.iterator();
            return () -> remaining.hasNext() ? Optional.of(remaining.next()) : Optional.empty();
        }
    }

    /** A feed that decides for itself when a run is due. Its {@link #fire} reads up to the present end. */
    interface Continuous extends Feed {
        /** A firing whose {@code next} waits until a run is due, and is empty only after {@link #stop}. */
        Firing follow(String routeId) throws IOException;

        /** Called from another thread. The run in progress goes on to its end. */
        void stop();
    }
}
