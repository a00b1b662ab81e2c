package dev.pannier.format;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/**
 * Pieces of a file that are made on whichever threads call {@link #help}, and written in order. It lets a writer cut its
 * pieces where it likes, so that a file's bytes depend neither on where batches end nor on timing.
 *
 * @param <T> a finished piece
 */
public final class Backlog<T> {
    private static final int PIECES_HELD = 4;

    private final Queue<FutureTask<T>> held = new ConcurrentLinkedQueue<>();
    private final Output<T> output;

    /** Takes the finished pieces. */
    @FunctionalInterface
    public interface Output<T> {
        void write(T piece) throws IOException;
    }

    public Backlog(Output<T> output) {
        this.output = output;
    }

    public void add(Callable<T> piece) throws IOException {
        held.add(new FutureTask<>(piece));
        writeAllBut(PIECES_HELD);
    }

    /** Makes the pieces that no other thread has taken. Any thread may call it at any time. */
    public void help() {
        for (FutureTask<T> piece : held) {
            piece.run();
        }
    }

    public void finish() throws IOException {
        writeAllBut(0);
    }

    private void writeAllBut(int count) throws IOException {
        while (held.size() > count) {
            FutureTask<T> piece = held.remove();
            piece.run();
            try {
                output.write(piece.get());
            } catch (ExecutionException e) {
                throw new IOException("could not encode part of the file", e);
            } catch (InterruptedException _) {
                throw new InterruptedIOException("the run was stopped");
            }
        }
    }
}
