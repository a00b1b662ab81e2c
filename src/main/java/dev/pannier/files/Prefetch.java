package dev.pannier.files;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Opens a run's files, fetching the small ones that come next meanwhile, so that each does not cost a round trip. */
final class Prefetch {
    private static final int FILES_AHEAD = 24;
    private static final int SMALL_BYTES = 512 * 1024;
    private static final Executor THREADS = new ThreadPoolExecutor(
            0, Integer.MAX_VALUE, 1, TimeUnit.SECONDS, new SynchronousQueue<>(), Tasks.THREAD_FACTORY);

    private final Store store;
    private final List<StoredFile> files;
    private final Map<Integer, CompletableFuture<byte[]>> fetched = new HashMap<>();
    private int furthest;

    Prefetch(Store store, List<StoredFile> files) {
        this.store = store;
        this.files = files;
    }

    InputStream open(int index) throws IOException {
        CompletableFuture<byte[]> early = store.localFile(files.get(index)).isPresent() ? null : advanceTo(index);
        try {
            return early == null ? store.open(files.get(index)) : new ByteArrayInputStream(early.join());
        } catch (CompletionException e) {
            if (e.getCause() instanceof UncheckedIOException io) {
                throw io.getCause();
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }

    private synchronized @Nullable CompletableFuture<byte[]> advanceTo(int index) {
        if (furthest > index + 2 * FILES_AHEAD) {
            // A format that has looked through many files for their columns now starts again.
            fetched.clear();
            furthest = index;
        }
        while (furthest < Math.min(index + FILES_AHEAD, files.size() - 1)) {
            StoredFile file = files.get(++furthest);
            if (file.size() <= SMALL_BYTES) {
                fetched.put(furthest, CompletableFuture.supplyAsync(() -> read(file), THREADS));
            }
        }
        return fetched.remove(index);
    }

    private byte[] read(StoredFile file) {
        try (InputStream in = store.open(file)) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
