package dev.pannier.compat;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.run.Failures;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Reads a configuration file as people save it. */
public final class ConfigText {
    private static final Pattern PASTED_INDENT = Pattern.compile("(?m)^[ -]*[\\p{Zs}&&[^ ]]");
    private static final Pattern QUOTED_OR_SPACE =
            Pattern.compile("(\"(?:[^\"\\\\\\n]|\\\\.)*+\"|'[^'\\n]*+')|\\p{Zs}");

    private ConfigText() {}

    /** The text as it is, less a byte order mark. */
    public static String exact(Path file) {
        try {
            return Files.readString(file).replaceFirst("^\uFEFF", "");
        } catch (CharacterCodingException e) {
            throw new ConfigurationException(file + " is not UTF-8 text; save it as UTF-8", e);
        } catch (IOException e) {
            throw new ConfigurationException(file + " cannot be read: " + Failures.describe(e), e);
        }
    }

    /** A page that is indented with no-break spaces has them between its words too; only quoted ones are kept. */
    public static String read(Path file) {
        String text = exact(file);
        return PASTED_INDENT.matcher(text).find()
                ? QUOTED_OR_SPACE.matcher(text).replaceAll(found -> found.group(1) == null ? " " : "$1")
                : text;
    }
}
