package dev.pannier.run;

import java.util.Locale;

/** What a load counts. Always: read = written + filtered + rejected + superseded. */
public enum Count {
    READ,
    WRITTEN,
    FILTERED,
    REJECTED,
    /** Rows left out because another row of the run has the same key. */
    SUPERSEDED,
    INSERTED,
    UPDATED,
    UNCHANGED,
    DELETED,
    FILES_READ,
    FILES_WRITTEN,
    BYTES_READ,
    /** The input's size, where the source knows it, for showing progress. */
    BYTES_EXPECTED,
    BYTES_WRITTEN,
    /** Records that a topic still held beyond this run. */
    LAG;

    /** The name in reports and headers, such as {@code bytesRead}. */
    public String label() {
        String[] words = name().toLowerCase(Locale.ROOT).split("_", 2);
        return words.length == 1
                ? words[0]
                : words[0] + Character.toUpperCase(words[1].charAt(0)) + words[1].substring(1);
    }
}
