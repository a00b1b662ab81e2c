package dev.pannier.state;

import dev.pannier.run.Memo;
import java.util.Optional;

/** A source's memo, as the one ledger entry of a stream that has no sink. */
record StoredMemo(StateDatabase database, String streamId) implements Memo {
    private static final String ENTRY = "memo";

    @Override
    public Optional<String> read() {
        return database
                .query("select content from pannier_ledger where stream = ?", row -> row.getString(1), streamId)
                .stream()
                .findFirst();
    }

    @Override
    public void write(String text) {
        database.inTransaction(session -> {
            new StoredStream(session, streamId).clearLedger();
            session.update(
                    "insert into pannier_ledger values (?, ?, ?, ?)", streamId, StateTables.key(ENTRY), ENTRY, text);
        });
    }

    @Override
    public void erase() {
        database.inTransaction(session -> new StoredStream(session, streamId).clearLedger());
    }
}
