package dev.pannier.rows;

import java.util.Locale;

/**
 * A column's type.
 *
 * @param precision a decimal's digits; 0 for a decimal of any size, whose values each keep their own scale
 * @param untyped text that nobody has declared, so a sink may give it a type
 */
public record ColumnType(Kind kind, int precision, int scale, boolean untyped) {
    public static final ColumnType BOOLEAN = of(Kind.BOOLEAN);
    public static final ColumnType LONG = of(Kind.LONG);
    public static final ColumnType DOUBLE = of(Kind.DOUBLE);
    public static final ColumnType ANY_DECIMAL = of(Kind.DECIMAL);
    public static final ColumnType STRING = of(Kind.STRING);
    public static final ColumnType BYTES = of(Kind.BYTES);
    public static final ColumnType DATE = of(Kind.DATE);
    public static final ColumnType TIME = of(Kind.TIME);
    public static final ColumnType TIMESTAMP = of(Kind.TIMESTAMP);
    public static final ColumnType INSTANT = of(Kind.INSTANT);
    public static final ColumnType JSON = of(Kind.JSON);
    public static final ColumnType UNTYPED = new ColumnType(Kind.STRING, 0, 0, true);

    /** The families of values. A {@code TIMESTAMP} has no zone and never passes through one. */
    public enum Kind {
        BOOLEAN,
        LONG,
        DOUBLE,
        DECIMAL,
        STRING,
        BYTES,
        DATE,
        TIME,
        TIMESTAMP,
        INSTANT,
        JSON
    }

    public static ColumnType of(Kind kind) {
        return new ColumnType(kind, 0, 0, false);
    }

    public static ColumnType decimal(int precision, int scale) {
        if (precision < 1 || scale < 0 || scale > precision) {
            throw new ConfigurationException("decimal(" + precision + "," + scale
                    + ") is not a type: it needs at least one digit, and a scale between 0 and its precision");
        }
        return new ColumnType(Kind.DECIMAL, precision, scale, false);
    }

    /** The type as it is written in {@code columns}. */
    @Override
    public String toString() {
        return precision > 0
                ? "decimal(" + precision + "," + scale + ")"
                : kind.name().toLowerCase(Locale.ROOT);
    }
}
