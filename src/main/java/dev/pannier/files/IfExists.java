package dev.pannier.files;

/** What a sink does where a file with other content is already there. */
public enum IfExists {
    FAIL,
    REPLACE,
    /** As REPLACE, even where an increment takes the place of the one before. */
    OVERWRITE,
    /** Adds to the end of a file on disk that nothing else writes. A reader may see part of a run. */
    APPEND
}
