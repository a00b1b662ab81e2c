package dev.pannier.transform;

import dev.pannier.format.FileWriter;
import dev.pannier.rows.Batch;
import dev.pannier.rows.BatchWriter;
import dev.pannier.rows.Batches;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Rejects;
import dev.pannier.run.Count;
import dev.pannier.run.FleetingSink;
import dev.pannier.run.Load;
import dev.pannier.run.Run;
import dev.pannier.run.Staged;
import dev.pannier.run.Tally;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Writes rows to a stream such as standard output as they arrive. A stream cannot take them back, so a run that fails
 * part-way has printed some.
 */
public record PrintSink(FileWriter format, Supplier<PrintStream> stream) implements FleetingSink {
    @Override
    public String describe(Run run) {
        return "standard output";
    }

    @Override
    public String identity(Run run) {
        return "rows:print";
    }

    @Override
    public boolean canStartOver() {
        return false;
    }

    @Override
    public Staged stage(Batches input, Load load, Consumer<String> leftovers) throws IOException {
        if (input.carriesDeletes()) {
            throw new ConfigurationException("rows:print cannot show that a row was deleted; read without deletes");
        }
        PrintStream out = load.run().dryRun() ? new PrintStream(OutputStream.nullOutputStream()) : stream.get();
        Rejects rejects = row -> {
            load.rejects().reject(row);
            load.tally().add(Count.WRITTEN, -1);
        };
        input.drain(counting(format.open(describe(load.run()), input.schema(), out, rejects), out, load.tally()));
        return new NothingStaged();
    }

    private static <T> BatchWriter<T> counting(BatchWriter<T> writer, PrintStream out, Tally tally) {
        return new BatchWriter<>() {
            @Override
            public T prepare(Batch batch) throws IOException {
                tally.add(Count.WRITTEN, batch.size());
                return writer.prepare(batch);
            }

            @Override
            public void write(T prepared) throws IOException {
                writer.write(prepared);
                flush(out);
            }

            @Override
            public void finish() throws IOException {
                writer.finish();
                flush(out);
            }
        };
    }

    /** A PrintStream swallows its failures, and a position must not move past rows that nobody got. */
    private static void flush(PrintStream out) {
        if (out.checkError()) {
            throw new PannierException("standard output was closed or is full");
        }
    }
}
