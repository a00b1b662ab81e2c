package dev.pannier.transform;

import dev.pannier.rows.Batch;
import dev.pannier.rows.BatchReader;
import dev.pannier.rows.Batches;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.run.Count;
import dev.pannier.run.Extent;
import dev.pannier.run.Load;
import dev.pannier.run.Step;
import dev.pannier.run.Tally;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Passes the first rows and reads no further. */
public record Limit(long count) implements Step {
    public Limit {
        if (count < 0) {
            throw new ConfigurationException("rows:limit needs a count of 0 or more, not " + count);
        }
    }

    @Override
    public Batches apply(Batches input, Load load) {
        if (load.extent() == Extent.INCREMENT || input.carriesDeletes()) {
            throw new ConfigurationException(
                    "rows:limit cannot follow a source that delivers only what is new, since the"
                            + " rows past the limit would never be read again. Use read=all, or look at the rows with pannier preview");
        }
        return input.inOrder(reader -> new FirstRows(reader, load.tally()));
    }

    @Override
    public Optional<String> cutOff() {
        return Optional.of("limit " + count);
    }

    private final class FirstRows implements BatchReader {
        private final BatchReader reader;
        private final Tally tally;
        private long left = count;
        private boolean cut;

        FirstRows(BatchReader reader, Tally tally) {
            this.reader = reader;
            this.tally = tally;
        }

        /** It looks one row past the limit, to know whether anything was left out. */
        @Override
        public @Nullable Batch next() throws IOException {
            Batch batch = cut ? null : reader.next();
            if (batch == null) {
                return null;
            }
            int taken = (int) Math.min(left, batch.size());
            left -= taken;
            if (taken < batch.size()) {
                cut = true;
                tally.add(Count.FILTERED, (long) batch.size() - taken);
                tally.note("stopped at the limit of " + count + " rows");
            }
            return batch.filter(row -> row < taken);
        }

        @Override
        public void close() throws IOException {
            reader.close();
        }
    }
}
