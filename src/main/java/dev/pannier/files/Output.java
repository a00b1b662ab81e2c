package dev.pannier.files;

import dev.pannier.format.FileWriter;
import dev.pannier.rows.Batch;
import dev.pannier.rows.BatchWriter;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Rejects;
import dev.pannier.rows.Schema;
import dev.pannier.run.Count;
import dev.pannier.run.Extent;
import dev.pannier.run.Load;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;

/** The files that one load is writing. In a dry run they are measured and kept nowhere. Thread-safe. */
final class Output implements Closeable {
    private final PathTemplate paths;
    private final FileWriter format;
    private final Schema schema;
    private final FileSink.Options options;
    private final Load load;
    private final Tasks tasks = new Tasks();
    private final Store.Staging staging;
    private final Map<String, Target> targets = new ConcurrentSkipListMap<>();

    /** A staged file, which is the given part of its series. */
    record Written(String series, int ordinal, String location, String fingerprint, String token) {}

    Output(
            Store store,
            PathTemplate paths,
            FileWriter format,
            Schema schema,
            FileSink.Options options,
            Load load,
            Consumer<String> leftovers)
            throws IOException {
        this.paths = paths;
        this.format = format;
        this.schema = schema;
        this.options = options;
        this.load = load;
        if (load.run().dryRun()) {
            store.checkWritable(paths.folder());
            staging = _ -> new Nowhere();
        } else {
            staging = store.stage(paths.folder(), tasks, leftovers);
        }
    }

    Series series(String series, int firstOrdinal, Series.WhenEmpty whenEmpty) {
        return new Series(ordinal -> open(series, ordinal), firstOrdinal, options, whenEmpty);
    }

    private OpenFile<?> open(String series, int ordinal) throws IOException {
        String location = paths.path(series, load.extent() == Extent.WHOLE ? "" : load.rangeName() + "-", ordinal);
        Target target = new Target(series, ordinal, staging.create(location));
        if (targets.putIfAbsent(location, target) != null) {
            target.draft.close();
            throw new ConfigurationException("two parts would be named " + location + "; put a dash before {part}");
        }
        Rejects leftOut = row -> {
            load.tally().add(Count.WRITTEN, -1);
            load.rejects().reject(row);
        };
        return new OpenFile<>(format.open(location, schema, target, leftOut), target);
    }

    /** Waits until every file is safely staged, and lists them by name. */
    List<Written> finish() throws IOException {
        tasks.finish();
        List<Written> files = new ArrayList<>();
        targets.forEach((location, target) -> files.add(new Written(
                target.series, target.ordinal, location, target.fingerprint.toString(), target.draft.token())));
        return files;
    }

    @Override
    public void close() throws IOException {
        tasks.close();
        for (Target target : targets.values()) {
            target.draft.close();
        }
    }

    /** One file with its format's writer, which is dropped with its buffers when the file is finished. */
    final class OpenFile<T> {
        private final BatchWriter<T> writer;
        private final Target target;

        private OpenFile(BatchWriter<T> writer, Target target) {
            this.writer = writer;
            this.target = target;
        }

        /** Encodes the batch now, on any thread, and returns the write that must follow in order. */
        Tasks.Task prepare(Batch batch) throws IOException {
            load.tally().add(Count.WRITTEN, batch.size());
            T prepared = writer.prepare(batch);
            return () -> writer.write(prepared);
        }

        long size() {
            return target.fingerprint.size();
        }

        void finish() throws IOException {
            writer.finish();
            target.draft.finish();
        }
    }

    private final class Target extends OutputStream {
        private final String series;
        private final int ordinal;
        private final Store.Draft draft;
        private final Fingerprint fingerprint = new Fingerprint();

        Target(String series, int ordinal, Store.Draft draft) {
            this.series = series;
            this.ordinal = ordinal;
            this.draft = draft;
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int from, int count) throws IOException {
            fingerprint.write(bytes, from, count);
            draft.write(bytes, from, count);
            load.tally().add(Count.BYTES_WRITTEN, count);
        }
    }

    private static final class Nowhere implements Store.Draft {
        @Override
        public void write(byte[] bytes, int from, int count) {}

        @Override
        public void finish() {}

        @Override
        public String token() {
            return "";
        }

        @Override
        public void close() {}
    }
}
