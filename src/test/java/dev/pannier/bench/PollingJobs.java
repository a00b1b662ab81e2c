package dev.pannier.bench;

import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** Reading PostgreSQL, whole and by polling. */
final class PollingJobs implements Jobs {
    private static final String ROUTE = """
            - route:
                id: read
                from:
                  uri: table:purchases
                  parameters: {url: "{{source}}", %s}
                  steps:
                    - to: %s
            """;
    private static final String TO_PARTS = "\"files:out/{part}.csv\"";
    private static final String TO_TABLE =
            "{uri: \"table:purchases\", parameters: {url: \"{{target}}\", mode: append}}";

    @Override
    public List<Job> jobs(Bench bench) {
        return List.of(
                new Job("postgres-to-csv", () -> toCsv(bench)),
                new Job("postgres-to-postgres", () -> toPostgres(bench)),
                new Job("poll-idle-id", () -> idle(bench, "read: new, cursor: id")),
                new Job("poll-idle-time", () -> idle(bench, "read: new, cursor: time")),
                new Job("poll-changed", () -> idle(bench, "read: changed")));
    }

    private static PurchasesTable source(Bench bench, int rows) throws Exception {
        PurchasesTable table = PurchasesTable.create(bench);
        table.fill(bench.purchases(Purchases.Version.BASE, rows));
        return table;
    }

    private static List<Contender> toCsv(Bench bench) throws Exception {
        PurchasesTable source = source(bench, bench.rows());
        String route = ROUTE.formatted("read: all", "files:out.csv");
        String psql = source.psql() + " -c '\\copy purchases to out.csv (format csv, header)'";
        Callable<String> result = () -> {
            try (Stream<String> lines = Files.lines(bench.work().resolve("out.csv"))) {
                return lines.mapToLong(String::hashCode).summaryStatistics().toString();
            }
        };
        return List.of(
                new Contender(
                        "Pannier", bench::clearWork, () -> bench.pannier(route, "source=" + source.url()), result),
                new Contender("psql \\copy", bench::clearWork, () -> bench.shell(psql), result));
    }

    private static List<Contender> toPostgres(Bench bench) throws Exception {
        PurchasesTable source = source(bench, bench.rows());
        PurchasesTable target = PurchasesTable.create(bench);
        String route = ROUTE.formatted("read: all", TO_TABLE);
        String pipe =
                source.psql() + " -c 'copy purchases to stdout' | " + target.psql() + " -c 'copy purchases from stdin'";
        Contender.Action prepare = () -> {
            bench.clearWork();
            target.empty().sql().execute("checkpoint");
        };
        return List.of(
                new Contender(
                        "Pannier",
                        prepare,
                        () -> bench.pannier(route, "source=" + source.url(), "target=" + target.url()),
                        target::fingerprint),
                new Contender("two piped psql", prepare, () -> bench.shell(pipe), target::fingerprint));
    }

    /** The poll after the first, on a large table and on a small one. Its result is how many files it added. */
    private static List<Contender> idle(Bench bench, String options) throws Exception {
        String route = ROUTE.formatted(options, TO_PARTS);
        return List.of(
                idle(bench, "Pannier, all rows", route, source(bench, bench.rows())),
                idle(bench, "Pannier, 1,000 rows", route, source(bench, 1000)));
    }

    private static Contender idle(Bench bench, String name, String route, PurchasesTable source) {
        source.sql().execute("create index on purchases (time)", "analyze purchases");
        Callable<Timing> poll = () -> bench.pannier(route, "source=" + source.url());
        Callable<Integer> files = () -> bench.work().resolve("out").toFile().list().length;
        int[] before = {0};
        Contender.Action firstPoll = () -> {
            bench.clearWork();
            poll.call();
            before[0] = files.call();
        };
        return new Contender(name, firstPoll, poll, () -> String.valueOf(files.call() - before[0]));
    }
}
