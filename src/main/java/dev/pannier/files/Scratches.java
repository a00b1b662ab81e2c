package dev.pannier.files;

import java.io.Closeable;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.commons.io.IOUtils;

/** Lends out temporary files, since writing over one that is in the system's cache is far cheaper than growing another. */
final class Scratches implements Closeable {
    private final Queue<Scratch> spare = new ConcurrentLinkedQueue<>();

    Scratch take() throws IOException {
        Scratch used = spare.poll();
        return used == null ? new Scratch() : used;
    }

    void giveBack(Scratch scratch) {
        scratch.clear();
        spare.add(scratch);
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(spare.toArray(new Scratch[0]));
    }
}
