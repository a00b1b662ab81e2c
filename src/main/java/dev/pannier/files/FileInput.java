package dev.pannier.files;

import dev.pannier.format.Input;
import dev.pannier.run.Count;
import dev.pannier.run.Tally;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/** A listed file as a format reads it. Reading it also counts its bytes and takes its fingerprint. */
final class FileInput implements Input {
    private final Store store;
    private final StoredFile file;
    private final IOSupplier<InputStream> opener;
    private final Tally tally;
    private final AtomicLong furthest = new AtomicLong();
    private volatile @Nullable String fingerprint;

    /** The inputs of files that will be read in this order. */
    static List<FileInput> of(Store store, List<StoredFile> files, Tally tally) {
        Prefetch prefetch = new Prefetch(store, files);
        return IntStream.range(0, files.size())
                .mapToObj(index -> new FileInput(store, files.get(index), () -> prefetch.open(index), tally))
                .toList();
    }

    private FileInput(Store store, StoredFile file, IOSupplier<InputStream> opener, Tally tally) {
        this.opener = opener;
        this.store = store;
        this.file = file;
        this.tally = tally;
    }

    StoredFile file() {
        return file;
    }

    @Override
    public String name() {
        return file.location();
    }

    @Override
    public Optional<Path> localFile() {
        return store.localFile(file);
    }

    @Override
    public InputStream open() throws IOException {
        InputStream in;
        try {
            in = opener.get();
        } catch (NoSuchFileException _) {
            throw StoreException.changed(file);
        }
        Fingerprint seen = new Fingerprint();
        return new BulkInputStream() {
            @Override
            int readSome(byte[] into, int from, int count) throws IOException {
                int read = in.read(into, from, count);
                seen.write(into, from, Math.max(read, 0));
                if (seen.size() > file.size() || (read < 0 && seen.size() < file.size())) {
                    throw StoreException.changed(file);
                } else if (seen.size() == file.size()) {
                    fingerprint = seen.toString();
                }
                reached(seen.size());
                return read;
            }

            @Override
            public void close() throws IOException {
                in.close();
            }
        };
    }

    /** A look at the header reads the first bytes twice; they count once. */
    private void reached(long position) {
        tally.add(Count.BYTES_READ, Math.max(0, position - furthest.getAndAccumulate(position, Math::max)));
    }

    /** Reads the file once more if the format did not read it from end to end. */
    String fingerprint() throws IOException {
        String known = fingerprint;
        return known == null ? Fingerprint.of(store, file) : known;
    }

    /** {@code seen} are files that are already known to be unchanged. */
    void checkUnchanged(Set<StoredFile> seen) throws IOException {
        if (!seen.contains(file) && !store.isUnchanged(file)) {
            throw StoreException.changed(file);
        }
        reached(file.size());
    }
}
