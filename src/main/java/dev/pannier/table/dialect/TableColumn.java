package dev.pannier.table.dialect;

import dev.pannier.rows.ColumnType;
import java.util.List;
import java.util.Locale;

/**
 * A table's column.
 *
 * @param type {@link ColumnType#UNTYPED} for a SQLite column that takes anything
 * @param typeName the database's own name for the type, in lower case and without its size
 * @param sqlType declares a column that stores and compares values as this one does
 * @param defaultSql what an UPDATE assigns to give the column its default
 * @param limits what the column cannot hold although {@code type} can
 */
public record TableColumn(
        String name,
        ColumnType type,
        String typeName,
        boolean nullable,
        String sqlType,
        Fill fill,
        String defaultSql,
        List<Limit> limits) {

    /** What the column gets when an INSERT leaves it out. */
    public enum Fill {
        NULL,
        DEFAULT,
        /** The next number. */
        SEQUENCE,
        /** The next number, which it also gets in place of NULL. */
        SEQUENCE_FOR_NULL,
        /** The next number, and it takes no other value. */
        SEQUENCE_ALWAYS,
        /** It is computed from the others, and takes no value. */
        COMPUTED;

        public boolean isSequence() {
            return this == SEQUENCE || this == SEQUENCE_FOR_NULL || this == SEQUENCE_ALWAYS;
        }
    }

    TableColumn(
            String name,
            ColumnType type,
            String typeName,
            boolean nullable,
            String sqlType,
            Fill fill,
            List<Limit> limits) {
        this(name, type, typeName, nullable, sqlType, fill, "DEFAULT", limits);
    }

    /** A column that is yet to be created. */
    public static TableColumn planned(String name, ColumnType type, String sqlType) {
        return new TableColumn(name, type, sqlType.toLowerCase(Locale.ROOT), true, sqlType, Fill.NULL, List.of());
    }

    public TableColumn withType(ColumnType newType) {
        return new TableColumn(name, newType, typeName, nullable, sqlType, fill, defaultSql, limits);
    }
}
