package dev.pannier.table;

import dev.pannier.table.dialect.Patience;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;

/**
 * Everything that a route says about loading a table.
 *
 * @param table may hold variables such as {@code {table}}
 * @param keys the columns that identify a row; empty for the primary key
 */
public record TableWrite(
        String table,
        Mode mode,
        List<String> keys,
        ZoneId zone,
        Shape shape,
        long minRows,
        Scripts scripts,
        Patience patience) {
    /**
     * What may be done to the table's definition.
     *
     * @param sqlTypes by column name, for new columns that are not to get the usual type
     */
    public record Shape(boolean create, boolean evolve, Map<String, String> sqlTypes) {}
}
