package dev.pannier.table.source;

import dev.pannier.rows.Batch;
import dev.pannier.rows.BatchWriter;
import dev.pannier.rows.Vector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the cursor's values in one read come to. It is given the batches in order. */
final class Scan implements BatchWriter<Batch> {
    static final int MOST_SPANS = 8;

    /** So many ids in a row, each there once, show that the cursor is a dense id. */
    private static final int SHORTEST_SPAN = 1000;

    private static final int MANY_TIES = 10_000;

    private final Cursor cursor;
    private final @Nullable Object latestPossible;
    private final boolean mayBeDense;
    private final boolean lastIsHighest;
    private final List<Span> spans = new ArrayList<>();
    private @Nullable Object high;
    private @Nullable Object previous;
    private long spanStart;
    private long rows;
    private long nulls;
    private long ties;
    private boolean tied;

    /**
     * @param mayBeDense true if the rows come in order, and nothing says that two may share a value
     * @param lastIsHighest true if only the database can order the values, and has done so
     */
    Scan(Cursor cursor, Optional<Object> latestPossible, boolean mayBeDense, boolean lastIsHighest) {
        this.cursor = cursor;
        this.latestPossible = latestPossible.orElse(null);
        this.mayBeDense = mayBeDense;
        this.lastIsHighest = lastIsHighest;
    }

    @Override
    public Batch prepare(Batch batch) {
        return batch;
    }

    @Override
    public void write(Batch batch) {
        Vector values = cursor.values(batch);
        rows += batch.size();
        for (int row = 0; row < batch.size(); row++) {
            Object value = values.get(row);
            if (value == null) {
                tied |= ++nulls > MANY_TIES;
                continue;
            }
            ties = previous != null && Cursor.compare(value, previous) == 0 ? ties + 1 : 0;
            tied |= ties > MANY_TIES;
            if (mayBeDense && value instanceof Long id && !(previous instanceof Long before && id - 1 == before)) {
                endSpan().ifPresent(this::keep);
                spanStart = id + 1;
            }
            if ((latestPossible == null || Cursor.compare(value, latestPossible) <= 0)
                    && (high == null || lastIsHighest || Cursor.compare(value, high) > 0)) {
                high = value;
            }
            previous = value;
        }
    }

    /** Its first and last ids are left out, since more rows may have those. */
    private Optional<Span> endSpan() {
        return mayBeDense && previous instanceof Long last && last - spanStart >= SHORTEST_SPAN
                ? Optional.of(new Span(spanStart, last - 1))
                : Optional.empty();
    }

    private void keep(Span span) {
        spans.add(span);
        spans.sort(Comparator.comparingLong(Span::size).reversed());
        if (spans.size() > MOST_SPANS) {
            spans.remove(MOST_SPANS);
        }
    }

    long rows() {
        return rows;
    }

    /** The highest value that does not lie in the future. */
    @Nullable
    Object high() {
        return high;
    }

    /** The longest stretches without a gap, longest first. */
    List<Span> fullSpans() {
        List<Span> all = new ArrayList<>(spans);
        endSpan().ifPresent(all::add);
        all.sort(Comparator.comparingLong(Span::size).reversed());
        return all;
    }

    /** True if very many rows share one value, or have none. */
    boolean isTied() {
        return tied;
    }
}
