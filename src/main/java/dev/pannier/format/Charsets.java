package dev.pannier.format;

import dev.pannier.rows.ConfigurationException;
import java.nio.charset.Charset;
import java.util.Locale;

/** Finds a charset by the name that a person typed. */
public final class Charsets {
    private Charsets() {}

    public static Charset named(String name) {
        try {
            // To the JDK cp932 and cp949 are IBM's sets; to everybody else they are Microsoft's.
            return Charset.forName(
                    switch (name.strip().toLowerCase(Locale.ROOT)) {
                        case "cp932" -> "MS932";
                        case "cp949" -> "MS949";
                        case "utf-8-sig" -> "UTF-8";
                        default -> name.strip();
                    });
        } catch (IllegalArgumentException e) {
            throw new ConfigurationException(
                    "charset \"" + name + "\" is unknown; usual ones are UTF-8, UTF-16, windows-1252, cp932 and cp949",
                    e);
        }
    }
}
