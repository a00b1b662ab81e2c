package dev.pannier.rows;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Moves batches from splits to writers on a few threads, holding a few batches at a time.
 *
 * <p>A split is read by one worker at a time and written by one at a time, in order, while any worker maps and prepares
 * what has been read. So one large file keeps several cores busy, and no worker waits for its turn while there is work.
 */
final class Pump {
    /** At least two, since a worker often waits for a disk or a socket; capped to keep memory flat. */
    private static final int WORKERS = Math.clamp(Runtime.getRuntime().availableProcessors(), 2, 8);

    private static final int READ_AHEAD = 2;
    private static final int MOST_HELD = WORKERS + 3;

    private final List<Split> splits;
    private final Function<Batch, Batch> mapper;
    private final Batches.WriterPerSplit writers;

    private final List<Lane> open = new ArrayList<>();
    private final Deque<Move> unprepared = new ArrayDeque<>();
    private int nextSplit;
    private int held;
    private volatile @Nullable Throwable failure;

    Pump(List<Split> splits, Function<Batch, Batch> mapper, Batches.WriterPerSplit writers) {
        this.splits = splits;
        this.mapper = mapper;
        this.writers = writers;
    }

    void run() throws IOException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < WORKERS; i++) {
            threads.add(Thread.ofPlatform().daemon().name("pannier-worker-" + i).start(this::work));
        }
        join(threads);
        for (Lane lane : open) {
            try {
                lane.closeReader();
            } catch (IOException | RuntimeException e) {
                fail(e);
            }
        }
        Throwable thrown = failure;
        switch (thrown) {
            case null -> {}
            case IOException io -> throw io;
            case RuntimeException runtime -> throw runtime;
            default -> throw (Error) thrown;
        }
    }

    private void join(List<Thread> threads) {
        for (Thread thread : threads) {
            while (thread.isAlive()) {
                try {
                    thread.join();
                } catch (InterruptedException _) {
                    fail(new InterruptedIOException("the run was stopped"));
                    threads.forEach(Thread::interrupt);
                }
            }
        }
    }

    private void work() {
        try {
            for (Move move = nextMove(); move != null; move = nextMove()) {
                move.make();
            }
        } catch (InterruptedException _) {
            fail(new InterruptedIOException("the run was stopped"));
        } catch (IOException | RuntimeException | Error e) {
            fail(e);
        }
    }

    /** Null once everything is written, or the run has failed. Reading and writing come first, as they cannot be shared. */
    private synchronized @Nullable Move nextMove() throws InterruptedException {
        while (failure == null && (!open.isEmpty() || nextSplit < splits.size())) {
            for (Lane lane : open) {
                if (lane.canWrite()) {
                    return lane.startWriting();
                }
            }
            Lane readable = unprepared.size() < READ_AHEAD && held < MOST_HELD ? laneToRead() : null;
            if (readable != null) {
                return readable.startReading();
            } else if (!unprepared.isEmpty()) {
                return unprepared.remove();
            }
            wait();
        }
        return null;
    }

    /** The open splits take turns, and another is opened only for a worker that finds them all being read. */
    private @Nullable Lane laneToRead() {
        for (Lane lane : open) {
            if (!lane.reading && !lane.ended) {
                open.remove(lane);
                open.add(lane);
                return lane;
            }
        }
        if (nextSplit == splits.size()) {
            return null;
        }
        Lane lane = new Lane(nextSplit++);
        open.add(lane);
        return lane;
    }

    private synchronized void fail(Throwable thrown) {
        if (failure == null) {
            failure = thrown;
        }
        notifyAll();
    }

    /** A piece of work that is done outside the lock. */
    @FunctionalInterface
    private interface Move {
        void make() throws IOException;
    }

    /** A batch's place in the order of its split, and then the write that is due there. */
    private static final class Turn {
        private @Nullable Move write;
    }

    /** One split and its writer. Failures wait their turn too, so that a split's first bad row is the one reported. */
    private final class Lane {
        private final int split;
        private final Deque<Turn> turns = new ArrayDeque<>();
        private @Nullable BatchReader reader;
        private @Nullable BatchWriter<?> writer;
        private boolean reading;
        private boolean writing;
        private boolean ended;

        Lane(int split) {
            this.split = split;
        }

        Move startReading() {
            Turn turn = new Turn();
            turns.add(turn);
            held++;
            reading = true;
            return () -> {
                try {
                    read(turn);
                } catch (IOException | RuntimeException e) {
                    end(turn, () -> {
                        throw e;
                    });
                }
            };
        }

        private void read(Turn turn) throws IOException {
            if (reader == null) {
                reader = splits.get(split).open();
            }
            Batch batch = reader.next();
            if (writer == null) {
                writer = writers.open(split);
            }
            BatchWriter<?> target = writer;
            if (batch == null) {
                closeReader();
                end(turn, target::finish);
                return;
            }
            synchronized (Pump.this) {
                reading = false;
                unprepared.add(() -> fill(turn, prepare(batch, target)));
                Pump.this.notifyAll();
            }
        }

        private <T> Move prepare(Batch batch, BatchWriter<T> target) {
            try {
                Batch mapped = mapper.apply(batch);
                if (mapped.size() == 0) {
                    return () -> {};
                }
                T prepared = target.prepare(mapped);
                return () -> target.write(prepared);
            } catch (IOException | RuntimeException e) {
                return () -> {
                    throw e;
                };
            }
        }

        private void end(Turn turn, Move last) {
            synchronized (Pump.this) {
                ended = true;
                fill(turn, last);
            }
        }

        private void fill(Turn turn, Move write) {
            synchronized (Pump.this) {
                turn.write = write;
                Pump.this.notifyAll();
            }
        }

        boolean canWrite() {
            return !writing && !turns.isEmpty() && turns.element().write != null;
        }

        Move startWriting() {
            Move write = Objects.requireNonNull(turns.remove().write);
            writing = true;
            return () -> {
                write.make();
                synchronized (Pump.this) {
                    writing = false;
                    held--;
                    if (ended && turns.isEmpty()) {
                        open.remove(this);
                    }
                    Pump.this.notifyAll();
                }
            };
        }

        void closeReader() throws IOException {
            BatchReader closing = reader;
            reader = null;
            if (closing != null) {
                closing.close();
            }
        }
    }
}
