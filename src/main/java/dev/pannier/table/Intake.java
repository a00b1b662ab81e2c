package dev.pannier.table;

import dev.pannier.rows.Batch;
import dev.pannier.rows.BatchWriter;
import dev.pannier.rows.Batches;
import dev.pannier.table.dialect.Inserter;
import java.io.IOException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Pours batches into a destination that is opened when the input's first batch is due to be written. */
final class Intake implements BatchWriter<Intake.Ready>, AutoCloseable {
    private final Opener opener;
    private volatile @Nullable Destination destination;
    private long rows;

    /** Where batches go, and who is shown each as it does. */
    record Destination(Inserter inserter, Witness witness) {}

    @FunctionalInterface
    interface Witness {
        void saw(Batch batch) throws IOException;
    }

    @FunctionalInterface
    interface Opener {
        Destination open(Batch first) throws IOException, SQLException;
    }

    /** @param pending null if the destination was not open yet */
    record Ready(Batch batch, Inserter.@Nullable Pending pending) {}

    /** Carries a database's failure through code that knows only of I/O. */
    private static final class Carrier extends IOException {
        private static final long serialVersionUID = 1L;

        private final SQLException failure;

        Carrier(SQLException failure) {
            super(failure);
            this.failure = failure;
        }
    }

    private Intake(Opener opener) {
        this.opener = opener;
    }

    /** Returns the number of rows. If there are none, nothing is opened. */
    static long pour(Batches input, Opener opener) throws IOException, SQLException {
        try (Intake intake = new Intake(opener)) {
            input.drain(intake);
            return intake.rows;
        } catch (Carrier carrier) {
            throw carrier.failure;
        }
    }

    @Override
    public Ready prepare(Batch batch) {
        Destination open = destination;
        return new Ready(batch, open == null ? null : open.inserter().prepare(batch));
    }

    @Override
    public void write(Ready ready) throws IOException {
        try {
            Destination open = destination;
            if (open == null) {
                open = opener.open(ready.batch());
                destination = open;
            }
            (ready.pending() != null ? ready.pending() : open.inserter().prepare(ready.batch())).send(rows);
            open.witness().saw(ready.batch());
            rows += ready.batch().size();
        } catch (SQLException e) {
            throw new Carrier(e);
        }
    }

    @Override
    public void finish() throws IOException {
        Destination open = destination;
        try {
            if (open != null) {
                open.inserter().finish();
            }
        } catch (SQLException e) {
            throw new Carrier(e);
        }
    }

    @Override
    public void close() throws SQLException {
        Destination open = destination;
        if (open != null) {
            open.inserter().close();
        }
    }
}
