package dev.pannier.testing;

import dev.pannier.rows.Batches;
import dev.pannier.rows.Schema;
import dev.pannier.run.Advance;
import dev.pannier.run.Count;
import dev.pannier.run.Load;
import dev.pannier.run.Repeat;
import dev.pannier.run.Run;
import dev.pannier.run.Sink;
import dev.pannier.run.Staged;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** A sink that gathers committed rows in memory, and leaves positions to the state store. */
public final class TestSink implements Sink {
    private final String name;
    private final Repeat repeat;
    private final List<List<Object>> rows = new CopyOnWriteArrayList<>();
    private volatile Schema schema;

    public TestSink() {
        this("memory", Repeat.HARMLESS);
    }

    public TestSink(String name, Repeat repeat) {
        this.name = name;
        this.repeat = repeat;
    }

    /** Everything committed so far; clear it to look at one run alone. */
    public List<List<Object>> rows() {
        return rows;
    }

    public Schema schema() {
        return schema;
    }

    @Override
    public String describe(Run run) {
        return name;
    }

    @Override
    public String identity(Run run) {
        return name;
    }

    @Override
    public Repeat repeat() {
        return repeat;
    }

    @Override
    public void check(Run run, Optional<Schema> columns) {}

    @Override
    public Staged stage(Batches input, Load load, Consumer<String> leftovers) {
        List<List<Object>> staged = TestRows.rows(input);
        load.tally().add(Count.WRITTEN, staged.size());
        return new Staged.Transaction() {
            @Override
            public void commit(Optional<Advance> advance) {
                schema = input.schema();
                rows.addAll(staged);
            }

            @Override
            public void abort() {}
        };
    }
}
