package dev.pannier.cli;

import dev.pannier.rows.Batch;
import dev.pannier.rows.BatchReader;
import dev.pannier.rows.Batches;
import dev.pannier.rows.Schema;
import dev.pannier.run.FleetingSink;
import dev.pannier.run.Load;
import dev.pannier.run.Run;
import dev.pannier.run.Sink;
import dev.pannier.run.Staged;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Takes the first rows as another sink would write them, and then ends the load so that no more is read. */
final class PreviewSink implements FleetingSink {
    private final Sink target;
    private final int wanted;
    private final List<Batch> batches = new ArrayList<>();
    private Schema schema = Schema.of();

    /** How the load is ended. */
    static final class Enough extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    PreviewSink(Sink target, int wanted) {
        this.target = target;
        this.wanted = wanted;
    }

    String table() {
        return TextTable.of(schema, batches);
    }

    @Override
    public String describe(Run run) {
        return target.describe(run);
    }

    @Override
    public String identity(Run run) {
        return "preview";
    }

    @Override
    public Staged stage(Batches input, Load load, Consumer<String> leftovers) throws IOException {
        Batches typed = target.asWritten(input, load);
        schema = typed.schema();
        batches.clear();
        try (BatchReader reader = typed.reader()) {
            int missing = wanted;
            for (Batch batch = reader.next(); batch != null; batch = missing > 0 ? reader.next() : null) {
                int taken = Math.min(missing, batch.size());
                batches.add(batch.filter(row -> row < taken));
                missing -= taken;
            }
        }
        throw new Enough();
    }
}
