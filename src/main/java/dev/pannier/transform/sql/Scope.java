package dev.pannier.transform.sql;

import dev.pannier.rows.Batch;
import dev.pannier.rows.RowFaults;
import dev.pannier.rows.Vector;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a batch that an expression is being worked out for. A guard such as CASE narrows it, so that a value is
 * bad only if SQL would have looked at it.
 */
final class Scope {
    private final Batch batch;
    private final RowFaults faults;
    private final boolean @Nullable [] skipped;

    Scope(Batch batch) {
        this(batch, new RowFaults(batch), null);
    }

    private Scope(Batch batch, RowFaults faults, boolean @Nullable [] skipped) {
        this.batch = batch;
        this.faults = faults;
        this.skipped = skipped;
    }

    Batch batch() {
        return batch;
    }

    int size() {
        return batch.size();
    }

    RowFaults faults() {
        return faults;
    }

    boolean skips(int row) {
        return skipped != null && skipped[row];
    }

    /** Those of these rows that pass. */
    Scope where(IntPredicate wanted) {
        boolean[] skip = new boolean[size()];
        boolean any = false;
        for (int row = 0; row < skip.length; row++) {
            skip[row] = skips(row) || !wanted.test(row);
            any |= skip[row];
        }
        return any ? new Scope(batch, faults, skip) : this;
    }

    /** The same rows, with faults that nobody will hear of. */
    Scope forgiving() {
        return new Scope(batch, new RowFaults(batch), skipped);
    }

    /** The values with NULL for every skipped row. */
    Vector mask(Vector values) {
        if (skipped == null) {
            return values;
        }
        Vector masked = Vector.of(values.type(), size());
        for (int row = 0; row < size(); row++) {
            if (skipped[row]) {
                masked.addNull();
            } else {
                masked.addFrom(values, row);
            }
        }
        return masked;
    }
}
