package dev.pannier.run;

import dev.pannier.rows.PannierException;

/** Another run moved the position first, so this one is stale and commits nothing. */
public final class OvertakenException extends PannierException {
    private static final long serialVersionUID = 1L;

    public OvertakenException() {
        super("another run of this route committed first, so this one was dropped; nothing was written twice");
    }
}
