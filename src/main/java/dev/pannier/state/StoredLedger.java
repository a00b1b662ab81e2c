package dev.pannier.state;

import dev.pannier.run.Ledger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A stream's ledger, with one attempt's writes staged beside it. A staged NULL is a removal. */
final class StoredLedger implements Ledger {
    private static final int ENTRIES_PER_READ = 500;
    private static final int CHARACTERS_PER_WRITE = 2_000_000;
    private static final int ENTRY_OVERHEAD = 100;

    private final StateDatabase database;
    private final String streamId;
    private final String attemptId;
    private final Runnable storeAttempt;
    private final Map<String, @Nullable String> pending = new HashMap<>();
    private int pendingCharacters;

    StoredLedger(StateDatabase database, String streamId, String attemptId, Runnable storeAttempt) {
        this.database = database;
        this.streamId = streamId;
        this.attemptId = attemptId;
        this.storeAttempt = storeAttempt;
    }

    @Override
    public Map<String, String> get(Collection<String> keys) {
        List<String> wanted = keys.stream().map(StateTables::key).toList();
        Map<String, String> found = new HashMap<>();
        for (int from = 0; from < wanted.size(); from += ENTRIES_PER_READ) {
            List<String> some = wanted.subList(from, Math.min(wanted.size(), from + ENTRIES_PER_READ));
            read("in (" + String.join(",", Collections.nCopies(some.size(), "?")) + ")", some)
                    .forEach(entry -> found.put(entry.getKey(), entry.getValue()));
        }
        return found;
    }

    @Override
    public void forEach(BiConsumer<String, String> visitor) {
        String after = "";
        List<Map.Entry<String, String>> page;
        do {
            page = read("> ? order by entry_key" + database.limit(ENTRIES_PER_READ), List.of(after));
            page.forEach(entry -> visitor.accept(entry.getKey(), entry.getValue()));
            if (!page.isEmpty()) {
                after = StateTables.key(page.getLast().getKey());
            }
        } while (page.size() == ENTRIES_PER_READ);
    }

    private List<Map.Entry<String, String>> read(String condition, List<String> keys) {
        List<String> parameters = new ArrayList<>(List.of(streamId));
        parameters.addAll(keys);
        return database.query(
                "select entry, content from pannier_ledger where stream = ? and entry_key " + condition,
                row -> Map.entry(row.getString(1), row.getString(2)),
                parameters.toArray());
    }

    @Override
    public void put(String key, String value) {
        stage(key, value);
    }

    @Override
    public void remove(String key) {
        stage(key, null);
    }

    private synchronized void stage(String key, @Nullable String value) {
        pending.put(key, value);
        pendingCharacters += ENTRY_OVERHEAD + key.length() + (value == null ? 0 : value.length());
        if (pendingCharacters >= CHARACTERS_PER_WRITE) {
            flush();
        }
    }

    synchronized void flush() {
        if (pending.isEmpty()) {
            return;
        }
        List<@Nullable Object[]> keys = new ArrayList<>();
        List<@Nullable Object[]> rows = new ArrayList<>();
        pending.forEach((entry, content) -> {
            String key = StateTables.key(entry);
            keys.add(new Object[] {attemptId, key});
            rows.add(new @Nullable Object[] {attemptId, key, entry, content});
        });
        storeAttempt.run();
        database.inTransaction(session -> {
            session.updateEach("delete from pannier_staged where attempt = ? and entry_key = ?", keys);
            session.updateEach("insert into pannier_staged values (?, ?, ?, ?)", rows);
        });
        pending.clear();
        pendingCharacters = 0;
    }

    void promote(Session session) throws SQLException {
        if (!session.finds(
                "select 1 from pannier_staged where attempt = ? order by entry_key" + database.limit(1), attemptId)) {
            return;
        }
        session.update(
                "delete from pannier_ledger where stream = ?"
                        + " and entry_key in (select entry_key from pannier_staged where attempt = ?)",
                streamId,
                attemptId);
        session.update(
                "insert into pannier_ledger select ?, entry_key, entry, content from pannier_staged"
                        + " where attempt = ? and content is not null",
                streamId,
                attemptId);
        session.update("delete from pannier_staged where attempt = ?", attemptId);
    }
}
