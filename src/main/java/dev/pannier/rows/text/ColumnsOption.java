package dev.pannier.rows.text;

import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ColumnType.Kind;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Names;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Spelling;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The {@code columns} option: {@code id long, "unit price" decimal(10,2), at instant 'yyyyMMdd HHmm' zone 'Asia/Seoul'}.
 * A quote inside quotes is doubled. A name alone is a column of untyped text.
 */
public final class ColumnsOption {
    private static final Pattern TYPE =
            Pattern.compile("(\\w+)\\s*(?:\\(\\s*(\\d{1,4})\\s*(?:,\\s*(\\d{1,4})\\s*)?\\))?");
    private static final Pattern COLUMN = Pattern.compile(
            "\\s*(?:\"(?<quoted>(?:[^\"]++|\"\")*+)\"|(?<bare>[^\\s,\"'][^,\"']*?))"
                    + "(?:\\s+(?<type>\\w+(?:\\s*\\([\\d\\s,]*\\))?)"
                    + "(?:\\s*'(?<pattern>(?:[^']++|'')*+)')?(?:\\s+zone\\s+'?(?<zone>[^\\s,']+)'?)?)?\\s*(?:,\\s*|$)",
            Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CHARACTER_CLASS);
    private static final Set<Kind> TEMPORAL = Set.of(Kind.DATE, Kind.TIME, Kind.TIMESTAMP, Kind.INSTANT);

    private ColumnsOption() {}

    /** The columns, each with its own pattern and zone as its spelling. */
    public static Schema parse(String option) {
        List<Column> columns = new ArrayList<>();
        Set<String> names = new HashSet<>();
        Matcher next = COLUMN.matcher(option);
        int at = 0;
        do {
            if (!next.region(at, option.length()).lookingAt()) {
                throw new ConfigurationException("columns cannot be read from \"" + option.substring(at)
                        + "\"; write it like: id long, \"unit price\" decimal(10,2), sold date 'yyyyMMdd'");
            }
            Column column = column(next);
            if (!names.add(column.name())) {
                throw new ConfigurationException("columns lists \"" + column.name() + "\" twice");
            }
            columns.add(column);
            at = next.end();
        } while (at < option.length());
        return new Schema(columns);
    }

    /** The option that {@link #parse} reads as these columns. */
    public static String print(Schema schema) {
        return schema.columns().stream().map(ColumnsOption::print).collect(Collectors.joining(", "));
    }

    /** One column as the option has it. */
    public static String print(Column column) {
        String name = column.name().matches("[\\p{L}\\p{N}_]+")
                ? column.name()
                : '"' + column.name().replace("\"", "\"\"") + '"';
        if (column.type().untyped()) {
            return name;
        }
        boolean temporal = TEMPORAL.contains(column.type().kind());
        String pattern = temporal ? column.spelling().pattern() : null;
        ZoneId zone = temporal ? column.spelling().zone() : null;
        return name + " " + column.type() + (pattern == null ? "" : " '" + pattern.replace("'", "''") + "'")
                + (zone == null ? "" : " zone '" + zone + "'");
    }

    /** One type, such as {@code decimal(10,2)}. */
    public static ColumnType parseType(String text) {
        Matcher type = TYPE.matcher(text.strip());
        List<String> kinds = Arrays.stream(Kind.values())
                .map(kind -> kind.name().toLowerCase(Locale.ROOT))
                .toList();
        String kind = type.matches() ? type.group(1).toLowerCase(Locale.ROOT) : "";
        if (!kinds.contains(kind) || (type.group(2) != null && !kind.equals("decimal"))) {
            throw new ConfigurationException("\"" + text + "\" is not a type; the types are " + String.join(", ", kinds)
                    + "." + Names.suggest(text, kinds));
        }
        return type.group(2) == null
                ? ColumnType.of(Kind.valueOf(kind.toUpperCase(Locale.ROOT)))
                : ColumnType.decimal(
                        Integer.parseInt(type.group(2)), type.group(3) == null ? 0 : Integer.parseInt(type.group(3)));
    }

    private static Column column(Matcher parts) {
        String quoted = parts.group("quoted");
        String name = quoted != null ? quoted.replace("\"\"", "\"") : parts.group("bare");
        if (parts.group("type") == null) {
            return new Column(name, ColumnType.UNTYPED);
        }
        try {
            if (quoted == null
                    && name.matches("(?is).*\\s(boolean|long|double|decimal|string|timestamp|instant)\\b.*")) {
                throw new ConfigurationException("a comma is missing, or else the name needs double quotes");
            }
            ColumnType type = parseType(parts.group("type"));
            String pattern = parts.group("pattern");
            String zone = parts.group("zone");
            if ((pattern != null || zone != null) && !TEMPORAL.contains(type.kind())) {
                throw new ConfigurationException("only dates and times take a pattern or a zone");
            }
            Spelling spelling = new Spelling(
                    pattern == null ? null : pattern.replace("''", "'"), zone == null ? null : ZoneId.of(zone));
            if (pattern != null) {
                // Making a parser is what checks a pattern.
                ValueParser.of(type, spelling);
            }
            return new Column(name, type, spelling);
        } catch (ConfigurationException | DateTimeException e) {
            throw new ConfigurationException("columns, at " + name + ": " + e.getMessage(), e);
        }
    }
}
