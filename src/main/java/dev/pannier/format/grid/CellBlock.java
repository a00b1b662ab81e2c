package dev.pannier.format.grid;

import dev.pannier.rows.Batch;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.LongVector;
import dev.pannier.rows.Origin;
import dev.pannier.rows.Vector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** One batch's worth of a file's cells, with enough about their spelling to give back a bad row's text. */
final class CellBlock {
    final BytesVector[] cells;
    final LongVector lines;
    final int capacity;

    /** These two are indexed by {@link #position}. */
    final BitSet quoted = new BitSet();

    final BitSet spelledNull = new BitSet();
    final BitSet dropped = new BitSet();

    private final Grid.Notation notation;
    private final String nullString;

    CellBlock(int width, @Nullable CellBlock previous, Grid.Notation notation, @Nullable String nullString) {
        this.notation = notation;
        this.nullString = nullString == null ? "" : nullString;
        capacity = Batch.targetRows(width);
        int expectedRows = previous == null ? 64 : previous.lines.size();
        lines = new LongVector(ColumnType.LONG, expectedRows);
        cells = new BytesVector[width];
        for (int cell = 0; cell < width; cell++) {
            int bytes = previous == null ? 0 : Math.min(previous.cells[cell].totalBytes(), Batch.TARGET_BYTES);
            cells[cell] = new BytesVector(ColumnType.UNTYPED, expectedRows, bytes + bytes / 8);
        }
    }

    int position(int row, int cell) {
        return row * cells.length + cell;
    }

    /** The first {@code count} cells of a row as the file had them. */
    String rawText(int row, int count) {
        StringJoiner text = new StringJoiner(notation.delimiter());
        for (int cell = 0; cell < count; cell++) {
            String value = spelledNull.get(position(row, cell)) ? nullString : cells[cell].getString(row);
            text.add(spell(value, quoted.get(position(row, cell))));
        }
        return text.toString();
    }

    String spell(String value, boolean inQuotes) {
        String quote = notation.quote();
        return inQuotes ? quote + value.replace(quote, quote + quote) + quote : value;
    }

    /** The rows that were not dropped, with these cells as their columns. */
    Batch toBatch(String file, int[] cellOfColumn) {
        List<Vector> columns = new ArrayList<>();
        for (int cell : cellOfColumn) {
            columns.add(cell == Layout.ABSENT ? nulls() : cells[cell]);
        }
        Batch batch = new Batch(
                columns, Origin.of(file, notation.unit(), lines).withRawText(row -> rawText(row, cells.length)));
        return dropped.isEmpty() ? batch : batch.filter(row -> !dropped.get(row));
    }

    private Vector nulls() {
        Vector nulls = Vector.of(ColumnType.UNTYPED, lines.size());
        while (nulls.size() < lines.size()) {
            nulls.addNull();
        }
        return nulls;
    }
}
