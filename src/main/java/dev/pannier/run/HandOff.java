package dev.pannier.run;

import dev.pannier.rows.Batch;
import dev.pannier.rows.BatchReader;
import dev.pannier.rows.BatchWriter;
import dev.pannier.rows.Batches;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Schema;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Lets code outside Pannier pull a run's rows. To the commit protocol it is a sink, running on a thread of its own. It has
 * no commit to follow, so it "commits" when the whole run has succeeded after every row was taken: at least once.
 */
final class HandOff implements FleetingSink {
    private static final String NAME = "the route's stock steps";

    private @Nullable Schema schema;
    private @Nullable Batch offered;
    private boolean allOffered;
    private boolean allTaken;
    private @Nullable Boolean runSucceeded;
    private @Nullable Throwable failure;
    private @Nullable LoadReport report;

    /** Starts the load, and returns its rows once their columns are known. */
    Batches start(CommitProtocol protocol) {
        Thread.ofPlatform().daemon().name("pannier-hand-off").start(() -> load(protocol));
        synchronized (this) {
            await(() -> schema != null || report != null);
            raiseFailure();
            BatchReader reader = this::take;
            return Batches.of(schema == null ? Schema.of() : schema, List.of(() -> reader));
        }
    }

    private void load(CommitProtocol protocol) {
        try {
            LoadReport done = protocol.run();
            ended(done, null);
        } catch (RuntimeException | Error e) {
            ended(protocol.failureReport(e), e);
        }
    }

    private synchronized void ended(LoadReport load, @Nullable Throwable thrown) {
        report = load;
        failure = thrown instanceof Released ? null : thrown;
        notifyAll();
    }

    private synchronized @Nullable Batch take() {
        await(() -> offered != null || allOffered || report != null);
        raiseFailure();
        Batch batch = offered;
        offered = null;
        allTaken = batch == null;
        notifyAll();
        return batch;
    }

    synchronized boolean wasReadToTheEnd() {
        return allTaken;
    }

    synchronized Optional<Throwable> failure() {
        return Optional.ofNullable(failure);
    }

    /** Lets the load commit or roll back, and waits for it. */
    synchronized LoadReport release(boolean commit) {
        runSucceeded = commit;
        notifyAll();
        await(() -> report != null);
        return Optional.ofNullable(report).orElseThrow();
    }

    @Override
    public Staged stage(Batches input, Load load, Consumer<String> leftovers) throws IOException {
        Batches rows = input.withDeletesAsColumn();
        synchronized (this) {
            if (schema != null) {
                throw new PannierException("the source failed part-way, after stock steps had taken some of its rows");
            }
            schema = rows.schema();
            notifyAll();
        }
        rows.drain(new BatchWriter<Batch>() {
            @Override
            public Batch prepare(Batch batch) {
                return batch;
            }

            @Override
            public void write(Batch batch) {
                offer(batch);
                load.tally().add(Count.WRITTEN, batch.size());
            }
        });
        return new Staged.Transaction() {
            @Override
            public void commit(Optional<Advance> advance) {
                awaitTheRunsEnd();
            }

            @Override
            public void abort() {}
        };
    }

    private synchronized void offer(Batch batch) {
        await(() -> offered == null || runSucceeded != null);
        if (runSucceeded != null) {
            throw new Released();
        }
        offered = batch;
        notifyAll();
    }

    /** Only now does the reader see the end, so a fault that the protocol finds after the last row still reaches it. */
    private synchronized void awaitTheRunsEnd() {
        allOffered = true;
        notifyAll();
        await(() -> runSucceeded != null);
        if (!Boolean.TRUE.equals(runSucceeded)) {
            throw new Released();
        }
    }

    private void raiseFailure() {
        if (failure != null) {
            throw failure instanceof RuntimeException runtime
                    ? runtime
                    : new PannierException(Failures.describe(failure), failure);
        }
    }

    private void await(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            try {
                wait();
            } catch (InterruptedException _) {
                throw new PannierException("the run was stopped", new InterruptedIOException());
            }
        }
    }

    @Override
    public String describe(Run run) {
        return NAME;
    }

    @Override
    public String identity(Run run) {
        return NAME;
    }

    @Override
    public boolean canStartOver() {
        return false;
    }

    /** The run ended without this reader's rows counting, which is no failure of its own. */
    private static final class Released extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }
}
