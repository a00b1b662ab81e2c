package dev.pannier.format.json;

import org.jspecify.annotations.Nullable;

/**
 * Where the records are in JSON files.
 *
 * @param root a JSON pointer to the record, or to an array of them, within each top-level value
 * @param recordColumn the column that takes each record whole
 */
public record JsonOptions(@Nullable String root, @Nullable String recordColumn, BadEscapes badEscapes) {
    /** What to do with a backslash sequence that JSON does not have. */
    public enum BadEscapes {
        FAIL,
        SKIP,
        UNESCAPE
    }
}
