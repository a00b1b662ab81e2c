package dev.pannier.run;

import dev.pannier.rows.PannierException;

/** The rows landed, and something that follows the commit failed. The run fails, but the load must not be repeated. */
final class AfterCommitException extends PannierException {
    private static final long serialVersionUID = 1L;

    AfterCommitException(Throwable cause) {
        super("the rows were committed, but what follows the commit failed: " + Failures.describe(cause), cause);
    }
}
