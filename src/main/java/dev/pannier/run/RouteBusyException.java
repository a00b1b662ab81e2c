package dev.pannier.run;

import dev.pannier.rows.PannierException;

/** Another process is running the route. */
public final class RouteBusyException extends PannierException {
    private static final long serialVersionUID = 1L;

    public RouteBusyException() {
        super("another process is running this route; wait for it to end");
    }
}
