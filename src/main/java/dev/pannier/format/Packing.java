package dev.pannier.format;

import org.jspecify.annotations.Nullable;

/**
 * How files are packed. What is null is told by each file's name.
 *
 * @param entry a glob for the entries of a zip archive to read
 * @param maxExpansion how many times its own size a compressed file may grow to
 */
public record Packing(
        @Nullable FileFormat format,
        @Nullable Compression compression,
        @Nullable String entry,
        int maxExpansion) {
    public FileFormat formatOf(String name) {
        return format != null ? format : FileFormat.of(name);
    }

    Compression compressionOf(String name) {
        return compression != null ? compression : Compression.of(name);
    }
}
