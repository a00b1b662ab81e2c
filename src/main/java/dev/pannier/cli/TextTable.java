package dev.pannier.cli;

import dev.pannier.rows.Batch;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Vector;
import dev.pannier.rows.text.ValuePrinter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jline.utils.WCWidth;

/** Rows laid out for a terminal, in columns that line up whatever the width of their characters. */
final class TextTable {
    private static final int WIDEST_CELL = 60;

    private TextTable() {}

    /** Names, types, a rule, and then the rows. Numbers are set to the right. */
    static String of(Schema schema, List<Batch> batches) {
        List<List<String>> columns = IntStream.range(0, schema.size())
                .mapToObj(index -> column(schema.column(index), batches.stream().map(batch -> batch.column(index))))
                .toList();
        StringBuilder table = new StringBuilder();
        for (int line = 0; !columns.isEmpty() && line < columns.getFirst().size(); line++) {
            StringJoiner cells = new StringJoiner(line == 2 ? "-+-" : " | ");
            for (List<String> column : columns) {
                cells.add(column.get(line));
            }
            table.append(cells.toString().stripTrailing()).append('\n');
        }
        return table.toString();
    }

    private static List<String> column(Column column, Stream<Vector> vectors) {
        List<String> cells = new ArrayList<>(List.of(
                shown(column.name()),
                column.type().untyped() ? "untyped" : column.type().toString(),
                ""));
        vectors.forEach(values -> IntStream.range(0, values.size()).forEach(row -> cells.add(cell(values, row))));
        int width = cells.stream().mapToInt(TextTable::width).max().orElse(0);
        boolean numeric = Set.of(ColumnType.Kind.LONG, ColumnType.Kind.DOUBLE, ColumnType.Kind.DECIMAL)
                .contains(column.type().kind());
        cells.set(2, "-".repeat(width));
        cells.replaceAll(
                cell -> numeric ? " ".repeat(width - width(cell)) + cell : cell + " ".repeat(width - width(cell)));
        return cells;
    }

    /** Text that could pass for NULL, or whose spaces would not show, is quoted. */
    private static String cell(Vector values, int row) {
        String text = ValuePrinter.text(values, row);
        if (text == null) {
            return "NULL";
        }
        boolean unclear = text.isEmpty() || text.equals("NULL") || !text.equals(text.strip());
        return shown(unclear ? '"' + text + '"' : text);
    }

    /** Shortened, and with anything that a terminal would act on spelled out. */
    private static String shown(String text) {
        StringBuilder shown = new StringBuilder();
        int width = 0;
        for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
            if (width >= WIDEST_CELL) {
                return shown + "...";
            }
            String next = spelled(text.codePointAt(at));
            shown.append(next);
            width += width(next);
        }
        return shown.toString();
    }

    private static String spelled(int point) {
        return switch (point) {
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default ->
                Character.isISOControl(point) || Character.getType(point) == Character.FORMAT
                        ? String.format("\\u%04x", point)
                        : Character.toString(point);
        };
    }

    private static int width(String text) {
        return text.codePoints().map(WCWidth::wcwidth).sum();
    }
}
