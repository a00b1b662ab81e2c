package dev.pannier.table.dialect;

import dev.pannier.rows.ColumnType;

/**
 * A table's column.
 *
 * @param type {@link ColumnType#UNTYPED} for a SQLite column that takes anything
 * @param typeName the database's own name for the type, in lower case and without its size
 */
public record TableColumn(String name, ColumnType type, String typeName, boolean nullable) {}
