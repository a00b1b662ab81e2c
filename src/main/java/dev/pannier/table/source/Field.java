package dev.pannier.table.source;

import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;

/**
 * A column as the database describes it.
 *
 * @param typeName the database's own name for the type, in lower case
 * @param holdsTimes true for text that stands for timestamps, as is usual in SQLite
 */
record Field(String name, ColumnType type, String typeName, boolean nullable, boolean holdsTimes) {
    Column column() {
        return new Column(name, type);
    }

    ColumnType.Kind kind() {
        return type.kind();
    }

    Field withType(ColumnType other) {
        return new Field(name, other, typeName, nullable, holdsTimes);
    }
}
