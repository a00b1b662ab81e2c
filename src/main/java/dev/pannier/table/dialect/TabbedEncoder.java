package dev.pannier.table.dialect;

import dev.pannier.rows.Batch;
import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Vector;
import dev.pannier.rows.text.ValuePrinter;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;

/** The text that PostgreSQL's COPY and MySQL's LOAD DATA share: tabs, line feeds, backslash escapes and {@code \N}. */
final class TabbedEncoder implements RowEncoder {
    private static final byte[] NULL = {'\\', 'N'};
    private static final byte[] NO_NUMBER = "000000000000\t".getBytes(StandardCharsets.US_ASCII);

    private final ValuePrinter[] printers;
    private final boolean numbered;

    /** Bytes are written as {@code hexPrefix} and hex digits, and instants in UTC followed by {@code utcSuffix}. */
    TabbedEncoder(List<TableColumn> columns, boolean numbered, String hexPrefix, String utcSuffix) {
        this.numbered = numbered;
        printers = columns.stream()
                .map(column -> printer(column.type(), hexPrefix, utcSuffix.getBytes(StandardCharsets.US_ASCII)))
                .toArray(ValuePrinter[]::new);
    }

    private static ValuePrinter printer(ColumnType type, String hexPrefix, byte[] utcSuffix) {
        return switch (type.kind()) {
            case BOOLEAN -> ValuePrinter.of(ColumnType.LONG);
            case STRING, JSON -> TabbedEncoder::escape;
            case BYTES ->
                (values, row, out) -> {
                    BytesVector bytes = (BytesVector) values;
                    out.writeUtf8(
                            hexPrefix + HexFormat.of().formatHex(bytes.array(), bytes.start(row), bytes.end(row)));
                };
            case INSTANT -> {
                ValuePrinter inUtc = ValuePrinter.of(ColumnType.TIMESTAMP);
                yield (values, row, out) -> {
                    inUtc.print(values, row, out);
                    out.write(utcSuffix);
                };
            }
            default -> ValuePrinter.of(type);
        };
    }

    private static void escape(Vector values, int row, ByteBuilder out) {
        BytesVector text = (BytesVector) values;
        byte[] from = text.array();
        byte[] to = out.reserve(2 * (text.end(row) - text.start(row)));
        int length = out.length();
        for (int at = text.start(row), end = text.end(row); at < end; at++) {
            byte next = from[at];
            if (next == '\\' || next == '\t' || next == '\n' || next == '\r') {
                to[length++] = '\\';
                next = (byte) (next == '\t' ? 't' : next == '\n' ? 'n' : next == '\r' ? 'r' : next);
            }
            to[length++] = next;
        }
        out.setLength(length);
    }

    @Override
    public Encoded encode(Batch batch) {
        ByteBuilder out = RowEncoder.bufferFor(batch);
        Vector[] columns = batch.columns().toArray(Vector[]::new);
        int[] numberAt = new int[numbered ? batch.size() : 0];
        for (int row = 0; row < batch.size(); row++) {
            if (numbered) {
                numberAt[row] = out.length();
                out.write(NO_NUMBER);
            }
            for (int column = 0; column < columns.length; column++) {
                if (columns[column].isNull(row)) {
                    out.write(NULL);
                } else {
                    printers[column].print(columns[column], row, out);
                }
                out.write(column == columns.length - 1 ? '\n' : '\t');
            }
        }
        return new Encoded(out, numberAt);
    }

    @Override
    public void number(Encoded batch, long firstRow) {
        byte[] bytes = batch.bytes().array();
        for (int row = 0; row < batch.numberAt().length; row++) {
            int at = batch.numberAt()[row] + NO_NUMBER.length - 2;
            for (long rest = firstRow + row; rest > 0; rest /= 10) {
                bytes[at--] = (byte) ('0' + rest % 10);
            }
        }
    }
}
