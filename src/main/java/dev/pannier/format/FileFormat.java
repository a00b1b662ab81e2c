package dev.pannier.format;

import dev.pannier.rows.ConfigurationException;
import java.util.Locale;

/** The formats of files. */
public enum FileFormat {
    CSV,
    TSV,
    JSONL,
    JSON,
    PARQUET,
    XLSX;

    /** The format that the name's extension stands for, under any compression's. An unknown extension is CSV. */
    public static FileFormat of(String name) {
        String plain = Compression.of(name) == Compression.NONE ? name : name.substring(0, name.lastIndexOf('.'));
        String extension = extension(plain);
        return switch (extension) {
            case "tsv", "tab" -> TSV;
            case "jsonl", "ndjson" -> JSONL;
            case "json" -> JSON;
            case "parquet" -> PARQUET;
            case "xlsx", "xlsm" -> XLSX;
            case "xls", "xlsb", "ods", "avro", "orc", "xml", "pdf", "tar", "tgz", "xz", "7z", "rar", "lz4" ->
                throw new ConfigurationException(name + ": ." + extension + " files are not supported; use CSV, JSON"
                        + " Lines, Parquet or xlsx, or set format if the extension is misleading");
            default -> CSV;
        };
    }

    static String extension(String name) {
        int dot = name.lastIndexOf('.');
        return dot < 0 ? "" : name.substring(dot + 1).toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
