package dev.pannier.state;

import dev.pannier.rows.PannierException;
import dev.pannier.run.Failures;
import dev.pannier.run.PrivateFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;

/** The one connection to the state's database, opened on first use. */
final class StateDatabase implements AutoCloseable {
    private static final List<String> TABLES = List.of(
            "pannier_streams (stream varchar(32) primary key, route text, source text, sink text,"
                    + " kept_in_sink integer, rewind text)",
            "pannier_marks (stream varchar(32), slot varchar(200), commits bigint, attempt varchar(40),"
                    + " read_to text, primary key (stream, slot))",
            "pannier_attempts (attempt varchar(40) primary key, stream varchar(32), slots text, started bigint,"
                    + " abandoned integer, intent text)",
            "pannier_leftovers (attempt varchar(40), leftover text)",
            "pannier_ledger (stream varchar(32), entry text, content text, primary key (stream, entry))",
            "pannier_staged (attempt varchar(40), entry text, content text, primary key (attempt, entry))");

    private final Path file;
    private @Nullable Connection connection;

    @FunctionalInterface
    interface RowMapper<T> {
        T map(ResultSet row) throws SQLException;
    }

    StateDatabase(Path file) {
        this.file = file;
    }

    synchronized <T> List<T> query(String sql, RowMapper<T> mapper, @Nullable Object... parameters) {
        try (PreparedStatement statement = prepare(sql, parameters);
                ResultSet rows = statement.executeQuery()) {
            List<T> results = new ArrayList<>();
            while (rows.next()) {
                results.add(mapper.map(rows));
            }
            return results;
        } catch (SQLException | IOException e) {
            throw failure(e);
        }
    }

    synchronized int update(String sql, @Nullable Object... parameters) {
        try (PreparedStatement statement = prepare(sql, parameters)) {
            return statement.executeUpdate();
        } catch (SQLException | IOException e) {
            throw failure(e);
        }
    }

    synchronized <T> T inTransaction(Supplier<T> work) {
        update("begin immediate");
        try {
            T result = work.get();
            update("commit");
            return result;
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private PreparedStatement prepare(String sql, @Nullable Object... parameters) throws SQLException, IOException {
        if (connection == null) {
            SQLiteConfig config = new SQLiteConfig();
            config.setBusyTimeout(60_000);
            config.setJournalMode(SQLiteConfig.JournalMode.WAL);
            connection = config.createConnection("jdbc:sqlite:" + PrivateFiles.createFile(file));
            inTransaction(() -> TABLES.stream()
                    .mapToInt(table -> update("create table if not exists " + table))
                    .sum());
        }
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
        return statement;
    }

    private PannierException failure(Exception cause) {
        return new PannierException("the state in " + file + " cannot be used: " + Failures.describe(cause), cause);
    }

    @Override
    public synchronized void close() {
        try {
            if (connection != null) {
                connection.close();
            }
        } catch (SQLException e) {
            throw failure(e);
        } finally {
            connection = null;
        }
    }
}
