package dev.pannier.transform.sql;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes random, well-typed expressions that PostgreSQL and the steps both understand. */
final class RandomSql {
    /** Each placeholder in braces stands for an expression of that type. Parentheses are few, to test precedence. */
    private static final Map<String, List<String>> FORMS = Map.of(
            "bool",
                    List.of(
                            "{bool} AND {bool}",
                            "{bool} OR {bool}",
                            "NOT {bool}",
                            "({bool})",
                            "({bool}) IS NOT TRUE",
                            "({bool}) IS FALSE",
                            "{long} {op} {long}",
                            "{decimal} {op} {long}",
                            "{decimal} {op} {decimal}",
                            "{double} {op} {double}",
                            "{text} {op} {text}",
                            "{date} {op} {date}",
                            "{timestamp} {op} {date}",
                            "{instant} {op} {instant}",
                            "{instant} {op} {timestamp}",
                            "{date} {op} '2024-03-01'",
                            "{long} IN (0, 1, -3, 7)",
                            "{long} NOT IN (2, NULL)",
                            "{decimal} IN (1.5, 2, {long})",
                            "{text} IN ('a', '', '金額')",
                            "{long} BETWEEN {long} AND {long}",
                            "{decimal} NOT BETWEEN -1 AND {decimal}",
                            "{text} IS NULL",
                            "{long} IS NOT NULL",
                            "{long} IS DISTINCT FROM {long}",
                            "{text} IS NOT DISTINCT FROM {text}",
                            "{text} LIKE {like}",
                            "{text} NOT LIKE {like}",
                            "{text} ILIKE {like}",
                            "{text} LIKE 'a!%%' ESCAPE '!'",
                            "({text}) ~ '^a.*[b%]'"),
            "long",
                    List.of(
                            "{long} + {long}",
                            "{long} - {long}",
                            "{long} * {long}",
                            "{long} / NULLIF({long}, 0)",
                            "{long} % 3",
                            "({long})",
                            "-({long})",
                            "abs({long})",
                            "length({text})",
                            "strpos({text}, {text})",
                            "coalesce({long}, {long})",
                            "greatest({long}, {long})",
                            "CASE WHEN {bool} THEN {long} ELSE {long} END",
                            "CASE ({long}) WHEN 1 THEN {long} WHEN 0 THEN {long} END",
                            "CAST({decimal} AS bigint)",
                            "CAST({double} AS bigint)",
                            "(({date}) - ({date}))",
                            "CAST(EXTRACT({field} FROM {timestamp}) AS bigint)",
                            "CAST(EXTRACT({field} FROM {instant}) AS bigint)",
                            "CASE WHEN b <> 0 THEN a / b END"),
            "decimal",
                    List.of(
                            "{decimal} + {decimal}",
                            "{decimal} - {long}",
                            "{decimal} * {decimal}",
                            "({decimal})",
                            "round(({decimal}) / NULLIF({decimal}, 0), 3)",
                            "({decimal}) % 0.7",
                            "round({decimal}, 1)",
                            "round({decimal}, -1)",
                            "trunc({decimal}, 1)",
                            "floor({decimal})",
                            "ceil({decimal})",
                            "abs({decimal})",
                            "coalesce({decimal}, {long})",
                            "least({decimal}, {decimal}, {long})",
                            "CAST({decimal} AS decimal(30,1))",
                            "CAST({long} AS decimal)",
                            "CASE WHEN {bool} THEN {decimal} WHEN {bool} THEN {long} END"),
            "double",
                    List.of(
                            "({double} + {double})",
                            "({double} * ({decimal}))",
                            "({double} / 4)",
                            "round({double})",
                            "floor({double})",
                            "CAST({long} AS double precision)",
                            "coalesce({double}, {double})",
                            "sqrt(abs({double}))"),
            "text",
                    List.of(
                            "{text} || {text}",
                            "({text} || ({long}))",
                            "upper({text})",
                            "lower({text})",
                            "trim({text})",
                            "trim(LEADING 'a金' FROM {text})",
                            "rtrim({text}, 'b ')",
                            "substring({text}, {small}, 2)",
                            "substring({text} FROM {small})",
                            "left({text}, {small})",
                            "right({text}, {small})",
                            "replace({text}, {text}, {text})",
                            "lpad({text}, 5, {text})",
                            "rpad({text}, {small})",
                            "concat({text}, {long}, {date})",
                            "concat_ws('-', {text}, {text})",
                            "split_part({text}, 'a', 2)",
                            "split_part({text}, {text}, -1)",
                            "split_part({text}, 'b', -2)",
                            "coalesce({text}, {text})",
                            "nullif({text}, {text})",
                            "md5({text})",
                            "regexp_replace({text}, '(a+)b', '\\11$', 'g')",
                            "CASE WHEN {bool} THEN {text} ELSE {text} END",
                            "CAST({date} AS text)"),
            "date",
                    List.of(
                            "({date} + {small})",
                            "({date} - 40)",
                            "CAST({timestamp} AS date)",
                            "CAST({instant} AS date)",
                            "least({date}, {date})"),
            "timestamp",
                    List.of(
                            "{timestamp} + INTERVAL '1 month'",
                            "{date} - INTERVAL '1 year 36 hours'",
                            "{timestamp} - INTERVAL '2' day",
                            "date_trunc({unit}, {timestamp})",
                            "coalesce({timestamp}, {date})",
                            "(({instant}) AT TIME ZONE 'Asia/Seoul')"),
            "instant",
                    List.of(
                            "{instant} + INTERVAL '1 day'",
                            "{instant} - INTERVAL '25 hours'",
                            "date_trunc({unit}, {instant})",
                            "(({timestamp}) AT TIME ZONE 'Asia/Seoul')"));

    private static final Map<String, List<String>> LEAVES = Map.ofEntries(
            Map.entry("bool", List.of("flag", "flag", "a > 0", "s < t", "true")),
            Map.entry("long", List.of("a", "b", "a", "b", "2", "0")),
            Map.entry("decimal", List.of("price", "wide", "price", "1.5", "0.25")),
            Map.entry("double", List.of("x")),
            Map.entry("text", List.of("s", "t", "s", "t", "'a'", "'it''s'", "''")),
            Map.entry("date", List.of("d", "d", "DATE '2024-02-29'")),
            Map.entry("timestamp", List.of("ts", "ts", "TIMESTAMP '2024-01-31 12:00:00'")),
            Map.entry("instant", List.of("i")),
            Map.entry("op", List.of("=", "<>", "<", "<=", ">", ">=", "!=")),
            Map.entry("small", List.of("0", "1", "2", "3", "-1", "-2")),
            Map.entry(
                    "like", List.of("'a%'", "'%b'", "'%a%b%'", "'_'", "'%_金_'", "'a\\%%'", "''", "'%'", "'A_%'", "t")),
            Map.entry("field", List.of("year", "quarter", "month", "week", "day", "dow", "doy", "hour", "minute")),
            Map.entry("unit", List.of("'year'", "'quarter'", "'month'", "'week'", "'day'", "'hour'")));

    private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\w+)}");

    private final Random random;

    RandomSql(long seed) {
        random = new Random(seed);
    }

    String of(String type, int depth) {
        List<String> forms = depth > 0 && FORMS.containsKey(type) ? FORMS.get(type) : LEAVES.get(type);
        return PLACEHOLDER
                .matcher(forms.get(random.nextInt(forms.size())))
                .replaceAll(part -> Matcher.quoteReplacement(of(part.group(1), depth - 1 - random.nextInt(2))));
    }
}
