package dev.pannier.run;

import dev.pannier.rows.ConfigurationException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a number of bytes as routes write it. */
public final class Sizes {
    private static final Pattern SIZE = Pattern.compile("(?i)([1-9]\\d{0,11})\\s*(?:([KMG])(i?))?B?");

    private Sizes() {}

    /** Reads {@code 500kB}, {@code 128MB} or {@code 1GiB}; {@code option} is named if the text is none of those. */
    public static long parse(String option, String text) {
        Matcher size = SIZE.matcher(text.strip());
        if (!size.matches()) {
            throw new ConfigurationException(
                    option + "=" + text + " is not a size; write it like 500kB, 128MB or 1GiB");
        }
        int power = size.group(2) == null ? 0 : 1 + "KMG".indexOf(size.group(2).toUpperCase(Locale.ROOT));
        int unit = power > 0 && size.group(3).isEmpty() ? 1000 : 1024;
        return (long) (Long.parseLong(size.group(1)) * Math.pow(unit, power));
    }
}
