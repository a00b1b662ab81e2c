package dev.pannier.table.dialect;

import dev.pannier.rows.Names;
import java.util.List;
import java.util.Optional;

/**
 * A table or view as the database describes it.
 *
 * @param primaryKey column names in the key's order; empty if there is none
 */
public record Table(TableName name, List<TableColumn> columns, List<String> primaryKey) {
    public List<String> columnNames() {
        return columns.stream().map(TableColumn::name).toList();
    }

    /** The column, matched as {@link Names#find} does. */
    public Optional<TableColumn> column(String wanted) {
        List<String> names = columnNames();
        return Names.find(wanted, names, "column").map(found -> columns.get(names.indexOf(found)));
    }
}
