package dev.pannier.format;

import dev.pannier.rows.Batch;
import dev.pannier.rows.BatchReader;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Split;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Files as a format sees them: decompressed, and with each archive replaced by its entries. */
public final class Contents {
    private final List<? extends Input> files;
    private final Packing packing;

    /** Work on one file's content. */
    @FunctionalInterface
    public interface Visitor<T> {
        T visit(Input content) throws IOException;
    }

    Contents(List<? extends Input> files, Packing packing) {
        this.files = files;
        this.packing = packing;
    }

    /** Visits the contents in order until one gives an answer. */
    public <T> Optional<T> find(Visitor<Optional<T>> visitor) throws IOException {
        for (Input file : files) {
            try (Unpacked unpacked = new Unpacked(file)) {
                while (unpacked.remaining.hasNext()) {
                    Optional<T> answer = visitor.visit(unpacked.remaining.next());
                    if (answer.isPresent()) {
                        return answer;
                    }
                }
            }
        }
        return Optional.empty();
    }

    /** One split for each file. */
    public List<Split> splits(Visitor<BatchReader> opener) {
        List<Split> splits = new ArrayList<>();
        for (Input file : files) {
            splits.add(() -> new Reader(new Unpacked(file), opener));
        }
        return splits;
    }

    public boolean isOneFile() {
        return files.size() == 1 && packing.compressionOf(files.getFirst().name()) != Compression.ZIP;
    }

    /** The failure for input that does not show its columns. */
    public PannierException noColumns() {
        return new PannierException(
                (files.isEmpty() ? "the input" : files.getFirst().name())
                        + " is empty, so its columns are unknown; set columns if empty input is to be expected");
    }

    /** The format of all the files, which is that of the first. */
    FileFormat format() throws IOException {
        FileFormat stated = packing.format();
        return stated != null
                ? stated
                : find(content -> Optional.of(FileFormat.of(content.name()))).orElse(FileFormat.CSV);
    }

    private final class Unpacked implements Closeable {
        private final @Nullable Archive archive;
        private final Iterator<Input> remaining;

        Unpacked(Input file) throws IOException {
            Compression compression = packing.compressionOf(file.name());
            if (compression != Compression.ZIP) {
                archive = null;
                remaining = List.of(expanded(file, compression)).iterator();
                return;
            }
            Archive zip = Archive.open(file, "zip", packing.maxExpansion());
            archive = zip;
            remaining = zip.entries().stream()
                    .filter(entry -> isWanted(entry.path()))
                    .map(entry -> expanded(entry, Compression.of(entry.path())))
                    .iterator();
            if (!remaining.hasNext()) {
                zip.close();
                throw new PannierException(file.name() + " holds no file"
                        + (packing.entry() == null ? "" : " that matches the option entry, " + packing.entry()));
            }
        }

        @Override
        public void close() throws IOException {
            if (archive != null) {
                archive.close();
            }
        }
    }

    private boolean isWanted(String path) {
        String name = path.substring(path.lastIndexOf('/') + 1);
        if (path.startsWith("__MACOSX/") || name.startsWith(".") || name.equalsIgnoreCase("Thumbs.db")) {
            return false;
        }
        String glob = packing.entry();
        return glob == null
                || (glob.contains("/") ? path : name)
                        .matches(Pattern.quote(glob).replace("*", "\\E[^/]*\\Q"));
    }

    private Input expanded(Input file, Compression compression) {
        return compression == Compression.NONE ? file : new Expanded(file, compression, packing.maxExpansion());
    }

    private record Expanded(Input file, Compression compression, int maxExpansion) implements Input {
        @Override
        public String name() {
            return file.name();
        }

        @Override
        public InputStream open() throws IOException {
            if (compression == Compression.ZIP) {
                throw new PannierException(name() + " is an archive inside an archive; unpack the outer one first");
            }
            return new Expansion(name(), file.open(), compression, maxExpansion);
        }
    }

    private static final class Reader implements BatchReader {
        private final Unpacked unpacked;
        private final Visitor<BatchReader> opener;
        private @Nullable BatchReader current;

        Reader(Unpacked unpacked, Visitor<BatchReader> opener) {
            this.unpacked = unpacked;
            this.opener = opener;
        }

        @Override
        public @Nullable Batch next() throws IOException {
            Batch batch = current == null ? null : current.next();
            while (batch == null && unpacked.remaining.hasNext()) {
                closeCurrent();
                current = opener.visit(unpacked.remaining.next());
                batch = current.next();
            }
            return batch;
        }

        private void closeCurrent() throws IOException {
            BatchReader closing = current;
            current = null;
            if (closing != null) {
                closing.close();
            }
        }

        @Override
        public void close() throws IOException {
            try (unpacked) {
                closeCurrent();
            }
        }
    }
}
