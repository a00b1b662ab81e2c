package dev.pannier.rows;

import org.jspecify.annotations.Nullable;

/** A failure whose message is written for the user: it names the place, the cause and what to do. */
public class PannierException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public PannierException(String message) {
        super(message);
    }

    public PannierException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
