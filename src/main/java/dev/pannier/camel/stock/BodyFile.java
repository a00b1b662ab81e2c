package dev.pannier.camel.stock;

import dev.pannier.camel.files.FormatOptions;
import dev.pannier.format.Compression;
import dev.pannier.format.FileFormat;
import dev.pannier.format.Input;
import dev.pannier.rows.Batches;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Rejects;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.StreamCache;
import org.apache.camel.WrappedFile;
import org.jspecify.annotations.Nullable;

/** A body of bytes or text, read as a file in the format that its name tells. With no name, it is JSON or else CSV. */
final class BodyFile implements Input, Closeable {
    private final String name;
    private final FormatOptions format = new FormatOptions();
    private byte[] bytes = new byte[0];
    private @Nullable Path file;
    private boolean ownsFile;

    BodyFile(String name) {
        this.name = name;
    }

    /** A stream is first copied to disk, since a reader looks at the header before it reads the rows. */
    Batches read(Exchange exchange, Object body, ZoneId zone, Rejects rejects) throws IOException {
        Object content =
                body instanceof WrappedFile<?> wrapped && wrapped.getFile() instanceof File local ? local : body;
        switch (content) {
            case String text -> bytes = text.getBytes(StandardCharsets.UTF_8);
            case byte[] raw -> bytes = raw;
            case File _, Path _ -> file = Path.of(content.toString());
            default -> copy(exchange, content);
        }
        if (!(content instanceof String)
                && exchange.getProperty(ExchangePropertyKey.CHARSET_NAME) instanceof String charset) {
            format.setCharset(charset);
        }
        if (content instanceof String || exchange.getProperty(StockSteps.UNPACKED) != null) {
            format.setCompression(Compression.NONE);
        }
        if (bytes.length > 0 && (bytes[0] == '{' || bytes[0] == '[') && !name.endsWith(".csv")) {
            format.setFormat(FileFormat.JSON);
        }
        return format.reader(zone).read(List.of(this), rejects);
    }

    private void copy(Exchange exchange, Object content) throws IOException {
        file = Files.createTempFile("pannier-", ".body");
        ownsFile = true;
        try (OutputStream out = Files.newOutputStream(file)) {
            if (content instanceof StreamCache cache) {
                cache.reset();
                cache.writeTo(out);
                cache.reset();
                return;
            }
            try (InputStream in =
                    exchange.getContext().getTypeConverter().convertTo(InputStream.class, exchange, content)) {
                if (in == null) {
                    throw new PannierException(name + " holds a "
                            + content.getClass().getSimpleName() + ", which is neither a file nor rows");
                }
                in.transferTo(out);
            }
        }
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public InputStream open() throws IOException {
        return file == null ? new ByteArrayInputStream(bytes) : Files.newInputStream(file);
    }

    @Override
    public Optional<Path> localFile() {
        return Optional.ofNullable(file);
    }

    @Override
    public void close() throws IOException {
        if (ownsFile && file != null) {
            Files.deleteIfExists(file);
        }
    }
}
