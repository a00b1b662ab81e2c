package dev.pannier.rows;

import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * How a column's values are written as text. It travels with an untyped column, so that whoever types the column later
 * reads it as its source said to.
 *
 * @param pattern a {@code java.time} pattern
 * @param zone the zone of an instant that is written without one
 */
public record Spelling(@Nullable String pattern, @Nullable ZoneId zone) {
    public static final Spelling USUAL = new Spelling(null, null);
}
