package dev.pannier.rows;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Moves batches from splits to writers on a few threads, each of which holds one batch at a time.
 *
 * <p>A worker takes a split of its own while any is left, and then helps with the others. Within a split, reading and
 * writing are in turn while mapping and preparing overlap, so one large file keeps several cores busy.
 */
final class Pump {
    /** One more than the cores, since a worker often waits for a disk or a socket; capped to keep memory flat. */
    private static final int WORKERS = Math.min(Runtime.getRuntime().availableProcessors() + 1, 8);

    private final List<Split> splits;
    private final Function<Batch, Batch> mapper;
    private final Batches.WriterPerSplit writers;

    private final List<Lane> open = new ArrayList<>();
    private int nextSplit;
    private int nextToHelp;
    private volatile @Nullable Throwable failure;

    Pump(List<Split> splits, Function<Batch, Batch> mapper, Batches.WriterPerSplit writers) {
        this.splits = splits;
        this.mapper = mapper;
        this.writers = writers;
    }

    void run() throws IOException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < WORKERS; i++) {
            Thread thread = new Thread(this::work, "pannier-worker-" + i);
            thread.setDaemon(true);
            threads.add(thread);
            thread.start();
        }
        join(threads);
        open.forEach(Lane::closeReader);
        Throwable thrown = failure;
        if (thrown instanceof IOException io) {
            throw io;
        } else if (thrown instanceof RuntimeException runtime) {
            throw runtime;
        } else if (thrown != null) {
            throw (Error) thrown;
        }
    }

    private void join(List<Thread> threads) {
        for (Thread thread : threads) {
            while (thread.isAlive()) {
                try {
                    thread.join();
                } catch (InterruptedException e) {
                    fail(new InterruptedIOException("the run was stopped"));
                    threads.forEach(Thread::interrupt);
                }
            }
        }
    }

    private void work() {
        for (Lane lane = takeLane(); lane != null; lane = takeLane()) {
            try {
                lane.work();
            } catch (IOException | RuntimeException | Error e) {
                fail(e);
            }
        }
    }

    private synchronized @Nullable Lane takeLane() {
        if (failure != null) {
            return null;
        }
        if (nextSplit < splits.size()) {
            Lane lane = new Lane(nextSplit++);
            open.add(lane);
            return lane;
        }
        open.removeIf(lane -> lane.ended);
        return open.isEmpty() ? null : open.get(nextToHelp++ % open.size());
    }

    private synchronized void fail(Throwable thrown) {
        if (failure == null) {
            failure = thrown;
        }
        open.forEach(Lane::wake);
    }

    /** One split and its writer. */
    private final class Lane {
        private final int split;
        private final Object turn = new Object();
        private @Nullable BatchReader reader;
        private @Nullable BatchWriter<?> writer;
        private long batchesRead;
        private long batchesWritten;
        private volatile boolean ended;

        Lane(int split) {
            this.split = split;
        }

        void work() throws IOException {
            boolean more = true;
            while (more && failure == null) {
                more = moveOneBatch();
            }
        }

        /** Failures wait their turn too, so that a split's first bad row is the one reported. */
        private boolean moveOneBatch() throws IOException {
            long ticket = -1;
            try {
                Batch batch;
                BatchWriter<?> target;
                synchronized (this) {
                    if (ended) {
                        return false;
                    }
                    ticket = batchesRead++;
                    batch = read();
                    target = writer();
                }
                if (batch == null) {
                    finish(target, ticket);
                    return false;
                }
                deliver(mapper.apply(batch), target, ticket);
                return true;
            } catch (IOException | RuntimeException e) {
                awaitTurn(ticket);
                throw e;
            }
        }

        private @Nullable Batch read() throws IOException {
            Batch batch = null;
            try {
                if (reader == null) {
                    reader = splits.get(split).open();
                }
                batch = reader.next();
                return batch;
            } finally {
                if (batch == null) {
                    closeReader();
                    ended = true;
                }
            }
        }

        private BatchWriter<?> writer() throws IOException {
            if (writer == null) {
                try {
                    writer = writers.open(split);
                } finally {
                    if (writer == null) {
                        closeReader();
                        ended = true;
                    }
                }
            }
            return writer;
        }

        private <T> void deliver(Batch batch, BatchWriter<T> target, long ticket) throws IOException {
            T prepared = batch.size() == 0 ? null : target.prepare(batch);
            if (awaitTurn(ticket)) {
                if (prepared != null) {
                    target.write(prepared);
                }
                synchronized (turn) {
                    batchesWritten++;
                    turn.notifyAll();
                }
            }
        }

        private void finish(BatchWriter<?> target, long ticket) throws IOException {
            if (awaitTurn(ticket)) {
                target.finish();
            }
        }

        /** False if the run has failed instead. A failure elsewhere is noticed within one wait. */
        private boolean awaitTurn(long ticket) throws InterruptedIOException {
            synchronized (turn) {
                while (batchesWritten < ticket && failure == null) {
                    try {
                        turn.wait(100);
                    } catch (InterruptedException e) {
                        throw new InterruptedIOException("the run was stopped");
                    }
                }
                return failure == null;
            }
        }

        void wake() {
            synchronized (turn) {
                turn.notifyAll();
            }
        }

        synchronized void closeReader() {
            BatchReader closing = reader;
            reader = null;
            try {
                if (closing != null) {
                    closing.close();
                }
            } catch (IOException | RuntimeException e) {
                fail(e);
            }
        }
    }
}
