package dev.pannier.files;

import dev.pannier.rows.Batch;
import dev.pannier.rows.BatchWriter;
import dev.pannier.rows.Schema;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Writes rows to the series that their values name. The first few series are written as the rows come; the rows of all
 * others wait in a {@link Spill}, so that neither memory nor open files grow with the number of values.
 */
final class Partitions implements BatchWriter<List<Tasks.Task>>, Closeable {
    private static final int OPEN_AT_ONCE = 8;

    private final RowPaths paths;
    private final Output output;
    private final Spill spill;
    private final Map<String, Series> open = new ConcurrentHashMap<>();

    Partitions(RowPaths paths, Schema schema, Output output) {
        this.paths = paths;
        this.output = output;
        this.spill = new Spill(schema);
    }

    /** Series get their places in source order and not by a race, since the same rows must give the same bytes. */
    @Override
    public List<Tasks.Task> prepare(Batch batch) throws IOException {
        boolean full = open.size() == OPEN_AT_ONCE;
        List<Tasks.Task> writes = new ArrayList<>();
        for (Map.Entry<String, RowPaths.Group> entry : paths.group(batch).entrySet()) {
            String series = entry.getKey();
            RowPaths.Group group = entry.getValue();
            if (full || open.containsKey(series)) {
                writes.add(prepare(series, batch, group));
            } else {
                writes.add(() -> {
                    if (open.size() < OPEN_AT_ONCE) {
                        open.computeIfAbsent(series, this::newSeries);
                    }
                    prepare(series, batch, group).run();
                });
            }
        }
        return writes;
    }

    private Tasks.Task prepare(String series, Batch batch, RowPaths.Group group) throws IOException {
        Series files = open.get(series);
        return files == null ? spill.prepare(series, batch, group) : files.prepare(group.of(batch));
    }

    @Override
    public void write(List<Tasks.Task> prepared) throws IOException {
        for (Tasks.Task write : prepared) {
            write.run();
        }
    }

    @Override
    public void finish() throws IOException {
        for (Series series : open.values()) {
            series.finish();
        }
    }

    /** Called after {@link #finish}. */
    void writeSpilled() throws IOException {
        List<String> series = spill.series();
        if (!series.isEmpty()) {
            spill.read(series).drainSplits(split -> newSeries(series.get(split)));
        }
    }

    private Series newSeries(String series) {
        return output.series(series, 0, Series.WhenEmpty.SKIP);
    }

    @Override
    public void close() throws IOException {
        spill.close();
    }
}
