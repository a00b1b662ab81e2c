package dev.pannier.rows;

import dev.pannier.rows.text.ValuePrinter;
import java.util.Map;
import java.util.TreeMap;

/** Gathers a batch's bad rows as its columns are worked through, so that they are rejected once each and in order. */
public final class RowFaults {
    private final Batch batch;
    private final Map<Integer, BadRow> faults = new TreeMap<>();

    public RowFaults(Batch batch) {
        this.batch = batch;
    }

    /** Notes that this row of {@code values} is bad; the reason reads on from the value. A row's first fault is kept. */
    public void add(int row, String column, Vector values, String reason) {
        faults.computeIfAbsent(row, _ -> batch.badRow(row, column, ValuePrinter.text(values, row), reason));
    }

    public boolean has(int row) {
        return faults.containsKey(row);
    }

    /** Rejects the bad rows, which the caller then leaves out, and returns how many there are. */
    public int rejectAll(Rejects rejects) {
        faults.values().forEach(rejects::reject);
        return faults.size();
    }

    /** Rejects the bad rows and returns {@code result}, which has the batch's rows, without them. */
    public Batch removeFrom(Batch result, Rejects rejects) {
        return rejectAll(rejects) == 0 ? result : result.filter(row -> !has(row));
    }
}
