package dev.pannier.table;

import dev.pannier.rows.Batch;
import dev.pannier.rows.Batches;
import dev.pannier.rows.Spool;
import dev.pannier.table.dialect.Clause;
import dev.pannier.table.dialect.Inserter;
import java.io.IOException;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Replaces all of the table's rows. */
public final class Truncate extends Mode {
    /** A smaller first batch is most likely the whole input, which is quickly compared whatever it holds. */
    private static final int SMALLEST_SAMPLE = 1000;

    private final Clear clear;
    private final boolean allowEmpty;

    /** How the old rows go. */
    public enum Clear {
        DELETE,
        TRUNCATE
    }

    public Truncate(Clear clear, boolean allowEmpty) {
        this.clear = clear;
        this.allowEmpty = allowEmpty;
    }

    @Override
    String name() {
        return "truncate";
    }

    @Override
    boolean replaces() {
        return true;
    }

    @Override
    void write(Batches input, TableLoad load) throws IOException, SQLException {
        if (clear == Clear.TRUNCATE) {
            boolean isReferenced = !load.target().surroundings().references().isEmpty();
            if (load.session().canTruncate() && !isReferenced) {
                truncate(input, load);
                return;
            }
            load.tally()
                    .note("cleared by DELETE, since "
                            + (isReferenced
                                    ? "foreign keys refer to the table"
                                    : "this database has no TRUNCATE that rolls back"));
        }
        new Refill(load).from(input);
    }

    /** TRUNCATE blocks readers, so it waits until the source has been read. */
    private void truncate(Batches input, TableLoad load) throws IOException, SQLException {
        if (load.mayInsertDirectly()) {
            try (Spool spool = new Spool(input)) {
                AtomicLong rows = new AtomicLong();
                input.map(input.schema(), batch -> {
                            rows.addAndGet(batch.size());
                            return batch;
                        })
                        .drain(spool);
                empty(rows.get(), load);
                Intake.pour(spool.batches(), _ -> load.destination(Inserter.Into.TRUNCATED_TABLE));
            }
        } else {
            Staging staging = load.stage(input);
            staging.checkKeys();
            empty(staging.rows(), load);
            staging.insertAll();
        }
    }

    private void empty(long incoming, TableLoad load) throws SQLException {
        load.receivedToReplace(incoming, allowEmpty);
        load.begin();
        load.count(incoming, 0, 0, load.session().count(load.rowsWhere(Clause.TRUE, "T")));
        if (!load.isDryRun()) {
            load.session().truncate(load.target().table());
        }
    }

    /** Looks at the first batch to choose between changing what differs and rewriting everything. */
    private final class Refill {
        private final TableLoad load;
        private final Replacement replacement;
        private boolean compares;
        private long deleted;
        private @Nullable Staging staging;

        Refill(TableLoad load) {
            this.load = load;
            this.replacement = new Replacement(load, Clause.TRUE);
        }

        void from(Batches input) throws IOException, SQLException {
            long rows = Intake.pour(input, this::choose);
            load.receivedToReplace(rows, allowEmpty);
            if (rows > 0 && staging == null) {
                load.count(rows, 0, 0, deleted);
            } else {
                replacement.with(staging == null ? new Staging(load, "stage") : staging, compares, () -> {});
            }
        }

        private Intake.Destination choose(Batch first) throws IOException, SQLException {
            compares = replacement.mustCompare() || (replacement.mayCompare() && isMostlyUnchanged(first));
            if (compares || !load.mayInsertDirectly()) {
                Staging created = new Staging(load, "stage");
                staging = created;
                return created.destination();
            }
            load.begin();
            deleted = replacement.clear();
            return load.destination(Inserter.Into.TABLE);
        }

        private boolean isMostlyUnchanged(Batch first) throws IOException, SQLException {
            if (first.size() < SMALLEST_SAMPLE) {
                return true;
            }
            return !load.isEmpty() && replacement.unchangedAmong(first) > first.size() / 2;
        }
    }
}
