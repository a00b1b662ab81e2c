package dev.pannier.table.source;

import dev.pannier.rows.Batch;
import dev.pannier.rows.BatchReader;
import dev.pannier.rows.Batches;
import dev.pannier.rows.Origin;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Vector;
import dev.pannier.table.Database;
import dev.pannier.table.dialect.Queries;
import java.io.Closeable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A connection that reads one table or query as it stood at one moment. It lets go as soon as the last row is read. */
final class Snapshot implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(Snapshot.class);

    private final Database database;
    private final String table;
    private final Selection selection;
    private final String description;
    private final Connection connection;
    private @Nullable Relation relation;
    private volatile boolean midResult;

    Snapshot(Database database, String table, Selection selection, String description) {
        this.database = database;
        this.table = table;
        this.selection = selection;
        this.description = description;
        this.connection = database.connect();
    }

    /** Ask before {@link #begin}, so that whatever has ended by then is in the snapshot. */
    Activity activity(Activity.Patience patience) {
        try {
            return ReadDialect.of(connection).activity(connection, patience);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** Starts the transaction and finds the columns. Those of the cursor and keys are read even if not selected. */
    Relation begin(List<String> cursor, List<String> keys) {
        try {
            ReadDialect dialect = ReadDialect.of(connection);
            dialect.begin(connection, selection.zone());
            relation = Relation.find(connection, dialect, table, selection, cursor, keys);
            return relation;
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** Has the database check the user's condition, without reading a row. */
    void check(Relation found) {
        try {
            if (selection.where().isPresent()) {
                Queries.execute(connection, found.none().sql());
            }
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** The results one after another, numbered from 1, with the relation's fields and then {@link Faults}' column. */
    Batches read(List<Select> selects) {
        Relation found = Objects.requireNonNull(relation);
        Transfer transfer = found.dialect().transfer(found.fields(), selection.zeroDates());
        Batches raw = Batches.of(found.schemaWithFaults(), List.of(() -> new Results(transfer, selects)));
        return raw.map(raw.schema(), transfer::decode);
    }

    /** Equal for reads that can stand in for one another within a run. */
    String keyOf(List<Select> selects) {
        return selects.stream()
                .map(select ->
                        select.sql() + Arrays.deepToString(select.values().toArray()))
                .collect(Collectors.joining("; ", database.describe() + ": ", ""));
    }

    private PannierException failure(SQLException cause) {
        return database.failure("cannot read " + description, cause);
    }

    /** Closing in the middle of a result would first fetch the rest of it. */
    @Override
    public synchronized void close() {
        try (connection) {
            if (midResult) {
                connection.abort(Runnable::run);
            }
            if (!connection.isClosed() && !connection.getAutoCommit()) {
                connection.rollback();
            }
        } catch (SQLException e) {
            LOG.debug("closing the connection of {}", description, e);
        }
    }

    private final class Results implements BatchReader {
        private final Transfer transfer;
        private final Deque<Select> remaining;
        private Transfer.@Nullable Result result;
        private long nextRow = 1;

        Results(Transfer transfer, List<Select> selects) {
            this.transfer = transfer;
            this.remaining = new ArrayDeque<>(selects);
        }

        @Override
        public @Nullable Batch next() {
            try {
                while (result != null || !remaining.isEmpty()) {
                    if (result == null) {
                        midResult = true;
                        result = transfer.start(connection, remaining.remove());
                    }
                    List<Vector> columns = result.next();
                    int count = columns.getFirst().size();
                    if (count > 0) {
                        nextRow += count;
                        return new Batch(columns, Origin.counting(description, "row", nextRow - count, count));
                    }
                    result = null;
                    midResult = false;
                }
                return null;
            } catch (SQLException e) {
                throw failure(e);
            }
        }

        @Override
        public void close() {
            Snapshot.this.close();
        }
    }
}
