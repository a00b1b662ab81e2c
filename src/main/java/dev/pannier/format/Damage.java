package dev.pannier.format;

import dev.pannier.rows.PannierException;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The failure for a binary file that makes no sense. */
public final class Damage {
    private static final int LONGEST_DETAIL = 120;

    private Damage() {}

    /** The kind is what the file should have been. */
    public static PannierException of(String name, Object kind, Exception cause) {
        Throwable reason = cause instanceof UncheckedIOException ? cause.getCause() : cause;
        String detail = reason instanceof IOException ? reason.getMessage() : null;
        boolean shown = detail != null && detail.length() <= LONGEST_DETAIL && !detail.contains("Exception");
        return new PannierException(
                name + " is damaged, cut short or not " + kind + (shown ? " (" + detail + ")" : "")
                        + "; get the file again",
                cause);
    }
}
