package dev.pannier.topic;

import dev.pannier.format.json.JsonRowWriter;
import dev.pannier.rows.Batch;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.LongVector;
import dev.pannier.rows.Rejects;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Vector;
import dev.pannier.rows.text.ValuePrinter;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns rows into {@link Records}, and deletes into tombstones. Thread-safe. */
final class RecordEncoder {
    private final Schema schema;
    private final List<Integer> key;
    private final ObjectWriter values;
    private final ObjectWriter keys;
    private final ObjectWriter keyHints;
    private final Records.Openings openings;

    /** A plain key of one column is its value alone, as other programs expect of a key. */
    private final @Nullable ValuePrinter bareKey;

    private final List<Integer> cutToMillis;
    private final JsonRowWriter nanosHints;

    RecordEncoder(Schema schema, RecordFormat format, List<String> keyNames) {
        this.schema = schema;
        List<Integer> all = IntStream.range(0, schema.size()).boxed().toList();
        key = keyNames.stream()
                .map(name -> schema.require(name, "key"))
                .distinct()
                .toList();
        values = new ObjectWriter(schema, all, format);
        keys = new ObjectWriter(schema, key, format);
        keyHints = new ObjectWriter(schema, key, RecordFormat.JSON);
        openings = new Records.Openings(keys.commonOpening(), values.commonOpening());
        bareKey = format == RecordFormat.JSON && key.size() == 1
                ? ValuePrinter.of(schema.column(key.get(0)).type())
                : null;
        cutToMillis = all.stream()
                .filter(i -> format != RecordFormat.JSON
                        && ConnectValues.hasNanos(schema.column(i).type()))
                .toList();
        nanosHints = new JsonRowWriter(new Schema(cutToMillis.stream()
                .map(schema::column)
                .map(ConnectValues::nanosColumn)
                .toList()));
    }

    Records.Openings openings() {
        return openings;
    }

    /** The rows as {@link Records}. Those that make none, or one of more than {@code maxBytes}, are rejected. */
    Batch encode(Batch batch, int maxBytes, Rejects rejects) {
        Records records = encode(batch);
        return batch.withColumns(records.columns()).filter(row -> {
            if (batch.origin().isDelete(row) && records.keys().isNull(row)) {
                String column = schema.column(key.get(0)).name();
                rejects.reject(batch.badRow(row, column, null, "a delete needs a key that is not NULL"));
            } else if (records.bytes(row, openings) > maxBytes) {
                String reason = "the row makes a record of " + records.bytes(row, openings)
                        + " bytes, and the topic takes at most " + maxBytes + "; raise its max.message.bytes";
                rejects.reject(batch.badRow(row, null, null, reason));
            } else {
                return true;
            }
            return false;
        });
    }

    private Records encode(Batch batch) {
        Records records = Records.empty(batch.size(), batch.size() * values.expectedBytes());
        ObjectWriter.Bound value = values.bind(batch);
        ObjectWriter.Bound keyOfRow = bindKey(batch);
        ObjectWriter.Bound keyHint = keyHints.bind(batch);
        Batch nanos = batch.withColumns(cutToMillis.stream()
                .map(batch::column)
                .map(ConnectValues::nanos)
                .toList());
        ObjectWriter.Bound nanosHint = (row, out) -> nanosHints.write(nanos, row, out);

        for (int row = 0; row < batch.size(); row++) {
            boolean delete = batch.origin().isDelete(row);
            add(hasKey(batch, row), keyOfRow, row, records.keys());
            add(!delete, value, row, records.values());
            add(delete || anyNonZero(nanos, row), delete ? keyHint : nanosHint, row, records.hints());
        }
        return records;
    }

    private ObjectWriter.Bound bindKey(Batch batch) {
        ValuePrinter bare = bareKey;
        if (bare == null) {
            return keys.bind(batch);
        }
        Vector column = batch.column(key.get(0));
        return (row, out) -> bare.print(column, row, out);
    }

    private boolean hasKey(Batch batch, int row) {
        return key.size() > 1 || (key.size() == 1 && !batch.column(key.get(0)).isNull(row));
    }

    private static boolean anyNonZero(Batch numbers, int row) {
        for (int i = 0; i < numbers.columns().size(); i++) {
            if (((LongVector) numbers.column(i)).getLong(row) != 0) {
                return true;
            }
        }
        return false;
    }

    private static void add(boolean present, ObjectWriter.Bound writer, int row, BytesVector into) {
        if (present) {
            writer.write(row, into.nextValue());
            into.endValue();
        } else {
            into.addNull();
        }
    }
}
