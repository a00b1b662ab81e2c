package dev.pannier.transform;

import dev.pannier.rows.Batch;
import dev.pannier.rows.BatchReader;
import dev.pannier.rows.Batches;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.Split;
import dev.pannier.run.Load;
import dev.pannier.run.Step;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Holds each run to a speed, and logs the speed that it reaches.
 *
 * @param rowsPerSecond 0 for no limit
 * @param bytesPerSecond 0 for no limit; text counts its UTF-8 bytes and any other value eight
 * @param logEvery zero for no log
 */
public record Throttle(long rowsPerSecond, long bytesPerSecond, Duration logEvery) implements Step {
    private static final Logger LOG = LoggerFactory.getLogger(Throttle.class);
    private static final double SECOND_NANOS = 1e9;

    /** Rows go on in portions of about this long, so that a slow speed is steady and not a burst per batch. */
    private static final double PORTION_SECONDS = 0.1;

    @Override
    public Batches apply(Batches input, Load load) {
        Meter meter = new Meter(load.run().routeId());
        if (rowsPerSecond == 0 && bytesPerSecond == 0) {
            return input.map(input.schema(), batch -> {
                meter.count(batch.size(), bytes(batch));
                return batch;
            });
        }
        List<Split> paced = input.splits().stream()
                .<Split>map(split -> () -> new Paced(split.open(), meter))
                .toList();
        Batches output = Batches.of(input.schema(), paced);
        return input.carriesDeletes() ? output.carryingDeletes() : output;
    }

    private double seconds(Batch batch) {
        return Math.max(
                rowsPerSecond == 0 ? 0 : (double) batch.size() / rowsPerSecond,
                bytesPerSecond == 0 ? 0 : (double) bytes(batch) / bytesPerSecond);
    }

    private static long bytes(Batch batch) {
        return batch.columns().stream()
                .mapToLong(column ->
                        column instanceof BytesVector text ? text.totalBytes() : (long) Long.BYTES * column.size())
                .sum();
    }

    private final class Paced implements BatchReader {
        private final BatchReader reader;
        private final Meter meter;
        private @Nullable Batch batch;
        private int sent;

        Paced(BatchReader reader, Meter meter) {
            this.reader = reader;
            this.meter = meter;
        }

        @Override
        public @Nullable Batch next() throws IOException {
            if (batch == null || sent == batch.size()) {
                batch = reader.next();
                sent = 0;
            }
            if (batch == null || batch.size() == 0) {
                return batch;
            }
            int from = sent;
            int to = (int) Math.min(batch.size(), from + Math.ceil(batch.size() * PORTION_SECONDS / seconds(batch)));
            Batch portion = batch.filter(row -> row >= from && row < to);
            sent = to;
            try {
                TimeUnit.NANOSECONDS.sleep(meter.reserve(seconds(portion)));
            } catch (InterruptedException _) {
                throw new InterruptedIOException("the run was stopped");
            }
            meter.count(portion.size(), bytes(portion));
            return portion;
        }

        @Override
        public void close() throws IOException {
            reader.close();
        }
    }

    /** The clock and the counts that a run's splits share. */
    private final class Meter {
        private final String routeId;
        private final long start = System.nanoTime();
        private long due = start;
        private long logged = start;
        private long rows;
        private long bytes;

        Meter(String routeId) {
            this.routeId = routeId;
        }

        /** How many nanoseconds to wait. A stall earns no more than one portion's credit, so no burst follows it. */
        synchronized long reserve(double seconds) {
            long now = System.nanoTime();
            due = Math.max(due, now - (long) (PORTION_SECONDS * SECOND_NANOS)) + (long) (seconds * SECOND_NANOS);
            return due - now;
        }

        synchronized void count(long moreRows, long moreBytes) {
            rows += moreRows;
            bytes += moreBytes;
            long now = System.nanoTime();
            if (!logEvery.isZero() && now - logged >= logEvery.toNanos()) {
                logged = now;
                double elapsed = (now - start) / SECOND_NANOS;
                LOG.info(String.format(
                        Locale.ROOT,
                        "%s: %,d rows and %,d bytes in %.1f s, at %,.0f rows and %,.0f bytes a second",
                        routeId,
                        rows,
                        bytes,
                        elapsed,
                        rows / elapsed,
                        bytes / elapsed));
            }
        }
    }
}
