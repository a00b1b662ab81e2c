package dev.pannier.format;

import dev.pannier.rows.PannierException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;

/** An open zip file, whose entries are checked against their recorded sizes and checksums as they are read. */
public final class Archive implements Closeable {
    private final String name;
    private final LocalCopy file;
    private final ZipFile zip;

    private Archive(String name, LocalCopy file, ZipFile zip) {
        this.name = name;
        this.file = file;
        this.zip = zip;
    }

    /** Opens the file, where {@code kind} says for a message what it should be. */
    public static Archive open(Input input, String kind, int maxExpansion) throws IOException {
        LocalCopy file = LocalCopy.of(input);
        long storedLength = Files.size(file.path());
        Archive archive;
        try {
            archive = new Archive(
                    input.name(), file, ZipFile.builder().setPath(file.path()).get());
        } catch (IOException | RuntimeException e) {
            file.close();
            throw Damage.of(input.name(), kind, new IOException("it has no readable zip directory", e));
        }
        try {
            double length = Collections.list(archive.zip.getEntries()).stream()
                    .mapToDouble(ZipArchiveEntry::getSize)
                    .sum();
            Expansion.check(input.name(), storedLength, (long) length, maxExpansion);
            return archive;
        } catch (RuntimeException e) {
            archive.close();
            throw e;
        }
    }

    public Path path() {
        return file.path();
    }

    /** The files in name order, each named {@code archive.zip!/entry.csv}. */
    public List<Entry> entries() {
        return Collections.list(zip.getEntries()).stream()
                .filter(entry -> !entry.isDirectory())
                .map(Entry::new)
                .sorted(Comparator.comparing(Entry::path))
                .toList();
    }

    @Override
    public void close() throws IOException {
        try (file) {
            zip.close();
        }
    }

    /** One file of the archive. */
    public final class Entry implements Input {
        private final ZipArchiveEntry entry;

        private Entry(ZipArchiveEntry entry) {
            this.entry = entry;
        }

        public String path() {
            return entry.getName();
        }

        @Override
        public String name() {
            return name + "!/" + path();
        }

        @Override
        public InputStream open() throws IOException {
            if (!zip.canReadEntryData(entry)) {
                throw new PannierException(name() + " is encrypted or compressed in an unusual way; unpack it first");
            }
            try {
                return new Verified(zip.getInputStream(entry));
            } catch (IOException e) {
                throw Damage.of(name(), Compression.ZIP, e);
            }
        }

        private final class Verified extends CheckedInputStream {
            private long length;

            Verified(InputStream in) {
                super(in, new CRC32());
            }

            @Override
            public int read() {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
            }

            @Override
            public int read(byte[] into, int from, int count) {
                try {
                    int read = super.read(into, from, count);
                    length += Math.max(read, 0);
                    if (length > entry.getSize() || (read < 0 && getChecksum().getValue() != entry.getCrc())) {
                        throw new IOException("its size or checksum is wrong");
                    }
                    return read;
                } catch (IOException e) {
                    throw Damage.of(name(), Compression.ZIP, e);
                }
            }
        }
    }
}
