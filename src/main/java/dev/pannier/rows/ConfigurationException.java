package dev.pannier.rows;

import org.jspecify.annotations.Nullable;

/** A route, option or property is wrong, so running again cannot help until it is edited. */
public final class ConfigurationException extends PannierException {
    private static final long serialVersionUID = 1L;

    public ConfigurationException(String message) {
        super(message);
    }

    public ConfigurationException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
