package dev.pannier.format.json;

import dev.pannier.rows.BadRow;
import dev.pannier.rows.Batch;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.Origin;
import dev.pannier.rows.Rejects;
import dev.pannier.rows.Schema;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Reads JSON objects as rows, one each. A key that an object lacks is NULL. Thread-safe. */
public final class JsonRowReader {
    private final JsonColumns columns;

    private JsonRowReader(JsonColumns columns) {
        this.columns = columns;
    }

    /**
     * For columns that a user listed. Other keys are left out, and a name that starts with a slash is a JSON pointer.
     *
     * @param recordColumn the one of them, if any, that takes the whole object
     */
    public static JsonRowReader ofDeclared(Schema columns, @Nullable String recordColumn) {
        return new JsonRowReader(new JsonColumns(columns, true, false, recordColumn, null));
    }

    /** For columns from a {@link JsonShape}. An object with a value under any other key is a bad row. */
    public static JsonRowReader ofShape(Schema columns) {
        return new JsonRowReader(new JsonColumns(columns, false, false, null, null));
    }

    /** As {@link #ofShape}, but a value that would have given its column another type is bad too, and not converted. */
    public static JsonRowReader ofExactShape(Schema columns) {
        return new JsonRowReader(new JsonColumns(columns, false, true, null, null));
    }

    /** The same, but taking this JSON string for NULL too. */
    JsonRowReader withNullString(@Nullable String text) {
        return text == null ? this : new JsonRowReader(columns.withNullString(text));
    }

    /** The rows of these UTF-8 records, none of which is NULL, less those that are rejected. */
    public Batch read(BytesVector records, Origin origin, Rejects rejects) {
        JsonBatchBuilder builder = new JsonBatchBuilder(columns, records, origin.withRawText(records::getString));
        BitSet bad = new BitSet();
        for (int row = 0; row < records.size(); row++) {
            BadRow fault = builder.read(row);
            if (fault != null) {
                rejects.reject(fault);
                bad.set(row);
            }
        }
        Batch batch = builder.toBatch();
        return bad.isEmpty() ? batch : batch.filter(row -> !bad.get(row));
    }
}
