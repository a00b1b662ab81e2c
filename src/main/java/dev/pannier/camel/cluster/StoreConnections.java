package dev.pannier.camel.cluster;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.PannierException;
import dev.pannier.run.Failures;
import dev.pannier.table.dialect.Product;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.function.Supplier;
import org.quartz.impl.jdbcjobstore.MSSQLDelegate;
import org.quartz.impl.jdbcjobstore.PostgreSQLDelegate;
import org.quartz.impl.jdbcjobstore.StdJDBCDelegate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The few connections that all of a node's schedulers share. Thread-safe. */
final class StoreConnections implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StoreConnections.class);
    private static final int KEPT = 3;
    private static final int CHECK_SECONDS = 10;

    private final Supplier<Connection> opener;
    private final Flavour flavour;
    private final BlockingQueue<Connection> idle = new ArrayBlockingQueue<>(KEPT);
    private boolean hasTables;

    /** What Quartz needs to know about a database. */
    record Flavour(String script, Class<? extends StdJDBCDelegate> delegate) {
        static Flavour of(Product product) {
            return switch (product) {
                case POSTGRESQL -> new Flavour("tables_postgres.sql", PostgreSQLDelegate.class);
                case MYSQL -> new Flavour("tables_mysql_innodb.sql", StdJDBCDelegate.class);
                case SQL_SERVER -> new Flavour("tables_sqlServer.sql", MSSQLDelegate.class);
                case SQLITE, OTHER ->
                    throw new ConfigurationException("a schedule that nodes share needs pannier.state.url to name"
                            + " PostgreSQL, MariaDB, MySQL or SQL Server");
            };
        }
    }

    StoreConnections(Supplier<Connection> opener, Product product) {
        this.opener = opener;
        this.flavour = Flavour.of(product);
    }

    Flavour flavour() {
        return flavour;
    }

    /** A working connection outside auto-commit, to a database that has Quartz's tables. */
    Connection take() {
        for (Connection kept = idle.poll(); kept != null; kept = idle.poll()) {
            if (works(kept)) {
                return kept;
            }
            drop(kept);
        }
        Connection opened = opener.get();
        try {
            createTables(opened);
            opened.setAutoCommit(false);
            return opened;
        } catch (SQLException e) {
            drop(opened);
            throw new PannierException(
                    "the tables for shared schedules cannot be created in pannier.state.url: " + Failures.describe(e),
                    e);
        }
    }

    private synchronized void createTables(Connection connection) throws SQLException {
        if (!hasTables) {
            QuartzTables.create(connection, flavour.script());
            hasTables = true;
        }
    }

    void giveBack(Connection connection) {
        try {
            connection.rollback();
            if (idle.offer(connection)) {
                return;
            }
        } catch (SQLException e) {
            LOG.debug("{}", Failures.describe(e));
        }
        drop(connection);
    }

    private static boolean works(Connection connection) {
        try {
            return connection.isValid(CHECK_SECONDS);
        } catch (SQLException _) {
            return false;
        }
    }

    private static void drop(Connection connection) {
        try {
            connection.close();
        } catch (SQLException e) {
            LOG.debug("{}", Failures.describe(e));
        }
    }

    @Override
    public void close() {
        for (Connection kept = idle.poll(); kept != null; kept = idle.poll()) {
            drop(kept);
        }
    }
}
