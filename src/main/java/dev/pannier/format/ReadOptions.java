package dev.pannier.format;

import dev.pannier.format.csv.CsvSyntax;
import dev.pannier.format.grid.GridOptions;
import dev.pannier.format.json.JsonOptions;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Spelling;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/**
 * Everything that says how to read files.
 *
 * @param columns the declared columns, whose spellings already take in {@code spelling}
 * @param spelling how the source writes values
 */
public record ReadOptions(
        Packing packing,
        @Nullable Schema columns,
        Spelling spelling,
        Charset charset,
        GridOptions grid,
        CsvSyntax csv,
        JsonOptions json,
        @Nullable String sheet) {}
