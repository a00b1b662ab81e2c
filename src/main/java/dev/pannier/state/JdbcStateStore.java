package dev.pannier.state;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.run.Attempt;
import dev.pannier.run.Durations;
import dev.pannier.run.Memo;
import dev.pannier.run.Secrets;
import dev.pannier.run.StateStore;
import dev.pannier.run.StreamKey;
import dev.pannier.table.Database;
import dev.pannier.table.dialect.Product;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The state store, in a database. Nothing is opened or created until it is used. */
public final class JdbcStateStore implements StateStore, AutoCloseable {
    private static final String TAKE_OVER_AFTER = "pannier.state.takeOverAfter";

    private final StateDatabase database;
    private final RouteLocks locks;

    /** By stream, as last read, for the attempt that follows. Absent for the many that were never rewound. */
    private final Map<String, Long> rewindsSeen = new ConcurrentHashMap<>();

    private record Header(boolean keptInSink, long rewinds, Optional<Map<String, String>> rewind) {}

    private JdbcStateStore(StateDatabase database, RouteLocks locks) {
        this.database = database;
        this.locks = locks;
    }

    /** State in SQLite under this folder. */
    public static JdbcStateStore local(Path folder) {
        Path file = folder.resolve("state.db");
        Database sqlite = Database.at("jdbc:sqlite:" + file, null, null);
        return new JdbcStateStore(new StateDatabase(sqlite, Product.SQLITE, Optional.of(file)), new FileLocks(folder));
    }

    /** State in the database that the {@code pannier.state.*} properties name, or else under this folder. */
    public static JdbcStateStore of(Path folder, Function<String, Optional<String>> properties) {
        String url = properties.apply("pannier.state.url").orElse("").strip();
        if (url.isEmpty()) {
            return local(folder);
        }
        if (!url.matches("(?s)jdbc:[^:]+:.*")) {
            throw new ConfigurationException(
                    "pannier.state.url must be a JDBC URL, such as jdbc:postgresql://host:5432/database");
        }
        Database database = Database.at(
                url,
                properties.apply("pannier.state.user").orElse(null),
                properties.apply("pannier.state.password").orElse(null));
        Duration takeOverAfter = Durations.parse(
                TAKE_OVER_AFTER, properties.apply(TAKE_OVER_AFTER).orElse("10s"));
        Supplier<StateDatabase> connection = () -> new StateDatabase(database, Product.ofUrl(url), Optional.empty());
        return new JdbcStateStore(connection.get(), new Leases(connection.get(), takeOverAfter));
    }

    /** A connection of the caller's own to the state's database, which ends a transaction that stalls. */
    public Connection connect() {
        return database.connectApart();
    }

    public Product product() {
        return database.product();
    }

    /** Past runs. It records them once it is one of the engine's listeners. */
    public History history() {
        return new History(database);
    }

    /** Every route's positions, to show and to move. */
    public RoutePositions positions() {
        return new RoutePositions(database, locks);
    }

    @Override
    public boolean isShared() {
        return locks instanceof Leases;
    }

    @Override
    public Lock lock(String routeId) {
        return locks.lock(routeId);
    }

    @Override
    public Stored read(StreamKey stream) {
        String id = stream.id();
        return database.run(session -> {
            List<Header> headers = session.query(
                    "select kept_in_sink, rewinds, rewind_to from pannier_streams where stream = ?",
                    row -> new Header(row.getInt(1) == 1, row.getLong(2), StoredStream.rewindIn(row.getString(3))),
                    id);
            if (headers.isEmpty()) {
                session.update(
                        "insert into pannier_streams select ?, ?, ?, ?, ?, ?, 0, 0, null"
                                + " where not exists (select 1 from pannier_streams where stream = ?)",
                        id,
                        StateTables.key(stream.routeId()),
                        StateTables.key(stream.sink()),
                        stream.routeId(),
                        Secrets.hide(stream.source()),
                        Secrets.hide(stream.sink()),
                        id);
                return new Stored(Map.of(), false, Optional.empty());
            }
            Header header = headers.getFirst();
            rewindsSeen.compute(id, (_, _) -> header.rewinds() == 0 ? null : header.rewinds());
            return new Stored(new StoredStream(session, id).marks(), header.keptInSink(), header.rewind());
        });
    }

    @Override
    public void clear(StreamKey stream) {
        database.inTransaction(session -> {
            new StoredStream(session, stream.id()).lock().clearLedger();
            session.update("delete from pannier_marks where stream = ?", stream.id());
        });
    }

    @Override
    public Attempt begin(StreamKey stream, String attemptId, Set<String> slots) {
        long rewinds = rewindsSeen.getOrDefault(stream.id(), 0L);
        return StoredAttempt.beginning(
                database, new StoredAttempt.Start(attemptId, stream.id(), slots, Instant.now(), rewinds));
    }

    @Override
    public List<Attempt> unfinished(StreamKey stream) {
        return database.query(
                "select attempt, a.stream, slots, started, a.rewinds from pannier_attempts a join pannier_streams s"
                        + " on s.stream = a.stream where route_key = ? and sink_key = ? order by started",
                row -> StoredAttempt.found(
                        database,
                        new StoredAttempt.Start(
                                row.getString(1),
                                row.getString(2),
                                row.getString(3).lines().collect(Collectors.toSet()),
                                Instant.ofEpochMilli(row.getLong(4)),
                                row.getLong(5))),
                StateTables.key(stream.routeId()),
                StateTables.key(stream.sink()));
    }

    @Override
    public Memo memo(String routeId, String source) {
        return new StoredMemo(database, new StreamKey(routeId, source, "").id());
    }

    @Override
    public void close() {
        locks.close();
        database.close();
    }
}
