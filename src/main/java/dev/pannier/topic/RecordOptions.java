package dev.pannier.topic;

import dev.pannier.rows.Column;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Spelling;
import java.time.ZoneId;
import java.util.Optional;

/**
 * How records become rows.
 *
 * @param format empty to take each record as an envelope if it is one, and as plain JSON otherwise
 * @param key the column that a tombstone's key stands for when the key is a bare value
 * @param zone the zone of an instant that is written without one
 */
public record RecordOptions(
        Optional<RecordFormat> format,
        Optional<Schema> columns,
        Optional<String> key,
        Tombstones tombstones,
        ZoneId zone) {
    /** What a record with no value does. */
    public enum Tombstones {
        DELETE,
        SKIP
    }

    public RecordOptions {
        Spelling inZone = Spelling.USUAL.orZone(zone);
        columns = columns.map(declared -> new Schema(declared.columns().stream()
                .map(column -> new Column(
                        column.name(), column.type(), column.spelling().within(inZone)))
                .toList()));
    }

    boolean is(RecordFormat expected) {
        return format.isPresent() && format.get() == expected;
    }

    Spelling spelling() {
        return Spelling.USUAL.orZone(zone);
    }

    /** Whether objects of this layout have Kafka Connect's encodings, with a schema or columns to read them by. */
    boolean decodes(Sorting.Layout layout) {
        return !layout.fields().isEmpty()
                || (is(RecordFormat.CONNECT_SCHEMALESS)
                        && columns.isPresent()
                        && layout.part() != Sorting.Part.PLAIN_KEY);
    }
}
