package dev.pannier.table.source;

import dev.pannier.rows.Batch;
import dev.pannier.rows.Batches;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.LongVector;
import dev.pannier.rows.Origin;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Split;
import dev.pannier.rows.Spool;
import dev.pannier.rows.Vector;
import dev.pannier.rows.text.ValuePrinter;
import dev.pannier.run.Extract;
import dev.pannier.run.Ledger;
import dev.pannier.run.Reading;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** {@code read=changed}: reads every row, and sends those that the ledger has otherwise or not at all. */
final class ChangedRows implements Poll {
    /** The ledger's note of the keys' types, without which its keys could not be read back. */
    private static final String KEY_TYPES = "key types";

    private final ReadMode.Changed options;
    private final Supplier<Snapshot> database;

    ChangedRows(ReadMode.Changed options, Supplier<Snapshot> database) {
        this.options = options;
        this.database = database;
    }

    @Override
    public Relation inspect(Snapshot snapshot) {
        Relation relation = snapshot.begin(List.of(), options.keys());
        keysOf(relation);
        return relation;
    }

    private static List<Integer> keysOf(Relation relation) {
        if (relation.keys().isEmpty()) {
            throw new ConfigurationException("read=changed compares rows by key, and no primary key is known here;"
                    + " name the columns that identify a row in keys");
        }
        return relation.indexesOf(relation.keys(), "the key of read=changed");
    }

    @Override
    public Extract open(Reading reading) throws IOException {
        Ledger ledger = reading.ledger();
        return Difference.search(resources -> {
            Snapshot snapshot = resources.add(database.get());
            Relation relation = snapshot.begin(List.of(), options.keys());
            List<Integer> keys = keysOf(relation);
            String keyTypes = checkKeyTypes(relation, keys, ledger, reading);
            List<Select> selects = List.of(relation.all());
            Batches all = reading.shared(snapshot.keyOf(selects), () -> snapshot.read(selects));
            Comparison comparison =
                    resources.add(new Comparison(ledger, new Fingerprint(all.schema(), keys), Comparison.Edits.SENT));
            Spool rows = resources.add(Spooling.of(all, comparison.writer(_ -> _ -> true)));
            snapshot.close();
            comparison.recall();
            Deletes deletes = new Deletes(all.schema(), keys, resources.add(new Spool(all)));
            comparison.matchKeys(options.deletes() ? deletes::add : _ -> {}, deletes::refuseRepeated);
            if (!comparison.hasRowsToSend() && deletes.count == 0) {
                return Extract.NOTHING;
            }
            ledger.put(KEY_TYPES, keyTypes);
            Batches changes = comparison.toSend(rows.batches());
            Batches sent = Faults.reject(
                    options.deletes() ? deletes.before(changes) : changes,
                    relation.output().size(),
                    reading.rejects());
            return new Difference(sent, comparison, "", resources);
        });
    }

    private static String checkKeyTypes(Relation relation, List<Integer> keys, Ledger ledger, Reading reading) {
        String now = keys.stream()
                .map(key -> relation.fields().get(key))
                .map(field -> ColumnType.of(field.kind())
                        + (field.type().scale() > 0
                                ? " of scale " + field.type().scale()
                                : ""))
                .collect(Collectors.joining(", "));
        String before = ledger.get(List.of(KEY_TYPES)).getOrDefault(KEY_TYPES, now);
        if (!before.equals(now)) {
            throw new PannierException("the key was " + before + " at the last poll and is " + now + " now, so rows"
                    + " cannot be compared. Send them all again with: pannier state reset "
                    + reading.run().routeId());
        }
        return now;
    }

    /** Rows that stand for keys which are gone. */
    private static final class Deletes {
        private final Schema schema;
        private final List<Integer> keys;
        private final Spool spool;
        private final List<byte[]> pending = new ArrayList<>();
        private long count;

        Deletes(Schema schema, List<Integer> keys, Spool spool) {
            this.schema = schema;
            this.keys = keys;
            this.spool = spool;
        }

        void add(byte[] key) throws IOException {
            pending.add(key);
            count++;
            if (pending.size() == Batch.TARGET_ROWS) {
                flush();
            }
        }

        private void flush() throws IOException {
            LongVector flags = new LongVector(ColumnType.BOOLEAN, pending.size());
            pending.forEach(_ -> flags.addLong(1));
            Origin origin =
                    Origin.counting("the previous poll", "deleted row", count - pending.size() + 1, flags.size());
            spool.write(spool.prepare(new Batch(columns(pending), origin.withDeletes(flags))));
            pending.clear();
        }

        private List<Vector> columns(List<byte[]> encodedKeys) {
            List<Vector> columns = schema.columns().stream()
                    .map(column -> Vector.of(column.type(), encodedKeys.size()))
                    .toList();
            for (byte[] key : encodedKeys) {
                ByteBuffer values = ByteBuffer.wrap(key);
                keys.forEach(index -> columns.get(index).addBinary(values));
                for (int i = 0; i < columns.size(); i++) {
                    if (!keys.contains(i)) {
                        columns.get(i).addNull();
                    }
                }
            }
            return columns;
        }

        /** Deletes go first, since a target that ignores case may take a deleted key and a new one for the same. */
        Batches before(Batches changes) throws IOException {
            flush();
            List<Split> splits = new ArrayList<>(spool.batches().splits());
            splits.addAll(changes.splits());
            return Batches.of(schema, splits).inOrder(reader -> reader).carryingDeletes();
        }

        void refuseRepeated(byte[] key) {
            List<Vector> columns = columns(List.of(key));
            String values = keys.stream()
                    .map(index -> schema.column(index).name() + " = " + ValuePrinter.text(columns.get(index), 0))
                    .collect(Collectors.joining(", "));
            throw new PannierException("two rows have " + values.replaceAll("\\p{Cc}", " ")
                    + ", so read=changed cannot tell them apart; name columns in keys that are unique together");
        }
    }
}
