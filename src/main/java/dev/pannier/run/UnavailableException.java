package dev.pannier.run;

import dev.pannier.rows.PannierException;

/** A server was locked, silent or closed to this user. It says nothing against the rows, and a later run may succeed. */
public final class UnavailableException extends PannierException {
    private static final long serialVersionUID = 1L;

    public UnavailableException(String message, Throwable cause) {
        super(message, cause);
    }
}
