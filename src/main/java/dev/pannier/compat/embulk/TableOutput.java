package dev.pannier.compat.embulk;

import dev.pannier.compat.Address;
import dev.pannier.compat.Section;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Names;
import dev.pannier.transform.NameLists;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The database outputs. Every mode loads in one transaction, the direct ones too. */
final class TableOutput {
    private static final List<String> MODES =
            List.of("insert", "insert_direct", "truncate_insert", "replace", "merge", "merge_direct");
    private static final List<String> VALUE_TYPES = List.of(
            "coerce",
            "pass",
            "null",
            "string",
            "nstring",
            "date",
            "time",
            "timestamp",
            "decimal",
            "byte",
            "short",
            "int",
            "long",
            "float",
            "double",
            "boolean",
            "json");
    private static final Pattern PRIMARY_KEY = Pattern.compile("(?i)\\s*primary\\s+key\\s*\\(([^()]+)\\)\\s*");
    private static final String NAME = "(?:\"[^\"]+\"|`[^`]+`|[\\p{L}_][\\p{L}\\p{N}_$]*)";
    private static final Pattern RULE_PART = Pattern.compile("(?i)'[^']*'|VALUES\\s*\\(\\s*(?<incoming>" + NAME
            + ")\\s*\\)|(?:(?<table>" + NAME + ")\\.)?(?<column>" + NAME + ")(?<call>\\s*\\()?");

    private final Job job;
    private final Section out;
    private final String type;

    TableOutput(Job job, Section out, String type) {
        this.job = job;
        this.out = out;
        this.type = type;
    }

    Address translate(Address source) {
        String mode = out.choice("mode", null, MODES);
        Address sink = new Address("table:" + Connections.table(out));
        Connections.connect(job, out, type, "out", sink);
        Optional<String> before = out.text("before_load");
        if (mode.equals("replace") && before.isPresent()) {
            job.translation.warn(out.describe("before_load", "is not run in replace mode, as in Embulk"));
            before = Optional.empty();
        }
        boolean allowEmpty = out.flag("allow_empty", false);
        if (mode.startsWith("merge")) {
            merge(sink);
        } else if (mode.startsWith("insert")) {
            sink.with("mode", "append");
        } else if (job.isIncremental()) {
            throw out.problem(
                    "mode",
                    "is " + mode + " but the input is incremental, so each run would erase the rows of the one before."
                            + " Use insert or merge; if that is what you want, use insert with before_load: DELETE FROM ...");
        } else if (before.isPresent()) {
            // Embulk's before_load finds the table empty.
            before = before.map(script -> "DELETE FROM " + Connections.inSql(out, type) + ";\n" + script);
            sink.with("mode", "append").withUnless("minRows", allowEmpty ? 0 : 1, 0);
        } else {
            sink.with("mode", "truncate")
                    .withUnless("allowEmpty", allowEmpty, false)
                    .withUnless("evolve", mode.equals("replace"), false);
        }
        if (before.isPresent() && source.uri().startsWith("files:") && !job.isIncremental()) {
            // The script may delete what earlier files brought, so none of them can be passed over as loaded.
            source.with("repeat", true);
        }
        sink.withAny("before", before);
        out.text("after_load")
                .ifPresent(script -> sink.with(needsNoTransaction(script) ? "afterCommit" : "after", script));
        creation(sink);
        columnOptions(sink);
        out.tuning(
                "merge_keys",
                "merge_rule",
                "batch_size",
                "retry_limit",
                "retry_wait",
                "max_retry_wait",
                "temp_schema",
                "temp_database");
        out.tuning("max_table_name_length", "insert_method", "database_encoding");
        return sink;
    }

    private boolean needsNoTransaction(String script) {
        String commits = type.equals("mysql") ? "analyze|optimize|alter|create|drop|rename|truncate|grant" : "vacuum";
        return Pattern.compile("(?i)(^|;)\\s*(" + commits + ")\\b")
                .matcher(script)
                .find();
    }

    private void merge(Address sink) {
        List<String> rules = out.texts("merge_rule");
        Set<String> columns = new HashSet<>();
        job.columns().ifPresent(schema -> schema.names().forEach(name -> columns.add(Names.fold(name))));
        List<String[]> assignments =
                rules.stream().map(rule -> rule.split("=", 2)).toList();
        if (assignments.stream().anyMatch(sides -> sides.length < 2)) {
            throw out.problem("merge_rule", "must list assignments such as total = T.total + S.total");
        }
        assignments.forEach(sides -> columns.add(Names.fold(assigned(sides[0]))));
        sink.with("mode", "upsert")
                .withUnless(
                        "keys",
                        out.texts("merge_keys").stream().map(NameLists::quote).collect(Collectors.joining(", ")),
                        "")
                .withUnless(
                        "set",
                        assignments.stream()
                                .map(sides -> NameLists.quote(assigned(sides[0])) + " = "
                                        + qualified(sides[1].strip(), columns))
                                .collect(Collectors.joining(", ")),
                        "");
    }

    private static String assigned(String left) {
        return bare(left.strip().replaceFirst("^" + NAME + "\\.", ""));
    }

    private static String bare(String name) {
        return name.replaceAll("[\"`]", "");
    }

    /** Each plugin has its own words for the table's row and the incoming one, which are T and S here. */
    private String qualified(String expression, Set<String> columns) {
        Matcher part = RULE_PART.matcher(expression);
        return part.replaceAll(_ -> {
            String table = part.group("table");
            String column = part.group("column");
            String result = part.group();
            if (part.group("incoming") != null) {
                result = "S." + part.group("incoming");
            } else if (column != null && part.group("call") == null) {
                if (table == null
                        ? columns.contains(Names.fold(bare(column)))
                        : bare(table).equalsIgnoreCase(out.required("table"))) {
                    result = "T." + column;
                } else if ("excluded".equalsIgnoreCase(table)) {
                    result = "S." + column;
                }
            }
            return Matcher.quoteReplacement(result);
        });
    }

    /** A table that Pannier could not create as Embulk would is not created at all. */
    private void creation(Address sink) {
        Optional<Matcher> constraint = out.text("create_table_constraint").map(PRIMARY_KEY::matcher);
        boolean plain = constraint.map(Matcher::matches).orElse(true);
        constraint
                .filter(Matcher::matches)
                .ifPresent(
                        key -> sink.options().putIfAbsent("keys", key.group(1).replace('`', '"')));
        if (plain && !out.has("create_table_option")) {
            sink.with("create", true);
        } else {
            out.tuning("create_table_option");
            job.translation.warn(out.describe(
                    plain ? "create_table_option" : "create_table_constraint",
                    "is not supported, so the table must exist already"));
        }
    }

    private void columnOptions(Address sink) {
        ZoneId usualZone = Times.zone(out, "default_timezone", Times.UTC);
        Section options = out.section("column_options");
        List<String> sqlTypes = new ArrayList<>();
        for (String name : options.keys()) {
            Section column = options.section(name);
            column.text("type").ifPresent(sqlType -> sqlTypes.add(NameLists.quote(name) + " " + sqlType));
            ZoneId zone = Times.zone(column, "timezone", usualZone);
            conversion(name, column, !zone.equals(usualZone)).ifPresent(sql -> job.replace(Map.of(name, sql), zone));
        }
        sink.withUnless("sqlTypes", String.join(", ", sqlTypes), "").with("zone", usualZone);
    }

    /** The table's own type decides the rest. */
    private Optional<String> conversion(String name, Section column, boolean ownZone) {
        String value = Quote.name(name);
        String valueType = column.choice("value_type", "coerce", VALUE_TYPES);
        Optional<String> pattern = column.translated("timestamp_format", Times::printing);
        String sqlType = column.text("type", "").toLowerCase(Locale.ROOT);
        boolean timestamp = job.columns()
                .map(schema -> schema.column(schema.require(name, out.describe("column_options", "")))
                        .type()
                        .equals(ColumnType.INSTANT))
                .orElse(pattern.isPresent() || ownZone || valueType.matches("date|time"));
        if (valueType.equals("null")) {
            return Optional.of("NULL");
        } else if (!timestamp) {
            return Optional.empty();
        } else if (valueType.endsWith("string")
                || sqlType.matches(".*(char|text).*")
                || (pattern.isPresent() && valueType.equals("coerce") && sqlType.isEmpty())) {
            return Optional.of(
                    "format_time(" + value + ", " + Quote.text(pattern.orElse("yyyy-MM-dd HH:mm:ss.SSSSSS")) + ")");
        }
        return Stream.of("date", "time")
                .filter(part -> valueType.equals(part) || sqlType.matches(part + "\\b.*"))
                .findFirst()
                .or(() -> Optional.of("timestamp").filter(_ -> ownZone && !sqlType.matches(".*(tz|with time zone).*")))
                .map(part -> "CAST(" + value + " AS " + part + ")");
    }
}
