package dev.pannier.state;

import dev.pannier.run.Advance;
import dev.pannier.run.Attempt;
import dev.pannier.run.Ledger;
import dev.pannier.run.Mark;
import dev.pannier.run.OvertakenException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An attempt's rows in the state store. Its phase goes from {@code open} to {@code committed} or {@code abandoned}. */
final class StoredAttempt implements Attempt {
    private final StateDatabase database;
    private final Start start;
    private final StoredLedger ledger;
    private volatile boolean stored;

    /** @param rewinds how often the stream had been rewound when this attempt read its position */
    record Start(String id, String streamId, Set<String> slots, Instant time, long rewinds) {}

    private StoredAttempt(StateDatabase database, Start start, boolean stored) {
        this.database = database;
        this.start = start;
        this.stored = stored;
        this.ledger = new StoredLedger(database, start.streamId(), start.id(), this::store);
    }

    static Attempt beginning(StateDatabase database, Start start) {
        return new StoredAttempt(database, start, false);
    }

    static Attempt found(StateDatabase database, Start start) {
        return new StoredAttempt(database, start, true);
    }

    @Override
    public String id() {
        return start.id();
    }

    @Override
    public Set<String> slots() {
        return start.slots();
    }

    @Override
    public Instant startedAt() {
        return start.time();
    }

    @Override
    public Ledger ledger() {
        return ledger;
    }

    /** Happens once, so that an attempt which another node has forgotten stays forgotten. */
    private synchronized void store() {
        if (!stored) {
            database.update(
                    "insert into pannier_attempts (attempt, stream, slots, started, rewinds, phase)"
                            + " select ?, ?, ?, ?, ?, 'open'"
                            + " where not exists (select 1 from pannier_attempts where attempt = ?)",
                    id(),
                    start.streamId(),
                    String.join("\n", slots()),
                    startedAt().toEpochMilli(),
                    start.rewinds(),
                    id());
            stored = true;
        }
    }

    @Override
    public void noteLeftover(String leftover) {
        store();
        String key = StateTables.key(leftover);
        database.update(
                "insert into pannier_leftovers select ?, ?, ?, ?"
                        + " where not exists (select 1 from pannier_leftovers where attempt = ? and leftover_key = ?)",
                id(),
                key,
                System.nanoTime(),
                leftover,
                id(),
                key);
    }

    @Override
    public List<String> leftovers() {
        return !stored
                ? List.of()
                : database.query(
                        "select leftover from pannier_leftovers where attempt = ? order by noted",
                        row -> row.getString(1),
                        id());
    }

    @Override
    public Optional<String> intent() {
        return database
                .query(
                        "select intent from pannier_attempts where attempt = ? and intent is not null",
                        row -> row.getString(1),
                        id())
                .stream()
                .findFirst();
    }

    @Override
    public void prepare() {
        store();
        ledger.flush();
    }

    @Override
    public void commit(Advance advance, Optional<String> intent) {
        prepare();
        database.inTransaction(session -> {
            StoredStream stream = new StoredStream(session, start.streamId()).lock();
            Map<String, Mark> marks = stream.marks();
            if (advance.next().values().stream().anyMatch(marks::containsValue) || isIn("committed", session)) {
                return; // This is a repeat, after the answer to the first try was lost.
            }
            boolean unmoved = advance.next().keySet().stream()
                    .allMatch(slot ->
                            Objects.equals(marks.get(slot), advance.expected().get(slot)));
            String claim = "update pannier_attempts set phase = 'committed', intent = ?"
                    + " where attempt = ? and phase = 'open'";
            if (!unmoved || session.update(claim, intent.orElse(null), id()) == 0) {
                throw new OvertakenException();
            }
            promote(stream, advance.next(), 0);
            if (intent.isEmpty()) {
                delete(session);
            }
        });
    }

    @Override
    public void settle(Map<String, Mark> marks) {
        database.inTransaction(session -> {
            StoredStream stream = new StoredStream(session, start.streamId()).lock();
            Map<String, Mark> here = stream.marks();
            boolean passed =
                    marks.entrySet().stream().allMatch(mark -> isAtLeast(here.get(mark.getKey()), mark.getValue()));
            if (!passed && session.finds("select 1 from pannier_attempts where attempt = ?", id())) {
                promote(stream, marks, 1);
            }
            delete(session);
        });
    }

    private static boolean isAtLeast(@Nullable Mark here, Mark mark) {
        return here != null && here.sequence() >= mark.sequence();
    }

    /** A rewind that came after this attempt began still stands, and so does the emptied ledger of a reset. */
    private void promote(StoredStream stream, Map<String, Mark> marks, int keptInSink) throws SQLException {
        Map<String, Mark> here = stream.marks();
        for (Map.Entry<String, Mark> mark : marks.entrySet()) {
            if (!isAtLeast(here.get(mark.getKey()), mark.getValue())) {
                stream.setMark(mark.getKey(), mark.getValue());
            }
        }
        Session session = stream.session();
        session.update("update pannier_streams set kept_in_sink = ? where stream = ?", keptInSink, stream.id());
        String endRewind = "update pannier_streams set rewind_to = null where stream = ? and rewinds = ?";
        if (session.update(endRewind, stream.id(), start.rewinds()) == 1) {
            ledger.promote(session);
        }
    }

    @Override
    public boolean abandon() {
        String sql = "update pannier_attempts set phase = 'abandoned' where attempt = ? and phase <> 'committed'";
        return database.update(sql, id()) == 1;
    }

    private boolean isIn(String phase, Session session) throws SQLException {
        return session.finds("select 1 from pannier_attempts where attempt = ? and phase = ?", id(), phase);
    }

    @Override
    public void forget() {
        if (stored) {
            database.inTransaction(session -> {
                new StoredStream(session, start.streamId()).lock();
                delete(session);
            });
        }
    }

    private void delete(Session session) throws SQLException {
        for (String table : List.of("pannier_attempts", "pannier_staged", "pannier_leftovers")) {
            session.update("delete from " + table + " where attempt = ?", id());
        }
    }
}
