package dev.pannier.table;

import dev.pannier.rows.Batch;
import dev.pannier.rows.BatchWriter;
import dev.pannier.rows.Batches;
import dev.pannier.table.dialect.Inserter;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Pours batches into a destination that is opened when the first one arrives. */
final class Intake implements BatchWriter<Intake.Ready> {
    private final Opener opener;
    private @Nullable Destination destination;
    private @Nullable IOException failureToOpen;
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

    record Ready(Batch batch, Inserter.Pending pending, Witness witness) {}

    /** Carries a database's failure through code that knows only of I/O. */
    private static final class Carrier extends IOException {
        private static final long serialVersionUID = 1L;

        Carrier(Exception cause) {
            super(cause);
        }
    }

    private Intake(Opener opener) {
        this.opener = opener;
    }

    /** Returns the number of rows. If there are none, nothing is opened. */
    static long pour(Batches input, Opener opener) throws IOException, SQLException {
        Intake intake = new Intake(opener);
        try (Closer unused = intake::closeInserter) {
            try {
                input.drain(intake);
            } catch (Carrier carrier) {
                if (carrier.getCause() instanceof SQLException failure) {
                    throw failure;
                }
                throw (RuntimeException) Objects.requireNonNull(carrier.getCause());
            }
            if (intake.destination != null) {
                intake.destination.inserter().finish();
            }
            return intake.rows;
        }
    }

    private interface Closer extends AutoCloseable {
        @Override
        void close() throws SQLException;
    }

    private void closeInserter() throws SQLException {
        if (destination != null) {
            destination.inserter().close();
        }
    }

    @Override
    public Ready prepare(Batch batch) throws IOException {
        Destination open = open(batch);
        return new Ready(batch, open.inserter().prepare(batch), open.witness());
    }

    private synchronized Destination open(Batch first) throws IOException {
        if (failureToOpen != null) {
            throw failureToOpen;
        }
        try {
            if (destination == null) {
                destination = opener.open(first);
            }
            return destination;
        } catch (IOException | SQLException | RuntimeException e) {
            IOException failure = e instanceof IOException io ? io : new Carrier(e);
            failureToOpen = failure;
            throw failure;
        }
    }

    @Override
    public void write(Ready ready) throws IOException {
        try {
            ready.pending().send(rows);
        } catch (SQLException e) {
            throw new Carrier(e);
        }
        ready.witness().saw(ready.batch());
        rows += ready.batch().size();
    }
}
