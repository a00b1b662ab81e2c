package dev.pannier.format;

import dev.pannier.format.csv.CsvStyle;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Spelling;
import java.nio.charset.Charset;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * Everything that says how to write files.
 *
 * @param columns those columns that are to have another type, a pattern or a zone
 * @param spelling the decimal mark, and the pattern of timestamps and instants that have none of their own
 */
public record WriteOptions(
        Packing packing,
        @Nullable Integer compressionLevel,
        @Nullable Schema columns,
        Spelling spelling,
        ZoneId zone,
        Charset charset,
        LineEnd lineEnd,
        CsvStyle csv) {}
