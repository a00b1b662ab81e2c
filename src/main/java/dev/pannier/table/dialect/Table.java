package dev.pannier.table.dialect;

import dev.pannier.rows.Names;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A table or view as the database describes it.
 *
 * @param primaryKey column names in the key's order; empty if there is none
 * @param uniqueKeys every set of columns that a constraint or index keeps unique, the primary key first
 */
public record Table(TableName name, List<TableColumn> columns, List<String> primaryKey, List<List<String>> uniqueKeys) {
    public Table {
        uniqueKeys = Stream.concat(Stream.of(primaryKey), uniqueKeys.stream())
                .filter(key -> !key.isEmpty())
                .distinct()
                .toList();
    }

    public List<String> columnNames() {
        return columns.stream().map(TableColumn::name).toList();
    }

    /** The column, matched as {@link Names#find} does. */
    public Optional<TableColumn> column(String wanted) {
        List<String> names = columnNames();
        return Names.find(wanted, names, "column").map(found -> columns.get(names.indexOf(found)));
    }

    /** True if no two rows can agree on all of these columns. */
    public boolean isUnique(List<TableColumn> key) {
        return uniqueKeys.stream().anyMatch(key.stream().map(TableColumn::name).toList()::containsAll);
    }
}
