package dev.pannier.table.source;

import dev.pannier.rows.Batch;
import dev.pannier.rows.BatchWriter;
import dev.pannier.rows.Batches;
import dev.pannier.rows.ByteBuilder;
import dev.pannier.run.Ledger;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;

/**
 * Compares the rows of a read with those that the ledger has from the last one, in flat memory and in any order: both are
 * split by hash on disk, and joined one part at a time. Rows are known by their number in the read.
 */
final class Comparison implements Closeable {
    /** What it means when a row has a known key and other values. */
    enum Edits {
        SENT,
        IGNORED,
        /** As {@link #SENT}, where a great many rows may share a key. */
        MAKE_ANOTHER_ROW
    }

    @FunctionalInterface
    interface KeyVisitor {
        void visit(byte[] key) throws IOException;
    }

    private record Row(Entry entry, int number) {}

    private final Fingerprint fingerprint;
    private final Edits edits;
    private final Pages pages;
    private final Partitions before = new Partitions();
    private final Partitions now = new Partitions();
    private final BitSet known = new BitSet();
    private final BitSet toRemember = new BitSet();
    private long recalled;
    private long rows;
    private long bytesToRemember;

    Comparison(Ledger ledger, Fingerprint fingerprint, Edits edits) {
        this.pages = new Pages(ledger);
        this.fingerprint = fingerprint;
        this.edits = edits;
    }

    /** Takes the ledger's rows as sent. */
    void recall() {
        pages.read((entry, _) -> {
            recalled++;
            before.add(hash(entry), entry, 0);
        });
    }

    /** In place of {@link #recall}: takes no row as sent, and will replace the ledger's all the same. */
    void disregardLedger() {
        pages.read((_, _) -> {});
    }

    private long hash(Entry entry) {
        return edits == Edits.MAKE_ANOTHER_ROW ? entry.wholeHash() : entry.keyHash();
    }

    /** Takes in the rows of the read. The function picks those that the next poll will read again. */
    BatchWriter<?> writer(Function<Batch, IntPredicate> readAgain) {
        record Noted(Row row, boolean remembered) {}
        record Notes(int rows, List<Noted> noted) {}
        return new BatchWriter<Notes>() {
            @Override
            public Notes prepare(Batch batch) {
                IntPredicate again = readAgain.apply(batch);
                ByteBuilder scratch = new ByteBuilder(256);
                List<Noted> noted = new ArrayList<>();
                for (int row = 0; row < batch.size(); row++) {
                    boolean remembered = again.test(row);
                    if (remembered || recalled > 0) {
                        noted.add(new Noted(
                                new Row(fingerprint.of(batch, row, scratch), number(batch, row)), remembered));
                    }
                }
                return new Notes(batch.size(), noted);
            }

            @Override
            public void write(Notes notes) throws IOException {
                rows += notes.rows();
                for (Noted noted : notes.noted()) {
                    Entry entry = noted.row().entry();
                    now.add(hash(entry), entry, noted.row().number());
                    if (noted.remembered()) {
                        toRemember.set(noted.row().number());
                        bytesToRemember += entry.size();
                    }
                }
            }
        };
    }

    private static int number(Batch batch, int row) {
        return Math.toIntExact(batch.origin().place(row).number());
    }

    /** Finds the rows that have been sent. Several rows may have one key, or be alike altogether. */
    void matchRows() throws IOException {
        for (int part = 0; recalled > 0 && part < Partitions.COUNT; part++) {
            Map<Entry, Integer> unclaimed = new HashMap<>();
            before.forEach(part, (entry, _) -> unclaimed.merge(entry, 1, Integer::sum));
            Map<Entry, List<Integer>> unmatchedByKey = new HashMap<>();
            now.forEach(part, (entry, number) -> {
                if (unclaimed.containsKey(entry)) {
                    unclaimed.compute(entry, (_, count) -> count == 1 ? null : count - 1);
                    known.set(number);
                } else if (edits == Edits.IGNORED) {
                    unmatchedByKey
                            .computeIfAbsent(entry.keyAlone(), _ -> new ArrayList<>())
                            .add(number);
                }
            });
            // With more rows under a key than before, which one is new cannot be told; better all than none.
            Map<Entry, Integer> unclaimedByKey = new HashMap<>();
            unclaimed.forEach((entry, count) -> unclaimedByKey.merge(entry.keyAlone(), count, Integer::sum));
            unmatchedByKey.forEach((key, numbers) -> {
                if (numbers.size() <= unclaimedByKey.getOrDefault(key, 0)) {
                    numbers.forEach(known::set);
                }
            });
        }
    }

    /** As {@link #matchRows} where keys are unique, also telling of the keys that are gone or are there twice. */
    void matchKeys(KeyVisitor gone, KeyVisitor repeated) throws IOException {
        for (int part = 0; part < Partitions.COUNT; part++) {
            Map<Entry, Row> byKey = new HashMap<>();
            now.forEach(part, (entry, number) -> {
                if (byKey.put(entry.keyAlone(), new Row(entry, number)) != null) {
                    repeated.visit(entry.key());
                }
            });
            before.forEach(part, (entry, _) -> {
                Row row = byKey.get(entry.keyAlone());
                if (row == null) {
                    gone.visit(entry.key());
                } else if (row.entry().equals(entry)) {
                    known.set(row.number());
                }
            });
        }
    }

    boolean hasRowsToSend() {
        return rows > known.cardinality();
    }

    /** Those of the read's rows that are to be sent. */
    Batches toSend(Batches read) {
        return read.map(read.schema(), batch -> batch.filter(row -> !known.get(number(batch, row))));
    }

    /** Stages the ledger for the next poll. */
    void remember() throws IOException {
        pages.startWriting(bytesToRemember);
        for (int part = 0; part < Partitions.COUNT; part++) {
            now.forEach(part, (entry, number) -> {
                if (toRemember.get(number)) {
                    pages.add(hash(entry), entry);
                }
            });
            pages.endPartition();
        }
        pages.finish();
    }

    @Override
    public void close() throws IOException {
        try (now) {
            before.close();
        }
    }
}
