package dev.pannier.files;

import dev.pannier.rows.PannierException;
import dev.pannier.run.Failures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;

/** A staged file on disk. */
final class DiskDraft implements Store.Draft {
    /** Syncing this often, in the background, leaves little to wait for at the end. */
    private static final long SYNC_BYTES = 16 << 20;

    private final Path file;
    private final String location;
    private final Tasks tasks;
    private final FileChannel channel;
    private final ReentrantLock syncing = new ReentrantLock();
    private long unsynced;

    /** A file that will replace another gets its permissions before any data, so that a private one stays private. */
    DiskDraft(Path file, Path target, String location, Tasks tasks) throws IOException {
        this.file = file;
        this.location = location;
        this.tasks = tasks;
        try {
            channel = FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        } catch (FileAlreadyExistsException e) {
            throw new StoreException(
                    "this file system takes " + location + " for the same name as another file of the run, as happens"
                            + " with values that differ only in case. Make them alike with rows:select",
                    e);
        } catch (IOException e) {
            throw cannotWrite(e);
        }
        if (DiskStore.UNIX && Files.exists(target)) {
            Files.setPosixFilePermissions(file, Files.getPosixFilePermissions(target));
        }
    }

    @Override
    public void write(byte[] bytes, int from, int count) throws IOException {
        try {
            ByteBuffer remaining = ByteBuffer.wrap(bytes, from, count);
            while (remaining.hasRemaining()) {
                channel.write(remaining);
            }
        } catch (IOException e) {
            throw cannotWrite(e);
        }
        unsynced += count;
        if (unsynced >= SYNC_BYTES && !syncing.isLocked()) {
            unsynced = 0;
            tasks.start(() -> sync(false));
        }
    }

    /** A failure here fails the run, since the system reports a lost write only once. */
    private void sync(boolean last) {
        syncing.lock();
        try {
            if (channel.isOpen()) {
                channel.force(last);
            }
            if (last) {
                channel.close();
            }
        } catch (IOException e) {
            throw cannotWrite(e);
        } finally {
            syncing.unlock();
        }
    }

    @Override
    public void finish() throws IOException {
        tasks.start(() -> {
            sync(true);
            try {
                DiskStore.syncFolder(Objects.requireNonNull(file.getParent()));
            } catch (IOException e) {
                throw cannotWrite(e);
            }
        });
    }

    private PannierException cannotWrite(IOException cause) {
        String reason = cause instanceof FileSystemException named && named.getReason() != null
                ? named.getReason()
                : Failures.describe(cause);
        return new StoreException("cannot write " + location + ": " + reason + ". Nothing was published", cause);
    }

    @Override
    public String token() {
        return file.toString();
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
