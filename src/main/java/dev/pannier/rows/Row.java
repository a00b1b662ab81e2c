package dev.pannier.rows;

import java.time.Instant;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One row as a map, for code that takes rows one at a time. Values are boxed as {@link Vector#get} does, except that an
 * instant is an OffsetDateTime in UTC, which JDBC drivers accept.
 */
public final class Row extends LinkedHashMap<String, @Nullable Object> {
    private static final long serialVersionUID = 1L;

    private final transient Schema schema;

    public Row(Schema schema, Batch batch, int row) {
        super(schema.size() * 2);
        this.schema = schema;
        for (int column = 0; column < schema.size(); column++) {
            Object value = batch.column(column).get(row);
            put(
                    schema.column(column).name(),
                    value instanceof Instant instant ? instant.atOffset(ZoneOffset.UTC) : value);
        }
    }

    /** The columns that the row was made with. */
    public Schema schema() {
        return schema;
    }
}
