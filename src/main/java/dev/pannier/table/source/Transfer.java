package dev.pannier.table.source;

import dev.pannier.rows.Batch;
import dev.pannier.rows.Vector;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** A way to bring a statement's rows out of a database, in flat memory. */
interface Transfer {
    Result start(Connection connection, Select select) throws SQLException;

    /** Turns what {@link Result#next} gave into the fields and their faults. Called from several threads at once. */
    default Batch decode(Batch fetched) {
        return fetched;
    }

    /** One statement's rows. */
    @FunctionalInterface
    interface Result {
        /** The next batch's vectors, which are empty at the end. */
        List<Vector> next() throws SQLException;
    }
}
