package dev.pannier.state;

import dev.pannier.run.Ledger;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A stream's ledger, with one attempt's writes staged beside it. A staged NULL is a removal. */
final class StoredLedger implements Ledger {
    private static final int PAGE = 5000;

    private final StateDatabase database;
    private final String streamId;
    private final String attemptId;
    private final Runnable storeAttempt;
    private final Map<String, @Nullable String> pending = new HashMap<>();

    StoredLedger(StateDatabase database, String streamId, String attemptId, Runnable storeAttempt) {
        this.database = database;
        this.streamId = streamId;
        this.attemptId = attemptId;
        this.storeAttempt = storeAttempt;
    }

    @Override
    public Map<String, String> get(Collection<String> keys) {
        Map<String, String> found = new HashMap<>();
        for (String key : keys) {
            database.query(
                            "select content from pannier_ledger where stream = ? and entry = ?",
                            row -> row.getString(1),
                            streamId,
                            key)
                    .forEach(value -> found.put(key, value));
        }
        return found;
    }

    @Override
    public void forEach(BiConsumer<String, String> visitor) {
        List<Map.Entry<String, String>> page = page(">=", "");
        while (!page.isEmpty()) {
            page.forEach(entry -> visitor.accept(entry.getKey(), entry.getValue()));
            page = page(">", page.get(page.size() - 1).getKey());
        }
    }

    private List<Map.Entry<String, String>> page(String comparison, String key) {
        return database.query(
                "select entry, content from pannier_ledger where stream = ? and entry " + comparison
                        + " ? order by entry limit " + PAGE,
                row -> Map.entry(row.getString(1), row.getString(2)),
                streamId,
                key);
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
        if (pending.size() == PAGE) {
            flush();
        }
    }

    synchronized void flush() {
        if (!pending.isEmpty()) {
            storeAttempt.run();
            database.inTransaction(() -> {
                pending.forEach((key, value) -> database.update(
                        "insert or replace into pannier_staged values (?, ?, ?)", attemptId, key, value));
                return 0;
            });
            pending.clear();
        }
    }

    void promote() {
        database.update(
                "delete from pannier_ledger where stream = ?"
                        + " and entry in (select entry from pannier_staged where attempt = ?)",
                streamId,
                attemptId);
        database.update(
                "insert into pannier_ledger select ?, entry, content from pannier_staged"
                        + " where attempt = ? and content is not null",
                streamId,
                attemptId);
        database.update("delete from pannier_staged where attempt = ?", attemptId);
    }
}
