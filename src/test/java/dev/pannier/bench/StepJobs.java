package dev.pannier.bench;

import java.io.IOException;
import java.util.List;

/** What each row step costs: CSV to CSV through the step, against DuckDB doing the same where it can. */
final class StepJobs implements Jobs {
    private static final String ROUTE = """
            - route:
                id: step
                from:
                  uri: "files:{{in}}/*.csv"
                  parameters: {%s nullString: "NULL"}
                  steps:
                    - to: {uri: "rows:%s", parameters: {%s}}
                    - to: "files:out.csv"
            """;
    private static final String TYPED = "columns: \"" + Purchases.COLUMNS + "\",";
    private static final String CONDITION = "account >= 20000 AND comment LIKE '%e%'";
    private static final String LIST =
            "id, account * 1.08 AS gross, upper(comment) AS note, CAST(time AS date) AS sold,"
                    + " CASE WHEN account < 50000 THEN 'low' ELSE 'high' END AS band";

    @Override
    public List<Job> jobs(Bench bench) {
        return List.of(
                job(bench, "where", "sql: \"" + CONDITION + "\"", "FROM t WHERE " + CONDITION),
                new Job("step-where-untyped", () -> List.of(pannier(bench, "", "where", "sql: \"" + CONDITION + "\""))),
                job(bench, "select", "sql: \"" + LIST + "\"", "SELECT " + LIST + " FROM t"),
                new Job(
                        "step-hash",
                        () -> contenders(
                                bench,
                                "select",
                                "sql: \"id, sha256(comment) AS h\"",
                                "SELECT id, sha256(comment) FROM t")),
                job(
                        bench,
                        "each",
                        "types: string, sql: upper(value)",
                        "SELECT * REPLACE (upper(comment) AS comment) FROM t"),
                job(bench, "drop", "columns: time", "SELECT * EXCLUDE (time) FROM t"),
                job(bench, "rename", "rules: upper", "FROM t"),
                job(bench, "limit", "count: " + bench.rows() / 2, "FROM t LIMIT " + bench.rows() / 2),
                job(bench, "throttle", "bytesPerSecond: 10GB", "FROM t"));
    }

    private static Job job(Bench bench, String step, String options, String query) {
        return new Job("step-" + step, () -> contenders(bench, step, options, query));
    }

    private static List<Contender> contenders(Bench bench, String step, String options, String query)
            throws IOException {
        String copy = "COPY (WITH t AS (" + DuckDb.scan(bench.purchases(Purchases.Version.BASE)) + ") " + query
                + ") TO 'out.csv'";
        return Contender.all(pannier(bench, TYPED, step, options), DuckDb.contenders(bench, copy, () -> result(bench)));
    }

    private static String result(Bench bench) throws Exception {
        return DuckDb.fingerprint(bench.work().resolve("out.csv"));
    }

    private static Contender pannier(Bench bench, String columns, String step, String options) throws IOException {
        String in = "in=" + bench.purchases(Purchases.Version.BASE).folder();
        return new Contender(
                "Pannier",
                bench::clearWork,
                () -> bench.pannier(ROUTE.formatted(columns, step, options), in),
                () -> result(bench));
    }
}
