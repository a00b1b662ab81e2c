package dev.pannier.state;

import dev.pannier.rows.PannierException;
import dev.pannier.run.Failures;
import dev.pannier.run.PrivateFiles;
import dev.pannier.run.RouteBusyException;
import dev.pannier.run.StateStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Route locks on one machine: files locked through the system, which lets go of them when the process dies. */
record FileLocks(Path folder) implements RouteLocks {
    /** Closing any channel on a file drops the process's lock on it, so a second one is never opened. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    @Override
    public StateStore.Lock lock(String routeId) {
        Path file = folder.resolve("locks").resolve(StateTables.key(routeId)).toAbsolutePath();
        if (!HELD.add(file)) {
            throw new RouteBusyException();
        }
        try {
            FileChannel channel = FileChannel.open(PrivateFiles.createFile(file), StandardOpenOption.WRITE);
            if (channel.tryLock() == null) {
                release(channel, file);
                throw new RouteBusyException();
            }
            return () -> release(channel, file);
        } catch (IOException e) {
            HELD.remove(file);
            throw new PannierException("the state in " + folder + " cannot be used: " + Failures.describe(e), e);
        }
    }

    private static void release(FileChannel channel, Path file) {
        try {
            channel.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            HELD.remove(file);
        }
    }
}
