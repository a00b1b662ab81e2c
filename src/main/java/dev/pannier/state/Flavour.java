package dev.pannier.state;

import dev.pannier.table.dialect.Product;
import java.sql.Connection;
import java.sql.SQLException;

/** The little that the state's SQL needs to know about the database that it is in. */
record Flavour(Product product) {
    private static final int LONGEST_SILENCE_MILLIS = 600_000;

    /** {@code definition} writes TEXT for text of any length. */
    String createTable(String definition) {
        return "create table "
                + switch (product) {
                    case SQLITE, POSTGRESQL -> definition;
                    case MYSQL ->
                        definition.replace("TEXT", "longtext")
                                + " engine=InnoDB character set utf8mb4 collate utf8mb4_bin";
                    case SQL_SERVER -> definition.replace("TEXT", "nvarchar(max)");
                    case OTHER -> definition.replace("TEXT", "varchar");
                };
    }

    /** Bounds how long a node that stalls inside a transaction keeps its locks, and waits longer than that. */
    void setUp(Session session) throws SQLException {
        if (product == Product.SQLITE) {
            session.finds("pragma busy_timeout = 120000");
            return;
        }
        session.connection().setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        if (product != Product.OTHER) {
            session.connection().setNetworkTimeout(Runnable::run, LONGEST_SILENCE_MILLIS);
        }
        if (product == Product.POSTGRESQL) {
            session.update("set idle_in_transaction_session_timeout = '30s'");
        } else if (product == Product.MYSQL) {
            session.update("set innodb_lock_wait_timeout = 120 /*M!, idle_transaction_timeout = 30 */");
        }
    }

    /** Follows an {@code order by}. */
    String limit(int rows) {
        return product == Product.SQLITE || product == Product.MYSQL
                ? " limit " + rows
                : " offset 0 rows fetch next " + rows + " rows only";
    }
}
