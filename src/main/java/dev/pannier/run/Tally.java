package dev.pannier.run;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The running counts of one load. Thread-safe; add once per batch, not per row. */
public final class Tally {
    private static final int OUTPUTS_KEPT = 100;

    private final Map<Count, Long> counts = new EnumMap<>(Count.class);
    private final List<String> outputs = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();

    private volatile List<String> bookmark = List.of();

    public Tally() {
        List.of(Count.READ, Count.WRITTEN, Count.FILTERED, Count.REJECTED, Count.SUPERSEDED)
                .forEach(count -> counts.put(count, 0L));
    }

    /** Adding zero makes the count appear in the report. */
    public synchronized void add(Count count, long amount) {
        counts.merge(count, amount, Long::sum);
    }

    public synchronized long get(Count count) {
        return counts.getOrDefault(count, 0L);
    }

    /** Tells the user where the result is, such as a file's final name. Only the first hundred are kept. */
    public synchronized void output(String location) {
        if (outputs.size() < OUTPUTS_KEPT && !outputs.contains(location)) {
            outputs.add(location);
        }
    }

    /** A few words for the run's summary, such as {@code 2 files already loaded}. */
    public synchronized void note(String note) {
        if (notes.size() < OUTPUTS_KEPT && !notes.contains(note)) {
            notes.add(note);
        }
    }

    /** Notes where the read ended, for a file that another tool keeps: the last file's name, or the cursor's values. */
    public void bookmark(List<String> values) {
        bookmark = List.copyOf(values);
    }

    public List<String> bookmark() {
        return bookmark;
    }

    /** Adds a finished load to this one, for a run that reaches one sink many times. */
    synchronized void add(LoadReport load) {
        load.counts().forEach(this::add);
        load.outputs().forEach(this::output);
        load.notes().forEach(this::note);
    }

    synchronized LoadReport report(String sink, Outcome outcome) {
        return new LoadReport(
                sink,
                outcome,
                Collections.unmodifiableMap(new EnumMap<>(counts)),
                List.copyOf(outputs),
                List.copyOf(notes));
    }
}
