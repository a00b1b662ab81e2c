package dev.pannier.format;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** A file's bytes as they are stored, still compressed. */
public interface Input {
    /** The name that messages show. Its extensions tell the format and the compression. */
    String name();

    /** The bytes from the start. It may be called more than once, as for a look at the header. */
    InputStream open() throws IOException;

    /** The file itself if it is on disk, which spares formats that need random access a copy. */
    default Optional<Path> localFile() {
        return Optional.empty();
    }

    /** A file on disk. */
    static Input of(Path file) {
        return new Input() {
            @Override
            public String name() {
                return file.toString();
            }

            @Override
            public InputStream open() throws IOException {
                return Files.newInputStream(file);
            }

            @Override
            public Optional<Path> localFile() {
                return Optional.of(file);
            }
        };
    }
}
