package dev.pannier.table.dialect;

import dev.pannier.rows.Batch;
import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.DecimalVector;
import dev.pannier.rows.DoubleVector;
import dev.pannier.rows.LongVector;
import dev.pannier.rows.TimestampVector;
import dev.pannier.rows.Vector;
import dev.pannier.rows.text.ValuePrinter;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rows of PostgreSQL's binary COPY, which spares the server from parsing. */
final class PostgresBinaryEncoder implements RowEncoder {
    static final byte[] HEADER = "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0".getBytes(StandardCharsets.ISO_8859_1);
    static final byte[] TRAILER = {-1, -1};

    private static final int DAYS_TO_2000 = 10_957;
    private static final long SECONDS_TO_2000 = DAYS_TO_2000 * 86_400L;
    private static final int NEGATIVE = 0x4000;
    private static final int GROUP = 4;

    private final Field[] fields;
    private final boolean numbered;

    /** Writes a value's length and bytes; {@code spare} is free for its use. */
    @FunctionalInterface
    private interface Field {
        void write(Vector values, int row, ByteBuilder out, ByteBuilder spare);
    }

    private PostgresBinaryEncoder(Field[] fields, boolean numbered) {
        this.fields = fields;
        this.numbered = numbered;
    }

    /** Empty if a column's type, such as an array or an interval, has to be parsed by the server. */
    static Optional<RowEncoder> of(List<TableColumn> columns, boolean numbered) {
        Field[] fields = columns.stream()
                .map(PostgresBinaryEncoder::field)
                .filter(Objects::nonNull)
                .toArray(Field[]::new);
        return fields.length < columns.size()
                ? Optional.empty()
                : Optional.of(new PostgresBinaryEncoder(fields, numbered));
    }

    private static @Nullable Field field(TableColumn column) {
        return switch (column.typeName()) {
            case "bool" ->
                (values, row, out, _) -> {
                    out.writeInt(1);
                    out.write((int) ((LongVector) values).getLong(row));
                };
            case "int2" ->
                (values, row, out, _) -> {
                    out.writeInt(Short.BYTES);
                    writeShort((int) ((LongVector) values).getLong(row), out);
                };
            case "int4" -> (values, row, out, _) -> four((int) ((LongVector) values).getLong(row), out);
            case "int8" -> (values, row, out, _) -> eight(((LongVector) values).getLong(row), out);
            case "float4" ->
                (values, row, out, _) ->
                        four(Float.floatToIntBits((float) ((DoubleVector) values).getDouble(row)), out);
            case "float8" ->
                (values, row, out, _) -> eight(Double.doubleToLongBits(((DoubleVector) values).getDouble(row)), out);
            case "numeric" -> numeric(ValuePrinter.of(column.type()));
            case "date" -> (values, row, out, _) -> four((int) ((LongVector) values).getLong(row) - DAYS_TO_2000, out);
            case "time" -> (values, row, out, _) -> eight(((LongVector) values).getLong(row) / 1000, out);
            case "timestamp", "timestamptz" ->
                (values, row, out, _) -> {
                    TimestampVector times = (TimestampVector) values;
                    eight((times.epochSecond(row) - SECONDS_TO_2000) * 1_000_000 + times.nano(row) / 1000, out);
                };
            case "text", "varchar", "bpchar", "json", "bytea", "enum" ->
                (values, row, out, _) -> {
                    BytesVector bytes = (BytesVector) values;
                    out.writeInt(bytes.end(row) - bytes.start(row));
                    out.write(bytes.array(), bytes.start(row), bytes.end(row) - bytes.start(row));
                };
            case "jsonb" ->
                (values, row, out, _) -> {
                    BytesVector json = (BytesVector) values;
                    out.writeInt(json.end(row) - json.start(row) + 1);
                    out.write(1);
                    out.write(json.array(), json.start(row), json.end(row) - json.start(row));
                };
            case "uuid" -> (values, row, out, _) -> uuid((BytesVector) values, row, out);
            default -> null;
        };
    }

    private static void uuid(BytesVector text, int row, ByteBuilder out) {
        out.writeInt(16);
        int pair = 1;
        for (int at = text.start(row); at < text.end(row); at++) {
            if (HexFormat.isHexDigit(text.array()[at])) {
                pair = pair << 4 | HexFormat.fromHexDigit(text.array()[at]);
                if (pair > 0xFF) {
                    out.write(pair);
                    pair = 1;
                }
            }
        }
    }

    /** Groups of four digits on either side of the point. The server strips the groups that are zero. */
    private static Field numeric(ValuePrinter printer) {
        return (values, row, out, text) -> {
            text.setLength(0);
            printer.print(values, row, text);
            byte[] digits = text.array();
            int first = digits[0] == '-' ? 1 : 0;
            int scale = ((DecimalVector) values).scale(row);
            int point = scale == 0 ? text.length() : text.length() - scale - 1;
            int wholeGroups = (point - first + GROUP - 1) / GROUP;
            int groups = wholeGroups + (scale + GROUP - 1) / GROUP;
            out.writeInt(Short.BYTES * (4 + groups));
            writeShort(groups, out);
            writeShort(wholeGroups - 1, out);
            writeShort(first == 1 ? NEGATIVE : 0, out);
            writeShort(scale, out);
            for (int group = 0; group < groups; group++) {
                int from = point + (group - wholeGroups) * GROUP + (group < wholeGroups ? 0 : 1);
                int value = 0;
                for (int at = from; at < from + GROUP; at++) {
                    value = value * 10 + (at < first || at >= text.length() ? 0 : digits[at] - '0');
                }
                writeShort(value, out);
            }
        };
    }

    private static void writeShort(int value, ByteBuilder out) {
        out.write(value >> 8);
        out.write(value);
    }

    private static void four(int value, ByteBuilder out) {
        out.writeInt(Integer.BYTES);
        out.writeInt(value);
    }

    private static void eight(long value, ByteBuilder out) {
        out.writeInt(Long.BYTES);
        out.writeLong(value);
    }

    @Override
    public Encoded encode(Batch batch) {
        ByteBuilder out = RowEncoder.bufferFor(batch);
        ByteBuilder spare = new ByteBuilder(64);
        Vector[] columns = batch.columns().toArray(Vector[]::new);
        int[] numberAt = new int[numbered ? batch.size() : 0];
        for (int row = 0; row < batch.size(); row++) {
            writeShort(columns.length + (numbered ? 1 : 0), out);
            if (numbered) {
                eight(0, out);
                numberAt[row] = out.length() - Long.BYTES;
            }
            for (int column = 0; column < columns.length; column++) {
                if (columns[column].isNull(row)) {
                    out.writeInt(-1);
                } else {
                    fields[column].write(columns[column], row, out, spare);
                }
            }
        }
        return new Encoded(out, numberAt);
    }

    @Override
    public void number(Encoded batch, long firstRow) {
        ByteBuffer bytes = ByteBuffer.wrap(batch.bytes().array());
        for (int row = 0; row < batch.numberAt().length; row++) {
            bytes.putLong(batch.numberAt()[row], firstRow + row);
        }
    }
}
