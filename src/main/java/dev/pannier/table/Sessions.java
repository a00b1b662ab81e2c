package dev.pannier.table;

import dev.pannier.rows.PannierException;
import dev.pannier.run.Failures;
import dev.pannier.run.UnavailableException;
import dev.pannier.table.dialect.Patience;
import dev.pannier.table.dialect.RefusedRow;
import dev.pannier.table.dialect.Session;
import dev.pannier.table.dialect.SqlErrors;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.time.ZoneId;

/** Opens the sessions of one sink, and puts their failures in the user's terms. */
record Sessions(Database database, Patience patience, ZoneId zone) {
    Session open() throws SQLException {
        return Session.open(database.connect(), patience, zone);
    }

    Session openToWrite() throws SQLException {
        return Session.open(database.connectToWrite(), patience, zone);
    }

    PannierException failure(String table, SQLException cause) {
        if (cause instanceof RefusedRow refused) {
            return new PannierException(
                    refused.place() + ": table " + table + " refused the row: " + refused.getMessage(), cause);
        } else if (SqlErrors.isLockTimeout(cause)) {
            return new UnavailableException(
                    "table " + table + " stayed locked by another load or transaction for "
                            + patience.lock().toSeconds()
                            + " s. Nothing was written. Run again when that has ended,"
                            + " or raise lockTimeout",
                    cause);
        } else if (Failures.find(cause, SocketTimeoutException.class).isPresent()) {
            return new UnavailableException(
                    database.describe() + " did not answer for "
                            + patience.statement().toSeconds()
                            + " s. Nothing was written. If the database is only slow, raise statementTimeout",
                    cause);
        }
        return database.failure("cannot load table " + table, cause);
    }
}
