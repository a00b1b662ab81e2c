package dev.pannier.compat.embulk;

import dev.pannier.compat.Address;
import dev.pannier.compat.Section;
import dev.pannier.transform.NameLists;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The database inputs. */
final class TableInput {
    private static final String PLAIN_NAMES = "\\s*[\\p{L}_][\\p{L}\\p{N}_]*(\\s*,\\s*[\\p{L}_][\\p{L}\\p{N}_]*)*\\s*";
    private static final List<String> TYPES = List.of("boolean", "long", "double", "string", "json", "timestamp");
    private static final Map<String, String> BY_SQL_TYPE = Map.of(
            "date",
            "date",
            "time",
            "time",
            "timestamp",
            "timestamp",
            "datetime",
            "timestamp",
            "datetime2",
            "timestamp",
            "timestamptz",
            "instant",
            "decimal",
            "decimal",
            "numeric",
            "decimal",
            "bigint",
            "long",
            "json",
            "json");

    private final Job job;
    private final Section in;
    private final String type;

    TableInput(Job job, Section in, String type) {
        this.job = job;
        this.in = in;
        this.type = type;
    }

    /** For text, times become instants, as they do in Embulk; between tables they keep their types. */
    Address translate(boolean forText) {
        Address source = new Address("table:" + (in.has("query") ? job.translation.name() : Connections.table(in)));
        Connections.connect(job, in, type, "in", source);
        select(source.with("zone", job.localZone));
        if (in.flag("incremental", false)) {
            increment(source);
        }
        in.tuning("incremental_columns", "last_record", "use_raw_query_with_incremental", "fetch_rows");
        for (String key : List.of("before_setup", "before_select", "after_select")) {
            in.unsupported(key, null, "Run the statement as a step of its own, before or after Pannier");
        }
        convertColumns(forText);
        return source;
    }

    private void select(Address source) {
        String select = in.text("select", "*").strip();
        if (in.has("query")) {
            for (String key : List.of("table", "select", "where", "order_by")) {
                in.unsupported(key, null, "It cannot go with query");
            }
            source.with("query", in.required("query"));
        } else if (in.has("order_by") || !(select.equals("*") || select.matches(PLAIN_NAMES))) {
            String table = Connections.inSql(in, type);
            source.with(
                    "query",
                    "SELECT " + select + "\nFROM " + table
                            + in.text("where").map(where -> "\nWHERE " + where).orElse("")
                            + in.text("order_by")
                                    .map(order -> "\nORDER BY " + order)
                                    .orElse(""));
        } else {
            source.withUnless("columns", select, "*").withAny("where", in.text("where"));
        }
    }

    /** Without a diff file Embulk starts from the config's last_record every time, and so does this. */
    private void increment(Address source) {
        List<String> cursor = in.texts("incremental_columns");
        List<String> last = in.texts("last_record");
        if (!cursor.isEmpty() && !last.isEmpty() && cursor.size() != last.size()) {
            throw in.problem("last_record", "must have one value for each of incremental_columns");
        }
        if (job.resumes
                || job.translation.isConversion()
                || !last.isEmpty()
                || in.flag("use_raw_query_with_incremental", false)) {
            job.readNew(source);
            source.with(
                            "cursor",
                            cursor.isEmpty()
                                    ? "primary key"
                                    : cursor.stream().map(NameLists::quote).collect(Collectors.joining(", ")))
                    .withUnless(
                            "startAfter",
                            last.stream()
                                    .map(value -> value.matches("(?s).*[,'\"()].*") ? Quote.text(value) : value)
                                    .collect(Collectors.joining(", ")),
                            "");
        }
    }

    private void convertColumns(boolean forText) {
        ZoneId usualZone = Times.zone(in, "default_timezone", Times.UTC);
        Section options = in.section("column_options");
        Map<String, String> expressions = new LinkedHashMap<>();
        for (String name : options.keys()) {
            conversion(options.section(name), Quote.name(name), null, usualZone)
                    .ifPresent(sql -> expressions.put(name, sql));
        }
        job.replace(expressions, job.localZone);
        Section defaults = in.section("default_column_options");
        for (String sqlType : defaults.keys()) {
            String kind = BY_SQL_TYPE.get(sqlType.toLowerCase(Locale.ROOT));
            if (kind == null) {
                throw defaults.problem(
                        sqlType,
                        "is not supported; name the columns in column_options, or use one of "
                                + new TreeSet<>(BY_SQL_TYPE.keySet()));
            }
            conversion(defaults.section(sqlType), "value", kind, usualZone).ifPresent(sql -> each(kind, sql));
        }
        if (forText) {
            each("date, time, timestamp", "CAST(value AS instant)");
        }
    }

    private void each(String types, String sql) {
        job.add(new Address("rows:each").with("types", types).with("sql", sql).with("zone", job.localZone));
    }

    private static Optional<String> conversion(Section option, String value, @Nullable String kind, ZoneId usualZone) {
        String read = option.choice(
                "value_type",
                "coalesce",
                List.of(
                        "coalesce",
                        "string",
                        "long",
                        "double",
                        "float",
                        "boolean",
                        "json",
                        "decimal",
                        "date",
                        "time",
                        "timestamp"));
        String wanted = option.has("type") ? option.choice("type", null, TYPES) : read.replace("float", "double");
        ZoneId zone = Times.zone(option, "timezone", usualZone);
        Optional<String> pattern = option.translated("timestamp_format", Times::printing)
                .or(() -> Optional.of("yyyy-MM-dd HH:mm:ss")
                        .filter(_ -> "timestamp".equals(kind) || "instant".equals(kind)));
        if (wanted.equals("string") && pattern.isPresent() && !read.equals("string")) {
            return Optional.of(
                    "format_time(" + value + ", " + Quote.text(pattern.get()) + ", " + Quote.text(zone) + ")");
        }
        return Optional.of(wanted)
                .filter(name -> TYPES.contains(name) && !name.equals("timestamp"))
                .map(name -> "CAST(" + value + " AS " + name + ")");
    }
}
