package dev.pannier.table;

import dev.pannier.rows.Batches;
import dev.pannier.run.Repeat;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;

/** What a load does about the rows that the table already has. */
public abstract sealed class Mode permits Append, Truncate, Delete, Upsert {
    Mode() {}

    /** As it is written after {@code mode=}. */
    abstract String name();

    /** True if the input takes the place of rows, so that a run must hold all of it. */
    boolean replaces() {
        return false;
    }

    Repeat repeat() {
        return Repeat.HARMLESS;
    }

    /** True if rows are matched by key, so that each needs one and may be a delete. */
    boolean isKeyed() {
        return false;
    }

    /** The input column that marks the rows to delete. */
    Optional<String> deleteFlag() {
        return Optional.empty();
    }

    /** Refuses options that do not fit these columns. */
    void check(Target target) {}

    /** Reads the input and does everything but commit. In a dry run it only counts. */
    abstract void write(Batches input, TableLoad load) throws IOException, SQLException;
}
