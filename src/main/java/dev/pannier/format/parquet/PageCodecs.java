package dev.pannier.format.parquet;

import com.github.luben.zstd.Zstd;
import dev.pannier.format.Codecs;
import dev.pannier.format.Compression;
import dev.pannier.rows.ByteBuilder;
import io.airlift.compress.v3.lz4.Lz4JavaDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Set;
import java.util.zip.CRC32;
import org.apache.parquet.format.CompressionCodec;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/** Compresses and expands pages. */
final class PageCodecs {
    static final Set<CompressionCodec> READABLE = Set.of(
            CompressionCodec.UNCOMPRESSED,
            CompressionCodec.SNAPPY,
            CompressionCodec.GZIP,
            CompressionCodec.ZSTD,
            CompressionCodec.LZ4_RAW);

    private PageCodecs() {}

    static CompressionCodec of(@Nullable Compression compression) {
        if (compression == null) {
            return CompressionCodec.SNAPPY;
        }
        return compression == Compression.NONE
                ? CompressionCodec.UNCOMPRESSED
                : CompressionCodec.valueOf(compression.name());
    }

    static byte[] compress(@Nullable Compression compression, @Nullable Integer level, ByteBuilder page)
            throws IOException {
        if (compression != null) {
            return compression == Compression.NONE ? page.toByteArray() : Codecs.compress(compression, level, page);
        }
        byte[] packed = new byte[Snappy.maxCompressedLength(page.length())];
        return Arrays.copyOf(packed, Snappy.compress(page.array(), 0, page.length(), packed, 0));
    }

    static byte[] expand(CompressionCodec codec, byte[] packed, int from, int length) throws IOException {
        int count = packed.length - from;
        if (from < 0 || count < 0) {
            throw new IOException("a page has the wrong length");
        }
        if (codec == CompressionCodec.UNCOMPRESSED || count == 0) {
            return from == 0 ? packed : Arrays.copyOfRange(packed, from, packed.length);
        }
        byte[] page = new byte[length];
        long expanded = switch (codec) {
            // Native code trusts the length that the data states, so that is checked first.
            case SNAPPY ->
                Snappy.uncompressedLength(packed, from, count) == length
                        ? Snappy.uncompress(packed, from, count, page, 0)
                        : -1;
            case LZ4_RAW -> new Lz4JavaDecompressor().decompress(packed, from, count, page, 0, length);
            case ZSTD -> Zstd.decompressByteArray(page, 0, length, packed, from, count);
            default -> {
                try (InputStream in = Codecs.expand(Compression.GZIP, new ByteArrayInputStream(packed, from, count))) {
                    yield in.readNBytes(page, 0, length);
                }
            }
        };
        if (expanded != length) {
            throw new IOException("a page has the wrong length");
        }
        return page;
    }

    static int checksum(byte[] page) {
        CRC32 crc = new CRC32();
        crc.update(page);
        return (int) crc.getValue();
    }
}
