package dev.pannier.format.parquet;

import dev.pannier.rows.BadValueException;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.DecimalVector;
import dev.pannier.rows.DoubleVector;
import dev.pannier.rows.LongVector;
import dev.pannier.rows.TimestampVector;
import dev.pannier.rows.Vector;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;
import java.util.UUID;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** The type that a Parquet column is read as, and the way to read one of its values. */
record ColumnDecoder(ColumnType type, ColumnDecoder.Move move) {
    private static final long NANOS_PER_SECOND = 1_000_000_000;
    private static final long SECONDS_PER_DAY = 86_400;
    private static final long JULIAN_DAY_OF_1970 = 2_440_588;
    private static final int MAX_PRECISION = 1000;

    /** Reads one value, and adds it. */
    @FunctionalInterface
    interface Move {
        void add(ValuesReader from, Vector into) throws IOException;
    }

    /** The decoder for a column that is not nested, unless it is of a type that has no match here. */
    static Optional<ColumnDecoder> of(SchemaElement element) {
        LogicalType logical = element.isSetLogicalType() ? element.getLogicalType() : new LogicalType();
        ConvertedType converted = element.getConverted_type();
        if (logical.isSetFLOAT16() || converted == ConvertedType.INTERVAL) {
            return Optional.empty();
        }
        if (logical.isSetDECIMAL()) {
            return decimal(
                    element.getType(),
                    logical.getDECIMAL().getPrecision(),
                    logical.getDECIMAL().getScale());
        }
        if (converted == ConvertedType.DECIMAL) {
            return decimal(element.getType(), element.getPrecision(), element.getScale());
        }
        return Optional.of(
                switch (element.getType()) {
                    case BOOLEAN ->
                        new ColumnDecoder(
                                ColumnType.BOOLEAN,
                                (from, into) -> ((LongVector) into).addLong(from.readBoolean() ? 1 : 0));
                    case DOUBLE ->
                        new ColumnDecoder(
                                ColumnType.DOUBLE, (from, into) -> ((DoubleVector) into).addDouble(from.readDouble()));
                    // By way of its digits, so that 0.1 does not become 0.10000000149.
                    case FLOAT ->
                        new ColumnDecoder(
                                ColumnType.DOUBLE,
                                (from, into) -> into.add(Double.valueOf(Float.toString(from.readFloat()))));
                    case INT32, INT64 -> wholeNumber(element.getType() == Type.INT64, logical, converted);
                    case INT96 -> new ColumnDecoder(ColumnType.INSTANT, ColumnDecoder::addJulian);
                    case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> binary(logical, converted);
                });
    }

    private static Optional<ColumnDecoder> decimal(Type stored, int precision, int scale) {
        if (precision < 1 || precision > MAX_PRECISION || scale < 0 || scale > precision) {
            return Optional.empty();
        }
        Move move = switch (stored) {
            case INT32 -> (from, into) -> ((DecimalVector) into).addDecimal(from.readInteger(), scale);
            case INT64 -> (from, into) -> ((DecimalVector) into).addDecimal(from.readLong(), scale);
            default ->
                (from, into) ->
                        into.add(new BigDecimal(new BigInteger(from.readBytes().getBytes()), scale));
        };
        return Optional.of(new ColumnDecoder(ColumnType.decimal(precision, scale), move));
    }

    private static ColumnDecoder wholeNumber(boolean wide, LogicalType logical, @Nullable ConvertedType converted) {
        if (logical.isSetTIMESTAMP()) {
            return timestamp(
                    logical.getTIMESTAMP().isIsAdjustedToUTC(),
                    perSecond(logical.getTIMESTAMP().getUnit()));
        }
        if (converted == ConvertedType.TIMESTAMP_MILLIS || converted == ConvertedType.TIMESTAMP_MICROS) {
            return timestamp(true, converted == ConvertedType.TIMESTAMP_MILLIS ? 1000 : 1_000_000);
        }
        if (logical.isSetTIME() || converted == ConvertedType.TIME_MILLIS || converted == ConvertedType.TIME_MICROS) {
            return time(wide, logical.isSetTIME() ? perSecond(logical.getTIME().getUnit()) : wide ? 1_000_000 : 1000);
        }
        boolean unsigned = logical.isSetINTEGER()
                ? !logical.getINTEGER().isIsSigned()
                : converted == ConvertedType.UINT_32 || converted == ConvertedType.UINT_64;
        if (wide) {
            return unsigned
                    ? new ColumnDecoder(
                            ColumnType.decimal(20, 0),
                            (from, into) -> into.add(new BigDecimal(Long.toUnsignedString(from.readLong()))))
                    : new ColumnDecoder(ColumnType.LONG, (from, into) -> ((LongVector) into).addLong(from.readLong()));
        }
        long mask = unsigned ? 0xffff_ffffL : -1;
        return new ColumnDecoder(
                logical.isSetDATE() || converted == ConvertedType.DATE ? ColumnType.DATE : ColumnType.LONG,
                (from, into) -> ((LongVector) into).addLong(from.readInteger() & mask));
    }

    private static long perSecond(TimeUnit unit) {
        return unit.isSetMILLIS() ? 1000 : unit.isSetMICROS() ? 1_000_000 : NANOS_PER_SECOND;
    }

    private static ColumnDecoder timestamp(boolean instant, long perSecond) {
        long nanosEach = NANOS_PER_SECOND / perSecond;
        return new ColumnDecoder(instant ? ColumnType.INSTANT : ColumnType.TIMESTAMP, (from, into) -> {
            long value = from.readLong();
            long second = Math.floorDiv(value, perSecond);
            ((TimestampVector) into).addTimestamp(second, (int) ((value - second * perSecond) * nanosEach));
        });
    }

    private static ColumnDecoder time(boolean wide, long perSecond) {
        return new ColumnDecoder(ColumnType.TIME, (from, into) -> {
            long value = wide ? from.readLong() : from.readInteger();
            if (value < 0 || value >= SECONDS_PER_DAY * perSecond) {
                throw new BadValueException("is not a time of day");
            }
            ((LongVector) into).addLong(value * (NANOS_PER_SECOND / perSecond));
        });
    }

    private static void addJulian(ValuesReader from, Vector into) {
        ByteBuffer bytes = from.readBytes().toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
        long nanos = bytes.getLong();
        long second = (bytes.getInt() - JULIAN_DAY_OF_1970) * SECONDS_PER_DAY + Math.floorDiv(nanos, NANOS_PER_SECOND);
        ((TimestampVector) into).addTimestamp(second, (int) Math.floorMod(nanos, NANOS_PER_SECOND));
    }

    private static ColumnDecoder binary(LogicalType logical, @Nullable ConvertedType converted) {
        if (logical.isSetUUID()) {
            return new ColumnDecoder(ColumnType.STRING, (from, into) -> {
                ByteBuffer bytes = from.readBytes().toByteBuffer();
                into.add(new UUID(bytes.getLong(), bytes.getLong()).toString());
            });
        }
        boolean text = logical.isSetSTRING()
                || logical.isSetENUM()
                || converted == ConvertedType.UTF8
                || converted == ConvertedType.ENUM;
        boolean json = logical.isSetJSON() || converted == ConvertedType.JSON;
        return new ColumnDecoder(json ? ColumnType.JSON : text ? ColumnType.STRING : ColumnType.BYTES, (from, into) -> {
            from.readBytes().writeTo(((BytesVector) into).nextValue());
            ((BytesVector) into).endValue();
        });
    }
}
