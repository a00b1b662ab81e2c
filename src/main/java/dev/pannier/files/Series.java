package dev.pannier.files;

import dev.pannier.rows.Batch;
import dev.pannier.rows.BatchWriter;
import java.io.IOException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The files whose paths differ only in their part: one, or several in turn if they roll. */
final class Series implements BatchWriter<Tasks.Task> {
    /** Whether no rows make a file with only a header, or none. */
    enum WhenEmpty {
        WRITE,
        SKIP
    }

    @FunctionalInterface
    interface Opener {
        Output.OpenFile<?> open(int ordinal) throws IOException;
    }

    private final Opener opener;
    private final int firstOrdinal;
    private final FileSink.Options options;
    private final WhenEmpty whenEmpty;
    private Output.@Nullable OpenFile<?> current;
    private int opened;
    private long rowsInFile;

    Series(Opener opener, int firstOrdinal, FileSink.Options options, WhenEmpty whenEmpty) {
        this.opener = opener;
        this.firstOrdinal = firstOrdinal;
        this.options = options;
        this.whenEmpty = whenEmpty;
    }

    /** Which file a row rolls into is known only in its turn, so those rows are encoded then. */
    @Override
    public Tasks.Task prepare(Batch batch) throws IOException {
        return options.rolls() ? () -> roll(batch) : file().prepare(batch);
    }

    @Override
    public void write(Tasks.Task prepared) throws IOException {
        prepared.run();
    }

    @Override
    public void finish() throws IOException {
        if (current != null || (opened == 0 && whenEmpty == WhenEmpty.WRITE)) {
            finishFile();
        }
    }

    private void roll(Batch batch) throws IOException {
        int from = 0;
        while (from < batch.size()) {
            Output.OpenFile<?> file = file();
            int count = (int) Math.min(batch.size() - from, rowsThatFit(file.size()));
            file.prepare(
                            count == batch.size()
                                    ? batch
                                    : batch.select(
                                            IntStream.range(from, from + count).toArray(), count))
                    .run();
            from += count;
            rowsInFile += count;
            if (rowsInFile == options.rollRows() || (options.rollBytes() > 0 && file.size() >= options.rollBytes())) {
                finishFile();
            }
        }
    }

    /** A row's size is not known until it is written, so the limit is approached by halves, at the average so far. */
    private long rowsThatFit(long size) {
        long rows = options.rollRows() > 0 ? options.rollRows() - rowsInFile : Long.MAX_VALUE;
        if (options.rollBytes() == 0) {
            return rows;
        }
        double roomInRows = (double) (options.rollBytes() - size) * rowsInFile / Math.max(size, 1);
        return Math.min(rows, Math.max(1, Math.min(4 * rowsInFile, (long) (roomInRows / 2))));
    }

    private synchronized Output.OpenFile<?> file() throws IOException {
        if (current == null) {
            current = opener.open(firstOrdinal + opened++);
        }
        return current;
    }

    private void finishFile() throws IOException {
        file().finish();
        current = null;
        rowsInFile = 0;
    }
}
