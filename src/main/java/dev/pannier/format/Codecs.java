package dev.pannier.format;

import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.pannier.rows.ByteBuilder;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.jspecify.annotations.Nullable;

/** The library behind each compression. All three read members laid end to end as one stream. */
public final class Codecs {
    private static final int BUFFER = 64 * 1024;
    private static final int BZIP2_BLOCK = 100_000;

    private Codecs() {}

    public static InputStream expand(Compression compression, InputStream stored) throws IOException {
        InputStream buffered = new BufferedInputStream(stored, BUFFER);
        return switch (compression) {
            // The JDK's own reader ends quietly at a member that is slow to arrive or whose header is damaged.
            case GZIP ->
                GzipCompressorInputStream.builder()
                        .setInputStream(buffered)
                        .setDecompressConcatenated(true)
                        .get();
            case BZIP2 -> new BZip2CompressorInputStream(buffered, true);
            case ZSTD -> new ZstdInputStreamNoFinalizer(buffered);
            case NONE, ZIP -> throw new IllegalArgumentException(compression + " is not a stream");
        };
    }

    /** One whole member. */
    public static byte[] compress(Compression compression, @Nullable Integer level, ByteBuilder plain)
            throws IOException {
        if (compression == Compression.ZSTD) {
            try (ZstdCompressCtx zstd = new ZstdCompressCtx()) {
                return zstd.setLevel(level == null ? 3 : level)
                        .setChecksum(true)
                        .compress(plain.toByteArray());
            }
        }
        ByteBuilder packed = new ByteBuilder(plain.length() / 2);
        try (OutputStream out = compression == Compression.GZIP
                ? new LeveledGzip(packed, level == null ? 1 : level)
                : new BZip2CompressorOutputStream(
                        packed, Math.min(level == null ? 9 : level, plain.length() / BZIP2_BLOCK + 1))) {
            plain.writeTo(out);
        }
        return packed.toByteArray();
    }

    private static final class LeveledGzip extends GZIPOutputStream {
        LeveledGzip(OutputStream out, int level) throws IOException {
            super(out, BUFFER);
            def.setLevel(level);
        }
    }
}
