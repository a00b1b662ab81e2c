package dev.pannier.table.source;

import dev.pannier.rows.Batch;
import dev.pannier.rows.Vector;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the cursor's values in the furthest row of a read, in the form that {@code startAfter} takes. */
final class Bookmark {
    private final List<Cursor> cursor;
    private final @Nullable Object high;
    private List<Object> furthest = List.of();

    /** {@code high} is the furthest value of the cursor's first column. */
    Bookmark(List<Cursor> cursor, @Nullable Object high) {
        this.cursor = cursor;
        this.high = high;
        if (high != null && cursor.size() == 1) {
            furthest = List.of(high);
        }
    }

    /** Looks at a batch on its way elsewhere. Thread-safe. */
    Batch see(Batch batch) {
        if (high != null && cursor.size() > 1) {
            List<Vector> columns =
                    cursor.stream().map(column -> column.values(batch)).toList();
            IntStream.range(0, batch.size())
                    .filter(row -> high.equals(columns.getFirst().get(row))
                            && columns.stream().noneMatch(values -> values.isNull(row)))
                    .forEach(row -> offer(
                            columns.stream().map(values -> values.get(row)).toList()));
        }
        return batch;
    }

    private synchronized void offer(List<Object> values) {
        if (furthest.isEmpty() || Arrays.compare(values.toArray(), furthest.toArray(), Cursor::compare) > 0) {
            furthest = values;
        }
    }

    /** In the order of these column indexes, or empty if no row was that far. */
    synchronized List<String> values(List<Integer> listed) {
        return IntStream.range(0, furthest.size())
                .boxed()
                .sorted(Comparator.comparingInt(
                        i -> listed.indexOf(cursor.get(i).index())))
                .map(i -> cursor.get(i).print(furthest.get(i)))
                .toList();
    }
}
