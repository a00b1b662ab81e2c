package dev.pannier.table.source;

import dev.pannier.rows.BadValueException;
import dev.pannier.rows.DoubleVector;
import dev.pannier.rows.LongVector;
import dev.pannier.rows.Vector;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;

/** Reads one column of a result. It is chosen once per column. */
@FunctionalInterface
interface CellReader {
    /** Adds the present row's value, or throws {@link BadValueException} and adds nothing. */
    void read(ResultSet row, int column, Vector into) throws SQLException;

    /** Dates and times come as {@code java.time} values, since {@code java.sql}'s pass through the JVM's zone. */
    static CellReader standard(Field field) {
        return switch (field.kind()) {
            case BOOLEAN -> (row, column, into) -> addLong(row.getBoolean(column) ? 1 : 0, row, into);
            case LONG -> (row, column, into) -> addLong(row.getLong(column), row, into);
            case DOUBLE ->
                field.typeName().equals("real")
                        ? CellReader::readFloat
                        : (row, column, into) -> addDouble(row.getDouble(column), row, into);
            case DECIMAL -> (row, column, into) -> into.add(row.getBigDecimal(column));
            case STRING, JSON -> (row, column, into) -> into.add(row.getString(column));
            case BYTES -> (row, column, into) -> into.add(row.getBytes(column));
            case DATE -> (row, column, into) -> into.add(row.getObject(column, LocalDate.class));
            case TIME -> (row, column, into) -> into.add(row.getObject(column, LocalTime.class));
            case TIMESTAMP -> (row, column, into) -> into.add(row.getObject(column, LocalDateTime.class));
            case INSTANT ->
                (row, column, into) -> {
                    OffsetDateTime value = row.getObject(column, OffsetDateTime.class);
                    into.add(value == null ? null : value.toInstant());
                };
        };
    }

    static void readFloat(ResultSet row, int column, Vector into) throws SQLException {
        addDouble(widen(row.getFloat(column)), row, into);
    }

    /** The double that is written as this float is: 0.1, where a cast would give 0.10000000149011612. */
    static double widen(float value) {
        return Double.parseDouble(Float.toString(value));
    }

    private static void addLong(long value, ResultSet row, Vector into) throws SQLException {
        if (row.wasNull()) {
            into.addNull();
        } else {
            ((LongVector) into).addLong(value);
        }
    }

    private static void addDouble(double value, ResultSet row, Vector into) throws SQLException {
        if (row.wasNull()) {
            into.addNull();
        } else {
            ((DoubleVector) into).addDouble(value);
        }
    }
}
