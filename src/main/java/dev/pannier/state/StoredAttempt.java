package dev.pannier.state;

import dev.pannier.run.Advance;
import dev.pannier.run.Attempt;
import dev.pannier.run.Ledger;
import dev.pannier.run.Mark;
import dev.pannier.run.OvertakenException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** An attempt's rows in the state store. */
final class StoredAttempt implements Attempt {
    private final StateDatabase database;
    private final String streamId;
    private final String id;
    private final Set<String> slots;
    private final Instant startedAt;
    private final StoredLedger ledger;
    private boolean stored;

    StoredAttempt(
            StateDatabase database, String streamId, String id, Set<String> slots, Instant startedAt, boolean stored) {
        this.database = database;
        this.streamId = streamId;
        this.id = id;
        this.slots = slots;
        this.startedAt = startedAt;
        this.stored = stored;
        this.ledger = new StoredLedger(database, streamId, id, this::store);
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public Set<String> slots() {
        return slots;
    }

    @Override
    public Instant startedAt() {
        return startedAt;
    }

    @Override
    public Ledger ledger() {
        return ledger;
    }

    private synchronized void store() {
        if (!stored) {
            database.update(
                    "insert into pannier_attempts values (?, ?, ?, ?, 0, null)",
                    id,
                    streamId,
                    String.join("\n", slots),
                    startedAt.toEpochMilli());
            stored = true;
        }
    }

    @Override
    public void noteLeftover(String leftover) {
        store();
        database.update("insert into pannier_leftovers values (?, ?)", id, leftover);
    }

    @Override
    public List<String> leftovers() {
        return database.query("select leftover from pannier_leftovers where attempt = ?", row -> row.getString(1), id);
    }

    @Override
    public Optional<String> intent() {
        return database
                .query(
                        "select intent from pannier_attempts where attempt = ? and intent is not null",
                        row -> row.getString(1),
                        id)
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
        database.inTransaction(() -> {
            Map<String, Mark> marks = JdbcStateStore.marks(database, streamId);
            boolean unmoved = advance.next().keySet().stream()
                    .allMatch(slot ->
                            Objects.equals(marks.get(slot), advance.expected().get(slot)));
            String claim = "update pannier_attempts set intent = ? where attempt = ? and abandoned = 0";
            if (!unmoved || database.update(claim, intent.orElse(null), id) == 0) {
                throw new OvertakenException();
            }
            promote(advance.next(), 0);
            return intent.isPresent() ? 0 : delete();
        });
    }

    @Override
    public void settle(Map<String, Mark> marks) {
        database.inTransaction(() -> {
            if (database.update("update pannier_attempts set abandoned = 0 where attempt = ?", id) == 1) {
                promote(marks, 1);
            }
            return delete();
        });
    }

    private void promote(Map<String, Mark> marks, int keptInSink) {
        marks.forEach((slot, mark) -> database.update(
                "insert or replace into pannier_marks values (?, ?, ?, ?, ?)",
                streamId,
                slot,
                mark.sequence(),
                mark.attemptId(),
                mark.position()));
        database.update(
                "update pannier_streams set kept_in_sink = ?, rewind = null where stream = ?", keptInSink, streamId);
        ledger.promote();
    }

    @Override
    public boolean abandon() {
        return database.update("update pannier_attempts set abandoned = 1 where attempt = ? and intent is null", id)
                == 1;
    }

    @Override
    public synchronized void forget() {
        if (stored) {
            database.inTransaction(this::delete);
        }
    }

    private int delete() {
        database.update("delete from pannier_staged where attempt = ?", id);
        database.update("delete from pannier_leftovers where attempt = ?", id);
        return database.update("delete from pannier_attempts where attempt = ?", id);
    }
}
