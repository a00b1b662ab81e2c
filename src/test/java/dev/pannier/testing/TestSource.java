package dev.pannier.testing;

import dev.pannier.rows.Batches;
import dev.pannier.rows.Schema;
import dev.pannier.run.Extent;
import dev.pannier.run.Extract;
import dev.pannier.run.Memory;
import dev.pannier.run.Reading;
import dev.pannier.run.Repeat;
import dev.pannier.run.Source;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A source of rows held in memory. */
public record TestSource(Extent extent, Function<Reading, Extract> opener) implements Source {
    /** The whole input, every time. */
    public static TestSource of(Batches batches) {
        return new TestSource(Extent.WHOLE, reading -> () -> batches);
    }

    public static TestSource of(Schema schema, List<List<Object>> rows) {
        return of(TestRows.batches(schema, rows));
    }

    /** The rows of a growing list that the sink has not got. Its position is how many it has. */
    public static TestSource growing(Schema schema, List<List<Object>> log) {
        return new TestSource(Extent.INCREMENT, reading -> {
            reading.ledger();
            int from = reading.position(ONLY_SLOT).map(Integer::parseInt).orElse(0);
            List<List<Object>> fresh = List.copyOf(log.subList(from, log.size()));
            return fresh.isEmpty()
                    ? Extract.NOTHING
                    : new Extract() {
                        @Override
                        public Batches batches() {
                            return TestRows.batches(schema, fresh);
                        }

                        @Override
                        public Map<String, String> finish() {
                            return Map.of(ONLY_SLOT, String.valueOf(from + fresh.size()));
                        }
                    };
        });
    }

    @Override
    public String describe() {
        return "test rows";
    }

    @Override
    public String identity() {
        return "test rows";
    }

    @Override
    public Memory memory(Repeat repeat) {
        return extent == Extent.INCREMENT ? Memory.LEDGER : Memory.NONE;
    }

    @Override
    public Extract open(Reading reading) {
        return opener.apply(reading);
    }
}
