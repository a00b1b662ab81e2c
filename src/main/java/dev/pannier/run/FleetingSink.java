package dev.pannier.run;

import dev.pannier.rows.Schema;
import java.util.Optional;

/** A sink that stores nothing itself: it takes any columns, and {@code read=all} gives it every row each time. */
public interface FleetingSink extends Sink {
    @Override
    default Repeat repeat() {
        return Repeat.HARMLESS;
    }

    @Override
    default void check(Run run, Optional<Schema> columns) {}
}
