package dev.pannier.run;

import dev.pannier.rows.PannierException;

/** Nothing was committed and trying again may work, as after a deadlock or a dropped connection. */
public final class TransientException extends PannierException {
    private static final long serialVersionUID = 1L;

    public TransientException(String message, Throwable cause) {
        super(message, cause);
    }
}
