package dev.pannier.table;

import dev.pannier.rows.Batch;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.LongVector;
import dev.pannier.table.dialect.TableColumn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Watches a key column of whole numbers go by, in bounded memory. If none comes twice, the database is spared a search
 * for repeated keys.
 */
final class DistinctKeys {
    private static final int PAGE_BITS = 16;
    /** 8 MB, which covers 67 million ids that are close together. */
    private static final int MOST_PAGES = 1024;

    private final @Nullable TableColumn column;
    private final int index;
    private final boolean isWholeKey;
    private final Map<Long, long[]> pages = new HashMap<>();
    private long pageNumber = Long.MIN_VALUE;
    private long[] page = new long[0];
    private long greatest = Long.MIN_VALUE;
    private boolean ascending = true;
    private boolean repeated;
    private boolean overflowed;

    DistinctKeys(List<TableColumn> columns, List<TableColumn> keys) {
        column = keys.stream().filter(DistinctKeys::isCounting).findFirst().orElse(null);
        index = column == null ? -1 : columns.indexOf(column);
        isWholeKey = keys.size() == 1;
    }

    /** True if every database takes two values of the column for equal only when they are the same number. */
    static boolean isCounting(TableColumn column) {
        return column.type().kind() == ColumnType.Kind.LONG || column.type().kind() == ColumnType.Kind.DATE;
    }

    void add(Batch batch) {
        if (column == null) {
            return;
        }
        LongVector values = (LongVector) batch.column(index);
        for (int row = 0; row < values.size() && !repeated; row++) {
            if (!values.isNull(row)) {
                long value = values.getLong(row);
                ascending &= value > greatest;
                greatest = value;
                if (!overflowed) {
                    mark(value);
                }
            }
        }
    }

    private void mark(long value) {
        if (value >> PAGE_BITS != pageNumber) {
            pageNumber = value >> PAGE_BITS;
            page = pages.computeIfAbsent(pageNumber, _ -> new long[(1 << PAGE_BITS) / Long.SIZE]);
            if (pages.size() > MOST_PAGES) {
                overflowed = true;
                pages.clear();
            }
        }
        int word = (int) (value & ((1 << PAGE_BITS) - 1)) / Long.SIZE;
        repeated = (page[word] & 1L << value) != 0;
        page[word] |= 1L << value;
    }

    /** True if no two rows can have agreed on all of these columns. */
    boolean proves(List<TableColumn> keys) {
        return column != null && keys.contains(column) && !repeated && (ascending || !overflowed);
    }

    /** True if the rows came in the order of this key. */
    boolean ascend(List<TableColumn> keys) {
        return column != null && keys.equals(List.of(column)) && ascending && !repeated;
    }

    /** True if a whole key surely came twice. */
    boolean sawRepeat() {
        return repeated && isWholeKey;
    }
}
