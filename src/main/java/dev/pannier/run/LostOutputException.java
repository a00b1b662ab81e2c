package dev.pannier.run;

import dev.pannier.rows.PannierException;

/** A committed publication can never be finished, since what was staged is gone. It is reported once and then dropped. */
public final class LostOutputException extends PannierException {
    private static final long serialVersionUID = 1L;

    public LostOutputException(String message) {
        super(message);
    }
}
