package dev.pannier.table.dialect;

import dev.pannier.rows.Batch;
import java.sql.SQLException;

/** Adds batches to one table by the fastest means that its database has. A refused row is a {@link RefusedRow}. */
public interface Inserter extends AutoCloseable {
    /** What the rows go into. */
    enum Into {
        TABLE,
        /** A table that this transaction has truncated. */
        TRUNCATED_TABLE,
        /** A scratch table, in whose {@link Session#ROW} the rows are numbered from 0 as they are sent. */
        SCRATCH
    }

    /** A batch that is ready to go. */
    @FunctionalInterface
    interface Pending {
        /** Called by one thread at a time; {@code firstRow} counts the rows sent before. */
        void send(long firstRow) throws SQLException;
    }

    /** Called from several threads at once. */
    Pending prepare(Batch batch);

    /** Returns once every row that was sent is in the table. */
    default void finish() throws SQLException {}

    @Override
    void close() throws SQLException;
}
