package dev.pannier.format;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;

/** An input as a file on disk, for formats that are read from their end. A copy is made only if it is not there already. */
public record LocalCopy(Path path, boolean temporary) implements Closeable {
    public static LocalCopy of(Input input) throws IOException {
        Optional<Path> local = input.localFile();
        if (local.isPresent()) {
            return new LocalCopy(local.get(), false);
        }
        LocalCopy copy = new LocalCopy(Files.createTempFile("pannier-", ".copy"), true);
        try (InputStream in = input.open();
                OutputStream out = Files.newOutputStream(copy.path)) {
            in.transferTo(out);
            return copy;
        } catch (IOException | RuntimeException e) {
            copy.close();
            throw e;
        }
    }

    /** The input as a channel, which leaves nothing behind once it is closed. */
    public static FileChannel open(Input input) throws IOException {
        LocalCopy file = of(input);
        return file.temporary
                ? FileChannel.open(file.path, StandardOpenOption.DELETE_ON_CLOSE)
                : FileChannel.open(file.path);
    }

    @Override
    public void close() throws IOException {
        if (temporary) {
            Files.deleteIfExists(path);
        }
    }
}
