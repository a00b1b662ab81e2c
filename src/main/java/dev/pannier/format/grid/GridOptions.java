package dev.pannier.format.grid;

import org.jspecify.annotations.Nullable;

/**
 * How the rows and columns of a CSV file or a sheet are laid out. Each part is the option of the same name.
 *
 * @param strict the header is the first row, and no row is blank or padded unless it is an empty line
 */
public record GridOptions(
        boolean header,
        int skipLines,
        boolean allowMissingColumns,
        boolean allowExtraColumns,
        boolean keepBlankRows,
        @Nullable String nullString,
        boolean quotedNull,
        boolean strict) {}
