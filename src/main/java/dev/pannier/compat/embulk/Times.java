package dev.pannier.compat.embulk;

import dev.pannier.compat.Section;
import dev.pannier.compat.Strftime;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Names;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.text.ValuePrinter;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.function.UnaryOperator;

/** The settings that many plugins have for times. */
final class Times {
    static final ZoneId UTC = ZoneId.of("UTC");
    static final String USUAL_OUTPUT = "%Y-%m-%d %H:%M:%S.%6N %z";

    private Times() {}

    static ZoneId zone(Section section, String key, ZoneId otherwise) {
        return section.translated(key, Times::zone).orElse(otherwise);
    }

    private static ZoneId zone(String name) {
        try {
            return ZoneId.of(name, ZoneId.SHORT_IDS);
        } catch (DateTimeException e) {
            throw new ConfigurationException(
                    name + " is not a time zone." + Names.suggest(name, ZoneId.getAvailableZoneIds()), e);
        }
    }

    static String printing(String format) {
        return pattern(format, Strftime::forPrinting);
    }

    static String parsing(String format) {
        return pattern(format, Strftime::forParsing);
    }

    private static String pattern(String format, UnaryOperator<String> fromRuby) {
        String pattern = format.startsWith("java:")
                ? format.substring("java:".length())
                : fromRuby.apply(format.replaceFirst("^ruby:", ""));
        // Making a printer is what checks a pattern.
        ValuePrinter.of(ColumnType.INSTANT, new Spelling(pattern, UTC));
        return pattern;
    }
}
