package dev.pannier.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pannier.format.FileFormat;
import dev.pannier.format.LineEnd;
import dev.pannier.format.TextEncoder;
import dev.pannier.format.csv.CsvStyle.Quoting;
import dev.pannier.rows.BadValueException;
import dev.pannier.rows.Batch;
import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType.Kind;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.RowFaults;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.Vector;
import dev.pannier.rows.text.ValuePrinter;
import java.nio.charset.Charset;
import java.util.Arrays;

/** Writes rows as CSV. Each value is printed in place, and written again only if it turns out to need quotes. */
public final class CsvEncoder implements TextEncoder {
    private static final String FORMULA_STARTS = "=+-@\t\r";

    private final Schema schema;
    private final CsvStyle style;
    private final boolean byteOrderMark;
    private final byte[] delimiter;
    private final byte[] lineEnd;
    private final byte[] nullString;
    private final boolean[] special = new boolean[256];
    private final ValuePrinter[] printers;

    /** For each column, whether a value could need more than printing, and whether it is text. */
    private final boolean[] inspected;

    private final boolean[] text;

    public CsvEncoder(Schema schema, FileFormat format, CsvStyle style, LineEnd lineEnd, Charset charset) {
        this.schema = schema;
        this.style = style;
        this.lineEnd = lineEnd.text().getBytes(UTF_8);
        byteOrderMark = style.excel() && charset.name().startsWith("UTF-");
        CsvSyntax syntax = style.syntax();
        String separator = syntax.delimiter() != null ? syntax.delimiter() : format == FileFormat.TSV ? "\t" : ",";
        delimiter = separator.getBytes(UTF_8);
        nullString = style.nullString().getBytes(UTF_8);
        if (style.nullString().contains(separator) || style.nullString().lines().count() > 1) {
            throw new ConfigurationException("nullString must not hold the delimiter or a line break");
        }
        special['\r'] = true;
        special['\n'] = true;
        special[delimiter[0] & 0xff] = true;
        int guarded = style.quoting() == Quoting.NONE ? syntax.escape() : syntax.quote();
        if (guarded != CsvSyntax.NONE) {
            special[guarded] = true;
        }
        boolean usual = ",;\t|".contains(separator)
                && syntax.quote() == '"'
                && style.quoting() == Quoting.MINIMAL
                && (nullString.length == 0 || style.nullString().equals("NULL"));
        printers = new ValuePrinter[schema.size()];
        inspected = new boolean[schema.size()];
        text = new boolean[schema.size()];
        for (int i = 0; i < schema.size(); i++) {
            Column column = schema.column(i);
            Kind kind = column.type().kind();
            printers[i] = ValuePrinter.of(column.type(), column.spelling());
            text[i] = kind == Kind.STRING || kind == Kind.JSON || kind == Kind.BYTES;
            inspected[i] = !usual
                    || text[i]
                    || column.spelling().pattern() != null
                    || column.spelling().decimalMark() == Spelling.DecimalMark.COMMA;
        }
    }

    @Override
    public String header() {
        ByteBuilder out = new ByteBuilder(256);
        for (int i = 0; i < schema.size() && style.header(); i++) {
            int from = out.length();
            out.writeUtf8(schema.column(i).name());
            try {
                protect(out, from, true);
            } catch (BadValueException e) {
                throw new ConfigurationException(
                        "the name \"" + schema.column(i).name() + "\" " + e.reason(), e);
            }
            out.write(i + 1 < schema.size() ? delimiter : lineEnd);
        }
        return (byteOrderMark ? "\uFEFF" : "") + out;
    }

    @Override
    public void encode(Batch batch, ByteBuilder out, RowFaults faults) {
        Vector[] columns = batch.columns().toArray(new Vector[0]);
        int blankLength = (columns.length - 1) * delimiter.length + lineEnd.length;
        boolean blankIsText = nullString.length > 0 && style.quoting() == Quoting.MINIMAL;
        for (int row = 0; row < batch.size(); row++) {
            int from = out.length();
            encodeRow(columns, row, out, faults);
            if (blankIsText && out.length() - from == blankLength) {
                quoteFirstValue(out, from);
            }
        }
    }

    /** Keeps a row of nothing but empty strings from passing for a blank one. */
    private void quoteFirstValue(ByteBuilder out, int from) {
        byte[] row = Arrays.copyOfRange(out.array(), from, out.length());
        out.setLength(from);
        writeQuoted(new byte[0], out);
        out.write(row);
    }

    private void encodeRow(Vector[] columns, int row, ByteBuilder out, RowFaults faults) {
        for (int i = 0; i < columns.length; i++) {
            Vector values = columns[i];
            if (values.isNull(row)) {
                out.write(nullString);
            } else {
                int from = out.length();
                printers[i].print(values, row, out);
                try {
                    if (inspected[i]) {
                        protect(out, from, text[i]);
                    }
                } catch (BadValueException e) {
                    faults.add(row, schema.column(i).name(), values, e.reason());
                }
            }
            byte[] after = i + 1 < columns.length ? delimiter : lineEnd;
            if (after.length == 1) {
                out.write(after[0]);
            } else {
                out.write(after);
            }
        }
    }

    /** Makes the value that was just printed from {@code from} on read back as itself. */
    private void protect(ByteBuilder out, int from, boolean isText) {
        if (isText && style.excel()) {
            defuseFormula(out, from);
        }
        if (style.quoting() == Quoting.RAW) {
            return;
        }
        byte[] bytes = out.array();
        int to = out.length();
        int at = from;
        while (at < to && !special[bytes[at] & 0xff]) {
            at++;
        }
        if (at < to
                || style.quoting() == Quoting.ALL
                || (to - from == nullString.length && Arrays.equals(bytes, from, to, nullString, 0, to - from))) {
            byte[] value = Arrays.copyOfRange(bytes, from, to);
            out.setLength(from);
            if (style.quoting() == Quoting.NONE) {
                writeEscaped(value, out);
            } else {
                writeQuoted(value, out);
            }
        }
    }

    /** A leading apostrophe makes a spreadsheet take text as text. A signed number is harmless and stays a number. */
    private static void defuseFormula(ByteBuilder out, int from) {
        int first = from;
        while (first < out.length() && out.array()[first] == ' ') {
            first++;
        }
        if (first < out.length() && FORMULA_STARTS.indexOf(out.array()[first]) >= 0) {
            String value = new String(out.array(), from, out.length() - from, UTF_8);
            if (!value.matches("-\\d+([.,]\\d+)?")) {
                out.setLength(from);
                out.writeUtf8("'" + value);
            }
        }
    }

    private void writeQuoted(byte[] value, ByteBuilder out) {
        int quote = style.syntax().quote();
        int escape = style.syntax().escape();
        out.write(quote);
        int at = 0;
        while (at < value.length) {
            byte next = value[at];
            if (next == quote) {
                out.write(escape == CsvSyntax.NONE ? quote : escape);
            } else if (next == escape
                    && escape != CsvSyntax.NONE
                    && (at + 1 == value.length || value[at + 1] == quote || value[at + 1] == escape)) {
                out.write(escape);
            }
            at = copy(value, at, out);
        }
        out.write(quote);
    }

    private void writeEscaped(byte[] value, ByteBuilder out) {
        int escape = style.syntax().escape();
        int at = 0;
        while (at < value.length) {
            if (endsField(value, at)) {
                if (escape == CsvSyntax.NONE) {
                    throw new BadValueException(
                            "holds the delimiter or a line break, so it cannot be written unquoted; set escape or quoting");
                }
                out.write(escape);
            } else if (value[at] == escape
                    && escape != CsvSyntax.NONE
                    && (at + 1 == value.length || value[at + 1] == escape || endsField(value, at + 1))) {
                out.write(escape);
            }
            at = copy(value, at, out);
        }
    }

    private boolean endsField(byte[] value, int at) {
        int to = Math.min(value.length, at + delimiter.length);
        return value[at] == '\r' || value[at] == '\n' || Arrays.equals(value, at, to, delimiter, 0, delimiter.length);
    }

    /** Copies one byte or one line break, and returns where the next starts. */
    private int copy(byte[] value, int at, ByteBuilder out) {
        if (value[at] != '\r' && value[at] != '\n') {
            out.write(value[at]);
            return at + 1;
        }
        int length = value[at] == '\r' && at + 1 < value.length && value[at + 1] == '\n' ? 2 : 1;
        LineEnd replacement = style.syntax().lineEndInField();
        if (replacement == null) {
            out.write(value, at, length);
        } else {
            out.writeUtf8(replacement.text());
        }
        return at + length;
    }
}
