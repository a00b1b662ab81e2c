package dev.pannier.state;

import dev.pannier.rows.PannierException;
import dev.pannier.run.Attempt;
import dev.pannier.run.Failures;
import dev.pannier.run.Mark;
import dev.pannier.run.PrivateFiles;
import dev.pannier.run.RouteBusyException;
import dev.pannier.run.StateStore;
import dev.pannier.run.StreamKey;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** The state store, in a database. */
public final class JdbcStateStore implements StateStore, AutoCloseable {
    /** Closing any channel on a file drops the process's lock on it, so a second one is never opened. */
    private static final Set<Path> HELD_LOCKS = ConcurrentHashMap.newKeySet();

    private final Path folder;
    private final StateDatabase database;

    private JdbcStateStore(Path folder) {
        this.folder = folder;
        this.database = new StateDatabase(folder.resolve("state.db"));
    }

    /** State in SQLite under this folder. Nothing is opened or created until it is used. */
    public static JdbcStateStore local(Path folder) {
        return new JdbcStateStore(folder);
    }

    @Override
    public boolean isShared() {
        return false;
    }

    @Override
    public Lock lock(String routeId) {
        Path file = folder.resolve("locks")
                .resolve(new StreamKey(routeId, "", "").id())
                .toAbsolutePath();
        if (!HELD_LOCKS.add(file)) {
            throw new RouteBusyException();
        }
        try {
            FileChannel channel = FileChannel.open(PrivateFiles.createFile(file), StandardOpenOption.WRITE);
            if (channel.tryLock() == null) {
                release(channel, file);
                throw new RouteBusyException();
            }
            return () -> release(channel, file);
        } catch (IOException e) {
            HELD_LOCKS.remove(file);
            throw new PannierException("the state in " + folder + " cannot be used: " + Failures.describe(e), e);
        }
    }

    private static void release(FileChannel channel, Path file) {
        try {
            channel.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            HELD_LOCKS.remove(file);
        }
    }

    @Override
    public Stored read(StreamKey stream) {
        String id = stream.id();
        database.update(
                "insert or ignore into pannier_streams values (?, ?, ?, ?, 0, null)",
                id,
                stream.routeId(),
                stream.source(),
                stream.sink());
        boolean keptInSink = database.query(
                        "select kept_in_sink from pannier_streams where stream = ?", row -> row.getInt(1) == 1, id)
                .get(0);
        return new Stored(marks(database, id), keptInSink, Optional.empty());
    }

    static Map<String, Mark> marks(StateDatabase database, String streamId) {
        return database
                .query(
                        "select slot, commits, attempt, read_to from pannier_marks where stream = ?",
                        row -> Map.entry(
                                row.getString(1), new Mark(row.getLong(2), row.getString(3), row.getString(4))),
                        streamId)
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    @Override
    public void clear(StreamKey stream) {
        database.inTransaction(() -> database.update("delete from pannier_marks where stream = ?", stream.id())
                + database.update("delete from pannier_ledger where stream = ?", stream.id()));
    }

    @Override
    public Attempt begin(StreamKey stream, String attemptId, Set<String> slots) {
        return new StoredAttempt(database, stream.id(), attemptId, slots, Instant.now(), false);
    }

    @Override
    public List<Attempt> unfinished(StreamKey stream) {
        return database.query(
                "select attempt, a.stream, slots, started from pannier_attempts a join pannier_streams s"
                        + " on s.stream = a.stream where route = ? and sink = ? order by started",
                row -> new StoredAttempt(
                        database,
                        row.getString(2),
                        row.getString(1),
                        row.getString(3).lines().collect(Collectors.toSet()),
                        Instant.ofEpochMilli(row.getLong(4)),
                        true),
                stream.routeId(),
                stream.sink());
    }

    @Override
    public void close() {
        database.close();
    }
}
