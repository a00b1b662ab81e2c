package dev.pannier.rows;

import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * How a column's values are written as text. It travels with an untyped column, so that whoever types the column later
 * reads it as its source said to.
 *
 * @param pattern a {@code java.time} pattern
 * @param zone the zone of an instant that is written without one
 * @param dateOrder settles {@code 03/04/2024}
 * @param strict numbers are plain, nothing is padded with spaces, and empty text is not NULL
 * @param jsonDoubles fractions inside JSON values are respelled as doubles, not kept as written
 */
public record Spelling(
        @Nullable String pattern,
        @Nullable ZoneId zone,
        DecimalMark decimalMark,
        @Nullable DateOrder dateOrder,
        boolean strict,
        boolean jsonDoubles) {
    public static final Spelling USUAL = new Spelling(null, null);

    /** What is known of the character that sets off a number's fraction. */
    public enum DecimalMark {
        /** Nothing is stated: {@code 1.234} is a fraction and {@code 1,234} is ambiguous. */
        USUAL,
        /** Nothing is stated and the file looks continental, so {@code 1.234} is ambiguous too. */
        DOUBTFUL,
        POINT,
        COMMA
    }

    /** The order of day and month in a date that ends with its year. */
    public enum DateOrder {
        DMY,
        MDY
    }

    public Spelling(@Nullable String pattern, @Nullable ZoneId zone) {
        this(pattern, zone, DecimalMark.USUAL, null, false, false);
    }

    public Spelling withPattern(@Nullable String newPattern) {
        return new Spelling(newPattern, zone, decimalMark, dateOrder, strict, jsonDoubles);
    }

    /** This spelling, with the given zone unless it has its own. */
    public Spelling orZone(@Nullable ZoneId fallback) {
        return zone != null ? this : new Spelling(pattern, fallback, decimalMark, dateOrder, strict, jsonDoubles);
    }

    public Spelling withDecimalMark(DecimalMark mark) {
        return new Spelling(pattern, zone, mark, dateOrder, strict, jsonDoubles);
    }

    /** This column's own pattern and zone, with everything else as its source says. */
    public Spelling within(Spelling source) {
        return new Spelling(pattern, zone, source.decimalMark, source.dateOrder, source.strict, source.jsonDoubles)
                .orZone(source.zone);
    }
}
