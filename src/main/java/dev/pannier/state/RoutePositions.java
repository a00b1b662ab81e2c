package dev.pannier.state;

import dev.pannier.run.Mark;
import dev.pannier.run.StateStore;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Where each route has got to, for people to see and to change. */
public final class RoutePositions {
    private final StateDatabase database;
    private final RouteLocks locks;

    /**
     * One source going to one sink.
     *
     * @param slots those that have had a commit
     * @param positions by slot: where the next run starts. The first line of each is for people
     * @param rewound true if the positions are the user's, and no run has committed since
     * @param remembers true if there is a ledger, such as of files loaded or rows sent
     */
    public record Stream(
            String id,
            String route,
            String source,
            String sink,
            long commits,
            Set<String> slots,
            SortedMap<String, String> positions,
            boolean rewound,
            boolean remembers) {}

    private record Header(String id, String route, String source, String sink, Optional<Map<String, String>> rewind) {}

    RoutePositions(StateDatabase database, RouteLocks locks) {
        this.database = database;
        this.locks = locks;
    }

    /** Every stream that has ever been run, in order of route, source and sink. */
    public List<Stream> list() {
        return database.run(session -> {
            List<Stream> streams = new ArrayList<>();
            for (Header header : session.query(
                    "select stream, route, source, sink, rewind_to from pannier_streams",
                    row -> new Header(
                            row.getString(1),
                            row.getString(2),
                            row.getString(3),
                            row.getString(4),
                            StoredStream.rewindIn(row.getString(5))))) {
                streams.add(describe(session, header));
            }
            streams.sort(Comparator.comparing(Stream::route)
                    .thenComparing(Stream::source)
                    .thenComparing(Stream::sink));
            return streams;
        });
    }

    private Stream describe(Session session, Header header) throws SQLException {
        Map<String, Mark> marks = new StoredStream(session, header.id()).marks();
        SortedMap<String, String> positions = new TreeMap<>(header.rewind().orElse(Map.of()));
        if (header.rewind().isEmpty()) {
            marks.forEach((slot, mark) -> positions.put(slot, mark.position()));
        }
        return new Stream(
                header.id(),
                header.route(),
                header.source(),
                header.sink(),
                marks.values().stream().mapToLong(Mark::sequence).max().orElse(0),
                marks.keySet(),
                positions,
                header.rewind().isPresent(),
                session.finds(
                        "select 1 from pannier_ledger where stream = ? order by entry_key" + database.limit(1),
                        header.id()));
    }

    /** Has the next run start from these positions. Slots that are not named keep theirs. */
    public void rewind(List<Stream> streams, Map<String, String> positions) {
        change(streams, (stream, stored) -> {
            Map<String, String> all = new TreeMap<>(stream.positions());
            all.putAll(positions);
            stored.rewind(all);
        });
    }

    /** Has the next run start from the very beginning. Commits go on being counted, so no output's name is reused. */
    public void reset(List<Stream> streams) {
        change(streams, (_, stored) -> {
            stored.rewind(Map.of());
            stored.clearLedger();
        });
    }

    /** The streams are of one route, which must not be in the middle of a run. */
    private void change(List<Stream> streams, StreamChange change) {
        StateStore.Lock lock = locks.lock(streams.getFirst().route());
        try (lock) {
            database.inTransaction(session -> {
                for (Stream stream : streams) {
                    change.apply(stream, new StoredStream(session, stream.id()).lock());
                }
            });
        }
    }

    @FunctionalInterface
    private interface StreamChange {
        void apply(Stream stream, StoredStream stored) throws SQLException;
    }
}
