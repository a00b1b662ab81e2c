package dev.pannier.files;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Where files are kept. Locations are as {@link Locations} describes them. Thread-safe. */
public abstract sealed class Store permits DiskStore, S3Store {
    /** Empty if there is nothing there, or a folder. */
    abstract Optional<StoredFile> find(String location) throws IOException;

    final boolean isUnchanged(StoredFile file) throws IOException {
        return find(file.location()).equals(Optional.of(file));
    }

    /** Those of these files, which are in name order, that can be seen to be unchanged without asking for each. */
    Set<StoredFile> glanceAt(List<StoredFile> files) throws IOException {
        return Set.of();
    }

    /** The files that match, in any order. A folder that does not exist has none. */
    abstract List<StoredFile> list(Glob glob) throws IOException;

    /** True only where the store has folders and this one is not there. */
    abstract boolean lacksFolder(String folder);

    abstract InputStream open(StoredFile file) throws IOException;

    abstract Optional<Path> localFile(StoredFile file);

    /** Moves the file to a location that is free. */
    abstract void move(StoredFile file, String location) throws IOException;

    /** Does nothing if the file is not there. */
    abstract void delete(String location) throws IOException;

    abstract void writeEmpty(String location) throws IOException;

    /** The location as another process, in another working folder, would name it. */
    abstract String absolute(String location);

    /** Fails if files cannot be put in this folder, as far as can be told without changing anything. */
    abstract void checkWritable(String folder) throws IOException;

    /**
     * Starts staging files that will go under this folder.
     *
     * @param tasks takes the work that need not hold up the writer
     * @param leftovers is told what to {@link #discard} afterwards, before any data is in it
     */
    abstract Staging stage(String folder, Tasks tasks, Consumer<String> leftovers);

    /**
     * Gives a staged file its final name, in one step.
     *
     * @return false if the name is taken and may not be replaced, or the staged file is no longer there
     */
    abstract boolean place(String token, String location, IfExists ifExists) throws IOException;

    /** The leftover that placing this file does away with, if it has one of its own. */
    abstract Optional<String> usedUpByPlacing(String token, String location);

    /** Whether {@link #place} still has something to place. */
    abstract boolean isStaged(String token, String location) throws IOException;

    /** Makes the names that were placed in these folders outlast a power cut. */
    abstract void sync(Set<String> folders) throws IOException;

    /** Does nothing if the leftover is gone already. */
    abstract void discard(String leftover) throws IOException;

    /** One load's unpublished files. */
    @FunctionalInterface
    interface Staging {
        Draft create(String location) throws IOException;
    }

    /** A file being written where no reader looks. Closing it only releases what it holds in this process. */
    interface Draft extends Closeable {
        void write(byte[] bytes, int from, int count) throws IOException;

        /** There are no more bytes. They are durable once the tasks are done. */
        void finish() throws IOException;

        /** What {@link Store#place} needs, once the tasks are done. */
        String token();
    }
}
