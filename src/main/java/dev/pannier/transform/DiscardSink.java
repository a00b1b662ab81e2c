package dev.pannier.transform;

import dev.pannier.rows.Batch;
import dev.pannier.rows.BatchWriter;
import dev.pannier.rows.Batches;
import dev.pannier.run.Count;
import dev.pannier.run.FleetingSink;
import dev.pannier.run.Load;
import dev.pannier.run.Run;
import dev.pannier.run.Staged;
import java.io.IOException;
import java.util.function.Consumer;

/** Reads and counts every row and keeps none, to check or time a source. */
public final class DiscardSink implements FleetingSink {
    @Override
    public String describe(Run run) {
        return "nowhere";
    }

    @Override
    public String identity(Run run) {
        return "rows:discard";
    }

    @Override
    public Staged stage(Batches input, Load load, Consumer<String> leftovers) throws IOException {
        input.drainSplits(_ -> new BatchWriter<Integer>() {
            @Override
            public Integer prepare(Batch batch) {
                return batch.size();
            }

            @Override
            public void write(Integer rows) {
                load.tally().add(Count.WRITTEN, rows);
            }
        });
        return new NothingStaged();
    }
}
