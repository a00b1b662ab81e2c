package dev.pannier.table.dialect;

import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Vector;
import dev.pannier.rows.text.ValuePrinter;

/** Turns one column's values into what a JDBC driver takes. Thread-safe. */
@FunctionalInterface
public interface Parameter {
    /** Called only for a value that is not NULL. */
    Object of(Vector values, int row);

    /** The value's usual text and then the suffix. An instant reads as a timestamp in UTC. */
    static Parameter text(ColumnType type, String suffix) {
        ValuePrinter printer = ValuePrinter.of(type.kind() == ColumnType.Kind.INSTANT ? ColumnType.TIMESTAMP : type);
        return (values, row) -> {
            ByteBuilder text = new ByteBuilder(40);
            printer.print(values, row, text);
            return suffix.isEmpty() ? text.toString() : text + suffix;
        };
    }
}
