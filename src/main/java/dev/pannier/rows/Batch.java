package dev.pannier.rows;

import dev.pannier.rows.text.ValuePrinter;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A few thousand rows, column by column. Never changed once made, and possibly empty. */
public final class Batch {
    /** A source ends a batch at this many rows, or at {@link #TARGET_BYTES}, so that memory stays flat. */
    public static final int TARGET_ROWS = 4096;

    public static final int TARGET_BYTES = 512 * 1024;

    private static final int TARGET_CELLS = 128 * 1024;

    private final List<Vector> columns;
    /** The same, since some loops ask for a column for every cell. */
    private final Vector[] byIndex;

    private final Origin origin;

    public Batch(List<? extends Vector> columns, Origin origin) {
        this.columns = List.copyOf(columns);
        this.byIndex = columns.toArray(new Vector[0]);
        this.origin = origin;
        for (Vector column : columns) {
            if (column.size() != origin.size()) {
                throw new IllegalArgumentException(column.size() + " values for " + origin.size() + " rows");
            }
        }
    }

    /** Where a source ends a batch of this many columns, which for a wide one is sooner. */
    public static int targetRows(int columns) {
        return Math.clamp(TARGET_CELLS / Math.max(1, columns), 1, TARGET_ROWS);
    }

    public int size() {
        return origin.size();
    }

    public List<Vector> columns() {
        return columns;
    }

    public Vector column(int index) {
        return byIndex[index];
    }

    public Origin origin() {
        return origin;
    }

    /** The same rows with other columns. */
    public Batch withColumns(List<? extends Vector> newColumns) {
        return new Batch(newColumns, origin);
    }

    /** The first {@code count} of these rows, in that order. */
    public Batch select(int[] rows, int count) {
        return new Batch(
                columns.stream().map(column -> column.select(rows, count)).toList(), origin.select(rows, count));
    }

    /** The rows that pass, which is this very batch if all do. */
    public Batch filter(IntPredicate keep) {
        int[] rows = new int[size()];
        int count = 0;
        for (int row = 0; row < rows.length; row++) {
            if (keep.test(row)) {
                rows[count++] = row;
            }
        }
        return count == rows.length ? this : select(rows, count);
    }

    /** Describes one of these rows as bad; the arguments are those of {@link BadRow}. */
    public BadRow badRow(int row, @Nullable String column, @Nullable String value, String reason) {
        String rawText = origin.rawText(row)
                .orElseGet(() -> columns.stream()
                        .map(vector -> Objects.toString(ValuePrinter.text(vector, row), ""))
                        .collect(Collectors.joining(",")));
        return new BadRow(origin.place(row), column, value, reason, rawText);
    }

    Batch withDeletesAsColumn() {
        LongVector deleted = new LongVector(ColumnType.BOOLEAN, size());
        for (int row = 0; row < size(); row++) {
            deleted.addLong(origin.isDelete(row) ? 1 : 0);
        }
        List<Vector> wider = new ArrayList<>(columns);
        wider.add(deleted);
        return withColumns(wider);
    }

    void writeTo(ByteBuilder out) {
        out.writeInt(size());
        origin.writeTo(out);
        columns.forEach(column -> column.writeTo(out));
    }

    static Batch readFrom(ByteBuffer in, Schema schema) {
        int count = in.getInt();
        Origin origin = Origin.readFrom(in, count);
        List<Vector> columns = new ArrayList<>();
        for (Column column : schema.columns()) {
            columns.add(Vector.readFrom(in, column.type(), count));
        }
        return new Batch(columns, origin);
    }
}
