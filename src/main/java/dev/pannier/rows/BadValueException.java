package dev.pannier.rows;

/** One value does not fit. Whoever knows the row turns this into a {@link BadRow}. */
public final class BadValueException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String reason;

    /** The reason reads on from the value: {@code "abc"} + {@code "is not a whole number"}. */
    public BadValueException(String reason) {
        super(reason, null, false, false);
        this.reason = reason;
    }

    public String reason() {
        return reason;
    }
}
