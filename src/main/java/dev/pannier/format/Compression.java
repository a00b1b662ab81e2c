package dev.pannier.format;

import java.util.Locale;

/** The ways in which a file may be compressed. */
public enum Compression {
    NONE,
    GZIP,
    BZIP2,
    ZSTD,
    ZIP;

    /** The compression that the name's last extension stands for. */
    public static Compression of(String name) {
        return switch (FileFormat.extension(name)) {
            case "gz", "gzip" -> GZIP;
            case "bz2", "bzip2" -> BZIP2;
            case "zst", "zstd" -> ZSTD;
            case "zip" -> ZIP;
            default -> NONE;
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
