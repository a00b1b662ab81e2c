package dev.pannier.compat.embulk;

import dev.pannier.compat.Address;
import dev.pannier.compat.Section;
import dev.pannier.compat.Strftime;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.text.ColumnsOption;
import dev.pannier.transform.NameLists;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/** The {@code csv} and {@code json} parsers, as options of a {@code files:} source. */
final class Parsers {
    static final List<String> LINE_ENDS = List.of("CRLF", "LF", "CR");

    private static final String USUAL_INPUT = "%Y-%m-%d %H:%M:%S.%N %z";
    private static final String STRAY_QUOTES = "ACCEPT_STRAY_QUOTES_ASSUMING_NO_DELIMITERS_IN_FIELDS";
    private static final Map<String, ColumnType> TYPES = Map.of(
            "boolean",
            ColumnType.BOOLEAN,
            "long",
            ColumnType.LONG,
            "double",
            ColumnType.DOUBLE,
            "string",
            ColumnType.STRING,
            "timestamp",
            ColumnType.INSTANT,
            "json",
            ColumnType.JSON);

    private final Job job;
    private final Section parser;
    private final Address source;

    Parsers(Job job, Section parser, Address source) {
        this.job = job;
        this.parser = parser;
        this.source = source;
    }

    /** {@code keepsLineBreaks} is false where the output rewrites those inside a value anyway. */
    void translate(boolean keepsLineBreaks) {
        String type = parser.choice("type", null, List.of("csv", "json"));
        source.with("format", type)
                .withAny("charset", parser.text("charset").filter(name -> !name.equalsIgnoreCase("UTF-8")));
        String newline = parser.choice("newline", "CRLF", LINE_ENDS);
        if (type.equals("csv")) {
            csv();
            source.withAny("lineEndInField", Optional.of(newline).filter(_ -> keepsLineBreaks));
        } else {
            json();
        }
        if (!parser.flag("stop_on_invalid_record", true)) {
            source.with("maxRejects", "100%");
        } else if (!job.translation.isConversion()) {
            source.with(
                    "rejectAdvice",
                    "Correct the input, or write stop_on_invalid_record: false under parser:"
                            + " to skip bad rows and keep them in a reject file");
        }
    }

    private void csv() {
        if (parser.sections("columns").isEmpty()) {
            throw parser.problem("columns", "is required");
        }
        columns(column -> column.known("name").orElseThrow());
        String quote = parser.isNull("quote") ? "none" : character("quote", "\"");
        String escape = parser.isNull("escape") || quote.equals("none") ? quote : character("escape", "\\");
        String headerLines = parser.text("skip_header_lines", parser.flag("header_line", false) ? "1" : "0");
        source.with("header", false)
                .withUnless("skipLines", headerLines, 0)
                .with("delimiter", parser.text("delimiter", ","))
                .withUnless("quote", quote, "\"")
                .withUnless("escape", escape, quote)
                .withAny("nullString", parser.text("null_string"))
                .withUnless("quotedNull", parser.has("null_string"), false)
                .withAny("comment", parser.text("comment_line_marker"))
                .withUnless("trim", parser.flag("trim_if_not_quoted", false), false)
                .withUnless("allowMissingColumns", parser.flag("allow_optional_columns", false), false)
                .withUnless("allowExtraColumns", parser.flag("allow_extra_columns", false), false)
                .with("strict", true);
        String quotes = "ACCEPT_ONLY_RFC4180_ESCAPED";
        source.withUnless(
                "strayQuotes",
                parser.choice("quotes_in_quoted_fields", quotes, List.of(quotes, STRAY_QUOTES))
                        .equals(STRAY_QUOTES),
                false);
        if (parser.has("line_delimiter_recognized")) {
            source.with("onlyLineEnd", parser.choice("line_delimiter_recognized", null, LINE_ENDS));
        }
        parser.tuning("max_quoted_size_limit");
    }

    /** An empty quote is an old way of writing the usual one. */
    private String character(String key, String otherwise) {
        return parser.text(key).filter(text -> !text.isEmpty()).orElse(otherwise);
    }

    private void json() {
        source.withAny("root", parser.text("root").filter(root -> !root.isEmpty()));
        // An array at the top is always taken for records, where Embulk without this would skip it.
        parser.flag("flatten_json_array", false);
        source.withUnless(
                "badEscapes",
                parser.choice("invalid_string_escapes", "PASSTHROUGH", List.of("PASSTHROUGH", "SKIP", "UNESCAPE"))
                        .toLowerCase(Locale.ROOT),
                "passthrough");
        if (parser.sections("columns").isEmpty()) {
            parser.tuning("default_timezone", "default_timestamp_format", "default_date");
            source.with("recordColumn", "record").with("jsonDoubles", true);
            job.declare(Schema.of(new Column("record", ColumnType.JSON)));
        } else {
            columns(column -> column.known("element_at").orElseGet(() -> {
                String name = column.known("name").orElseThrow();
                return name.startsWith("/") ? "/" + name.replace("~", "~0").replace("/", "~1") : name;
            }));
        }
    }

    /** {@code keyOf} gives the name that the source finds a column by, which is renamed if it is not the column's own. */
    private void columns(Function<Section, String> keyOf) {
        ZoneId usualZone = Times.zone(parser, "default_timezone", Times.UTC);
        String usualPattern =
                parser.translated("default_timestamp_format", Times::parsing).orElse(Strftime.forParsing(USUAL_INPUT));
        List<Column> read = new ArrayList<>();
        List<Column> shown = new ArrayList<>();
        List<String> renames = new ArrayList<>();
        Map<ZoneId, Map<String, String>> dated = new LinkedHashMap<>();
        parser.tuning("default_date");
        for (Section column : parser.sections("columns")) {
            String name = column.required("name");
            ColumnType type = Objects.requireNonNull(TYPES.get(column.choice("type", null, TYPES.keySet())));
            String key = keyOf.apply(column);
            Spelling spelling = Spelling.USUAL;
            String printed = null;
            column.tuning("format", "timezone", "date");
            if (type.equals(ColumnType.INSTANT)) {
                String pattern = column.translated("format", Times::parsing).orElse(usualPattern);
                ZoneId zone = Times.zone(column, "timezone", usualZone);
                spelling = new Spelling(pattern, zone);
                printed = column.known("format").orElse(Times.USUAL_OUTPUT);
                onDefaultDate(column, name, pattern)
                        .ifPresent(sql -> dated.computeIfAbsent(zone, _ -> new LinkedHashMap<>())
                                .put(name, sql));
            }
            if (!key.equals(name)) {
                renames.add(NameLists.quote(key) + " AS " + NameLists.quote(name));
            }
            read.add(new Column(key, type, spelling));
            shown.add(new Column(name, type, new Spelling(printed, null)));
        }
        if (read.stream().map(Column::name).distinct().count() < read.size()
                || shown.stream().map(Column::name).distinct().count() < read.size()) {
            throw parser.problem("columns", "has one name twice; give each column its own");
        }
        source.with("columns", ColumnsOption.print(new Schema(read)));
        source.withUnless(
                "jsonDoubles", read.stream().anyMatch(column -> column.type().equals(ColumnType.JSON)), false);
        if (!renames.isEmpty()) {
            job.add(new Address("rows:rename").with("columns", String.join(", ", renames)));
        }
        dated.forEach((zone, expressions) -> job.replace(expressions, zone));
        job.declare(new Schema(shown));
    }

    /** A time with no date is read as one of 1 January 1970, and then moved. */
    private Optional<String> onDefaultDate(Section column, String name, String pattern) {
        Section stated = column.has("date") ? column : parser;
        String key = column.has("date") ? "date" : "default_date";
        String date = stated.known(key).orElse("1970-01-01");
        if (!date.matches("\\d{4}-\\d\\d-\\d\\d")) {
            throw stated.problem(key, "must be like 2024-03-01");
        }
        boolean timeOnly = !pattern.startsWith("epoch")
                && !pattern.replaceAll("'[^']*'", "").matches(".*[yuMdD].*");
        return Optional.of(Quote.name(name))
                .filter(_ -> timeOnly && !date.equals("1970-01-01"))
                .map(value -> "CAST(" + Quote.text(date + " ") + " || CAST(" + value + " AS time) AS instant)");
    }
}
