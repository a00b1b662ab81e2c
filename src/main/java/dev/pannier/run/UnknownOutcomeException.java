package dev.pannier.run;

import dev.pannier.rows.PannierException;

/** A commit was sent and no answer came, so it may or may not have happened. */
public final class UnknownOutcomeException extends PannierException {
    private static final long serialVersionUID = 1L;

    public UnknownOutcomeException(String message, Throwable cause) {
        super(message, cause);
    }
}
