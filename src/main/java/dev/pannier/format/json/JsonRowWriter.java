package dev.pannier.format.json;

import dev.pannier.rows.Batch;
import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.DoubleVector;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Vector;
import dev.pannier.rows.text.JsonText;
import dev.pannier.rows.text.ValuePrinter;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Writes a row as one JSON object on one line. Numbers keep every digit, and what JSON has no type for is a string in its
 * usual spelling. Thread-safe.
 */
public final class JsonRowWriter {
    private static final byte[] NULL = {'n', 'u', 'l', 'l'};

    private final byte[][] keys;
    private final ValuePrinter[] printers;

    public JsonRowWriter(Schema schema) {
        keys = new byte[schema.size()][];
        printers = new ValuePrinter[schema.size()];
        for (int i = 0; i < schema.size(); i++) {
            byte[] name = schema.column(i).name().getBytes(StandardCharsets.UTF_8);
            ByteBuilder key = new ByteBuilder(name.length + 4);
            key.write(i == 0 ? '{' : ',');
            JsonText.writeString(name, 0, name.length, key);
            key.write(':');
            keys[i] = key.toByteArray();
            printers[i] = printer(schema.column(i));
        }
    }

    public void write(Batch batch, int row, ByteBuilder out) {
        for (int i = 0; i < keys.length; i++) {
            out.write(keys[i]);
            Vector values = batch.column(i);
            if (values.isNull(row)) {
                out.write(NULL);
            } else {
                printers[i].print(values, row, out);
            }
        }
        out.write('}');
    }

    /** Prints this column's values as JSON values, dates and times by the pattern and zone of its spelling. */
    public static ValuePrinter printer(Column column) {
        ValuePrinter usual = ValuePrinter.of(column.type());
        return switch (column.type().kind()) {
            case BOOLEAN, LONG, DECIMAL -> usual;
            case DOUBLE -> {
                ValuePrinter notANumber = quoted(usual);
                yield (values, row, out) -> (Double.isFinite(((DoubleVector) values).getDouble(row))
                                ? usual
                                : notANumber)
                        .print(values, row, out);
            }
            case STRING ->
                (values, row, out) -> {
                    BytesVector text = (BytesVector) values;
                    JsonText.writeString(text.array(), text.start(row), text.end(row), out);
                };
            case JSON -> JsonRowWriter::printOnOneLine;
            case BYTES, DATE, TIME, TIMESTAMP, INSTANT -> {
                ValuePrinter spelled = ValuePrinter.of(column.type(), column.spelling());
                String pattern = column.spelling().pattern();
                yield pattern == null
                        ? quoted(spelled)
                        : pattern.startsWith("epoch") && column.type().kind() != ColumnType.Kind.BYTES
                                ? spelled
                                : escaped(spelled);
            }
        };
    }

    private static ValuePrinter quoted(ValuePrinter printer) {
        return (values, row, out) -> {
            out.write('"');
            printer.print(values, row, out);
            out.write('"');
        };
    }

    private static ValuePrinter escaped(ValuePrinter printer) {
        return (values, row, out) -> {
            int from = out.length();
            printer.print(values, row, out);
            byte[] text = Arrays.copyOfRange(out.array(), from, out.length());
            out.setLength(from);
            JsonText.writeString(text, 0, text.length, out);
        };
    }

    /** In JSON text a line break can only be white space. */
    private static void printOnOneLine(Vector values, int row, ByteBuilder out) {
        BytesVector json = (BytesVector) values;
        byte[] text = json.array();
        for (int at = json.start(row); at < json.end(row); at++) {
            out.write(text[at] == '\n' || text[at] == '\r' ? ' ' : text[at]);
        }
    }
}
