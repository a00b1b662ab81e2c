package dev.pannier.rows;

/** Where bad rows go. Safe to call from several threads. */
@FunctionalInterface
public interface Rejects {
    /** Fails on the first bad row. */
    Rejects NONE_ALLOWED = row -> {
        throw new PannierException(row.describe());
    };

    /** Keeps the row, which the caller then leaves out, or throws if the run may not have another. */
    void reject(BadRow row);

    /** Notes a row that is left out as blank, although it could also be a row of NULLs. */
    default void passOver(Place blankRow) {}
}
