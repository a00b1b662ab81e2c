package dev.pannier.state;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.PannierException;
import dev.pannier.run.Failures;
import dev.pannier.run.PrivateFiles;
import dev.pannier.run.TransientException;
import dev.pannier.table.Database;
import dev.pannier.table.dialect.Product;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One connection to the state's database, opened on first use and again after it is lost. Work is then done again, even
 * though its commit may have taken effect, so all work given to this class must be harmless to repeat.
 */
final class StateDatabase implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StateDatabase.class);
    private static final int TRIES = 3;
    private static final String UNUSABLE = "the state cannot be used: ";

    private final Database database;
    private final Flavour flavour;
    private final Optional<Path> privateFile;
    private @Nullable Connection connection;

    @FunctionalInterface
    interface Work<T> {
        T in(Session session) throws SQLException;
    }

    @FunctionalInterface
    interface Change {
        void in(Session session) throws SQLException;
    }

    /** @param privateFile SQLite's file, which is created first so that only its owner can read it */
    StateDatabase(Database database, Product product, Optional<Path> privateFile) {
        this.database = database;
        this.flavour = new Flavour(product);
        this.privateFile = privateFile;
    }

    String limit(int rows) {
        return flavour.limit(rows);
    }

    <T> List<T> query(String sql, Session.RowMapper<T> mapper, @Nullable Object... parameters) {
        return run(session -> session.query(sql, mapper, parameters));
    }

    int update(String sql, @Nullable Object... parameters) {
        return run(session -> session.update(sql, parameters));
    }

    /** The first statement must write, since SQLite does not wait for a lock in a transaction that has read. */
    void inTransaction(Change change) {
        run(session -> {
            session.inTransaction(change);
            return true;
        });
    }

    /** Each statement commits by itself. */
    synchronized <T> T run(Work<T> work) {
        for (int tries = 1; ; tries++) {
            boolean wasOpen = connection != null;
            try {
                return work.in(new Session(open()));
            } catch (SQLException e) {
                close();
                PannierException failure = database.failure("cannot use the state", e);
                boolean rivalInsertedFirst = String.valueOf(e.getSQLState()).startsWith("23");
                if (tries == TRIES || !(wasOpen || rivalInsertedFirst || failure instanceof TransientException)) {
                    throw failure;
                }
            }
        }
    }

    Product product() {
        return flavour.product();
    }

    /** Another connection, set up as this class's own is, which the caller closes. */
    Connection connectApart() {
        StateDatabase other = new StateDatabase(database, product(), privateFile);
        return other.run(Session::connection);
    }

    private Connection open() throws SQLException {
        if (connection != null) {
            return connection;
        }
        Connection opened = connect();
        connection = opened;
        try {
            flavour.setUp(new Session(opened));
            StateTables.prepare(new Session(opened), flavour, database.describe());
            return opened;
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private Connection connect() {
        try {
            if (privateFile.isPresent()) {
                PrivateFiles.createFile(privateFile.get());
            }
            return database.connectToWrite();
        } catch (TransientException e) {
            throw new TransientException(UNUSABLE + Failures.describe(e), e);
        } catch (ConfigurationException e) {
            throw new ConfigurationException(UNUSABLE + Failures.describe(e), e);
        } catch (IOException | PannierException e) {
            throw new PannierException(UNUSABLE + Failures.describe(e), e);
        }
    }

    @Override
    public synchronized void close() {
        try {
            if (connection != null) {
                connection.close();
            }
        } catch (SQLException e) {
            LOG.debug("closing the state: {}", Failures.describe(e));
        } finally {
            connection = null;
        }
    }
}
