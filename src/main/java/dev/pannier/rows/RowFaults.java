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
        faults.computeIfAbsent(row, bad -> batch.badRow(row, column, ValuePrinter.text(values, row), reason));
    }

    /** Rejects the bad rows and returns {@code result}, which has the batch's rows, without them. */
    public Batch removeFrom(Batch result, Rejects rejects) {
        if (faults.isEmpty()) {
            return result;
        }
        faults.values().forEach(rejects::reject);
        return result.filter(row -> !faults.containsKey(row));
    }
}
