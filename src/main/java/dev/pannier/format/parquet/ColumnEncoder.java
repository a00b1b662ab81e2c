package dev.pannier.format.parquet;

import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ColumnType.Kind;
import dev.pannier.rows.DecimalVector;
import dev.pannier.rows.DoubleVector;
import dev.pannier.rows.LongVector;
import dev.pannier.rows.RowFaults;
import dev.pannier.rows.TimestampVector;
import dev.pannier.rows.Vector;
import java.math.BigInteger;
import java.util.BitSet;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.JsonType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;

/** One column's Parquet type, and its values in the plain encoding. Thread-safe. */
final class ColumnEncoder {
    private static final long MICROS_PER_SECOND = 1_000_000;
    private static final long MAX_SECOND = Long.MAX_VALUE / MICROS_PER_SECOND - 1;

    private final Column column;
    private final Kind kind;
    private final SchemaElement element;

    /** Some consecutive rows of a vector. */
    record Slice(Vector values, int from, int to) {}

    /** A page before compression, with the range of its values if they are stored as whole numbers. */
    static final class Page {
        final ByteBuilder bytes;
        long nulls;
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;

        Page(int capacity) {
            bytes = new ByteBuilder(capacity);
        }
    }

    ColumnEncoder(Column column) {
        this.column = column;
        kind = column.type().kind();
        element = typed(new SchemaElement(column.name()).setRepetition_type(FieldRepetitionType.OPTIONAL));
    }

    SchemaElement element() {
        return element;
    }

    private SchemaElement typed(SchemaElement named) {
        TimeUnit micros = TimeUnit.MICROS(new MicroSeconds());
        return switch (kind) {
            case BOOLEAN -> named.setType(Type.BOOLEAN);
            case LONG -> named.setType(Type.INT64);
            case DOUBLE -> named.setType(Type.DOUBLE);
            case DECIMAL -> decimal(named, column.type());
            case BYTES -> named.setType(Type.BYTE_ARRAY);
            case STRING ->
                named.setType(Type.BYTE_ARRAY)
                        .setConverted_type(ConvertedType.UTF8)
                        .setLogicalType(LogicalType.STRING(new StringType()));
            case JSON ->
                named.setType(Type.BYTE_ARRAY)
                        .setConverted_type(ConvertedType.JSON)
                        .setLogicalType(LogicalType.JSON(new JsonType()));
            case DATE ->
                named.setType(Type.INT32)
                        .setConverted_type(ConvertedType.DATE)
                        .setLogicalType(LogicalType.DATE(new DateType()));
            case TIME ->
                named.setType(Type.INT64)
                        .setConverted_type(ConvertedType.TIME_MICROS)
                        .setLogicalType(LogicalType.TIME(new TimeType(false, micros)));
            case TIMESTAMP, INSTANT ->
                named.setType(Type.INT64)
                        .setConverted_type(ConvertedType.TIMESTAMP_MICROS)
                        .setLogicalType(LogicalType.TIMESTAMP(new TimestampType(kind == Kind.INSTANT, micros)));
        };
    }

    private static SchemaElement decimal(SchemaElement named, ColumnType type) {
        if (type.precision() <= DecimalVector.COMPACT_DIGITS) {
            named.setType(Type.INT64);
        } else {
            named.setType(Type.FIXED_LEN_BYTE_ARRAY)
                    .setType_length(BigInteger.TEN.pow(type.precision()).bitLength() / 8 + 1);
        }
        return named.setConverted_type(ConvertedType.DECIMAL)
                .setPrecision(type.precision())
                .setScale(type.scale())
                .setLogicalType(LogicalType.DECIMAL(new DecimalType(type.scale(), type.precision())));
    }

    /** Notes the values that the Parquet type cannot hold exactly. */
    void check(Vector values, RowFaults faults) {
        boolean clock = kind == Kind.TIME || values instanceof TimestampVector;
        for (int row = 0; (clock || kind == Kind.DATE) && row < values.size(); row++) {
            long nanos = 0;
            boolean inRange = true;
            if (values instanceof TimestampVector timestamps) {
                nanos = timestamps.nano(row);
                inRange = Math.abs(timestamps.epochSecond(row)) < MAX_SECOND;
            } else if (clock) {
                nanos = ((LongVector) values).getLong(row);
            } else {
                inRange = Math.abs(((LongVector) values).getLong(row)) <= Integer.MAX_VALUE;
            }
            if (nanos % 1000 != 0 || !inRange) {
                faults.add(
                        row,
                        column.name(),
                        values,
                        (inRange ? "is finer than the microseconds" : "is outside the years")
                                + " that Parquet output keeps; make the column a string in the sink's columns");
            }
        }
    }

    /** A data page of version 1: which values are there, and then those values. */
    Page encode(List<Slice> slices, int rows) {
        BitSet present = new BitSet(rows);
        int at = 0;
        for (Slice slice : slices) {
            markPresent(slice, present, at);
            at += slice.to() - slice.from();
        }
        Page page = new Page(Long.BYTES * rows + 64);
        page.nulls = (long) rows - present.cardinality();
        ByteBuilder levels = new ByteBuilder(16);
        if (page.nulls == 0) {
            writeVarint(rows << 1, levels);
            levels.write(1);
        } else {
            writeVarint(Math.ceilDiv(rows, 8) * 2 + 1, levels);
            writeBits(present, rows, levels);
        }
        page.bytes.writeInt(Integer.reverseBytes(levels.length()));
        page.bytes.write(levels.array(), 0, levels.length());
        if (kind == Kind.BOOLEAN) {
            writeBooleans(slices, page.bytes);
        } else {
            slices.forEach(slice -> write(slice, page));
        }
        return page;
    }

    private static void markPresent(Slice slice, BitSet present, int at) {
        present.set(at, at + slice.to() - slice.from());
        for (int row = slice.from(); row < slice.to(); row++) {
            if (slice.values().isNull(row)) {
                present.clear(at + row - slice.from());
            }
        }
    }

    private static void writeBooleans(List<Slice> slices, ByteBuilder out) {
        BitSet bits = new BitSet();
        int count = 0;
        for (Slice slice : slices) {
            for (int row = slice.from(); row < slice.to(); row++) {
                if (!slice.values().isNull(row)) {
                    bits.set(count++, ((LongVector) slice.values()).getLong(row) != 0);
                }
            }
        }
        writeBits(bits, count, out);
    }

    private void write(Slice slice, Page page) {
        Vector values = slice.values();
        for (int row = slice.from(); row < slice.to(); row++) {
            if (!values.isNull(row)) {
                write(values, row, page);
            }
        }
    }

    private void write(Vector values, int row, Page page) {
        ByteBuilder out = page.bytes;
        if (values instanceof BytesVector bytes) {
            int length = bytes.end(row) - bytes.start(row);
            out.writeInt(Integer.reverseBytes(length));
            out.write(bytes.array(), bytes.start(row), length);
        } else if (values instanceof DoubleVector doubles) {
            out.writeLong(Long.reverseBytes(Double.doubleToLongBits(doubles.getDouble(row))));
        } else if (element.getType() == Type.FIXED_LEN_BYTE_ARRAY) {
            byte[] digits =
                    ((DecimalVector) values).getDecimal(row).unscaledValue().toByteArray();
            for (int padding = digits.length; padding < element.getType_length(); padding++) {
                out.write(digits[0] >> 7);
            }
            out.write(digits);
        } else {
            long value = wholeNumber(values, row);
            page.min = Math.min(page.min, value);
            page.max = Math.max(page.max, value);
            writeWholeNumber(value, out);
        }
    }

    void writeWholeNumber(long value, ByteBuilder out) {
        if (kind == Kind.DATE) {
            out.writeInt(Integer.reverseBytes((int) value));
        } else {
            out.writeLong(Long.reverseBytes(value));
        }
    }

    private long wholeNumber(Vector values, int row) {
        if (values instanceof LongVector longs) {
            return kind == Kind.TIME ? longs.getLong(row) / 1000 : longs.getLong(row);
        }
        if (values instanceof TimestampVector timestamps) {
            return timestamps.epochSecond(row) * MICROS_PER_SECOND + timestamps.nano(row) / 1000;
        }
        return ((DecimalVector) values).unscaled(row);
    }

    private static void writeBits(BitSet bits, int count, ByteBuilder out) {
        byte[] bytes = bits.toByteArray();
        out.write(bytes);
        out.write(new byte[Math.ceilDiv(count, 8) - bytes.length]);
    }

    private static void writeVarint(int value, ByteBuilder out) {
        int rest = value;
        for (; rest >= 0x80; rest >>>= 7) {
            out.write(rest | 0x80);
        }
        out.write(rest);
    }
}
