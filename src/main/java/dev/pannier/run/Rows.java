package dev.pannier.run;

import dev.pannier.rows.Batches;
import dev.pannier.rows.Row;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * The body of an exchange: a run's source and the steps that its rows will pass through. Nothing has been read yet. Each
 * sink reads from its own position, from the start of what it has not got, so a second read never resumes part-way.
 */
public record Rows(ActiveRun run, Source source, RejectPolicy rejectPolicy, List<Step> steps) implements Iterable<Row> {
    public Rows {
        steps = List.copyOf(steps);
    }

    /** The same rows with one more step. */
    public Rows then(Step step) {
        List<Step> longer = new ArrayList<>(steps);
        longer.add(step);
        return new Rows(run, source, rejectPolicy, longer);
    }

    /** Lands the rows whole, or throws having landed none. */
    public LoadReport writeTo(Sink sink) {
        return run.load(this, sink);
    }

    /** Reads the rows for something other than a sink. The position moves if all are taken and the run then succeeds. */
    public Batches read() {
        return run.handOff(this);
    }

    /** As {@link #read}, a row at a time. */
    @Override
    public Iterator<Row> iterator() {
        return read().rows();
    }

    @Override
    public String toString() {
        return "rows of " + source.describe();
    }
}
