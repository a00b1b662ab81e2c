package dev.pannier.files;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Work that mostly waits for a disk or a server, a few at a time. After a failure nothing more is started. */
final class Tasks implements AutoCloseable {
    static final ThreadFactory THREAD_FACTORY =
            Thread.ofPlatform().daemon().name("pannier-files").factory();

    private static final int AT_ONCE = 8;

    private final Semaphore free = new Semaphore(AT_ONCE);
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private final ExecutorService threads = Executors.newCachedThreadPool(THREAD_FACTORY);
    private final List<Closeable> resources = new ArrayList<>();

    @FunctionalInterface
    interface Task {
        void run() throws IOException;
    }

    @FunctionalInterface
    interface Action<T> {
        void apply(T item) throws IOException;
    }

    static <T> void forEach(Collection<T> items, Action<T> action) throws IOException {
        if (items.size() == 1) {
            action.apply(items.iterator().next());
            return;
        }
        try (Tasks tasks = new Tasks()) {
            for (T item : items) {
                tasks.start(() -> action.apply(item));
            }
            tasks.finish();
        }
    }

    /** For what the tasks share. */
    <T extends Closeable> T closeAfterwards(T resource) {
        resources.add(resource);
        return resource;
    }

    /** Waits for a free place, which keeps a fast writer from running ahead. Throws what an earlier task threw. */
    void start(Task task) throws IOException {
        acquire(1);
        threads.execute(() -> {
            try {
                task.run();
            } catch (IOException | RuntimeException | Error e) {
                failure.compareAndSet(null, e);
            } finally {
                free.release();
            }
        });
    }

    /** Waits for every task, and throws the first failure. */
    void finish() throws IOException {
        acquire(AT_ONCE);
        free.release(AT_ONCE);
    }

    private void acquire(int places) throws IOException {
        try {
            free.acquire(places);
        } catch (InterruptedException _) {
            throw stopped();
        }
        Throwable thrown = failure.get();
        if (thrown != null) {
            free.release(places);
            if (thrown instanceof IOException io) {
                throw io;
            } else if (thrown instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) thrown;
        }
    }

    static void pause(Duration time) throws InterruptedIOException {
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException _) {
            throw stopped();
        }
    }

    private static InterruptedIOException stopped() {
        return new InterruptedIOException("the run was stopped");
    }

    /** Lets running tasks end, so that whatever they leave behind has been noted before it is cleaned up. */
    @Override
    public void close() {
        free.acquireUninterruptibly(AT_ONCE);
        free.release(AT_ONCE);
        threads.shutdown();
        resources.forEach(IOUtils::closeQuietly);
    }
}
