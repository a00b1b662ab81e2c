package dev.pannier.bench;

import dev.pannier.bench.Purchases.Version;
import dev.pannier.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;

/** Loads into a PostgreSQL table with a primary key, against stock Camel, pgloader and psql. */
final class TableJobs implements Jobs {
    private static final String ROUTE = """
            - route:
                id: load
                from:
                  uri: "files:%s/*.csv"
                  parameters: {columns: "%s", nullString: "NULL"}
                  steps:
                    - to:
                        uri: table:purchases
                        parameters: {url: "{{url}}", %s}
            """;
    /** As a database's own client writes rows by default. */
    static final String EXPORT =
            "- from: {uri: 'table:purchases', parameters: {url: '{{url}}'}, steps: [to: 'files:out.tsv?nullString=NULL&quoting=none']}";

    static final String TRUNCATE = "mode: truncate";
    static final String UPSERT = "mode: upsert";
    private static final String STAGE = "create temp table stage (like purchases);\n";
    private static final String ON_CONFLICT = """
            insert into purchases select * from stage on conflict (id) do update set account = excluded.account,
              time = excluded.time, purchase = excluded.purchase, comment = excluded.comment;
            """;
    private static final String MERGE = """
            analyze stage (id);
            merge into purchases t using stage s on t.id = s.id
            when matched and (t.account, t.time, t.purchase, t.comment) is distinct from (s.account, s.time, s.purchase, s.comment)
              then update set account = s.account, time = s.time, purchase = s.purchase, comment = s.comment
            when not matched then insert values (s.id, s.account, s.time, s.purchase, s.comment);
            """;
    private static final String PGLOADER = """
            LOAD CSV FROM ALL FILENAMES MATCHING ~/csv$/ IN DIRECTORY '%s' (id, account, time, purchase, comment [null if 'NULL'])
            INTO %s TARGET TABLE purchases
            WITH drop indexes, skip header = 1, fields optionally enclosed by '"', fields escaped by double-quote, fields terminated by ','
            BEFORE LOAD DO $$ truncate purchases; $$;
            """;
    private static final int SMALL_ROWS = 30_000;
    private static final String LAST_WEEK = "purchase between '2024-12-25' and '2024-12-31'";

    @Override
    public List<Job> jobs(Bench bench) {
        return List.of(
                job(bench, "postgres-upsert-tenth", Version.TENTH_CHANGED, TableJobs::upsertPeers),
                job(
                        bench,
                        "postgres-upsert-all",
                        Version.ALL_CHANGED,
                        job -> List.of(job.pannier(UPSERT), job.psql(STAGE + job.copy("stage") + ON_CONFLICT))),
                job(
                        bench,
                        "postgres-truncate-tenth",
                        Version.TENTH_CHANGED,
                        job -> List.of(job.pannier(TRUNCATE), job.stock("truncate"))),
                job(
                        bench,
                        "postgres-truncate-all",
                        Version.ALL_CHANGED,
                        job -> List.of(
                                job.pannier(TRUNCATE), job.psql("delete from purchases;\n" + job.copy("purchases")))),
                job(
                        bench,
                        "postgres-clear-truncate",
                        Version.ALL_CHANGED,
                        job -> List.of(
                                job.pannier(TRUNCATE + ", clear: truncate"),
                                job.stock("truncate"),
                                job.pgloader(),
                                job.psql(STAGE + job.copy("stage")
                                        + "truncate purchases; insert into purchases select * from stage;\n"))),
                job(bench, "postgres-append", Version.BASE, job -> {
                    job.start = job.table::empty;
                    return List.of(job.pannier("mode: append"), job.psql(job.copy("purchases")));
                }),
                job(bench, "postgres-small-upsert", Version.BASE, job -> {
                    job.input = bench.purchases(Version.BASE, SMALL_ROWS);
                    job.start = job.table::empty;
                    return upsertPeers(job);
                }),
                job(bench, "postgres-three-indexes", Version.TENTH_CHANGED, job -> {
                    job.indexed = List.of("account", "time", "comment");
                    return upsertPeers(job);
                }),
                job(bench, "far-postgres-upsert", Version.TENTH_CHANGED, job -> {
                    job.route = new PurchasesTable(new Sql(bench.distant(job.table.url())));
                    return upsertPeers(job);
                }),
                new Job("postgres-delete-week", () -> deleteWeek(bench)));
    }

    private interface Setup {
        List<Contender> of(Postgres job) throws Exception;
    }

    private static Job job(Bench bench, String name, Version version, Setup setup) {
        return new Job(name, () -> setup.of(new Postgres(bench, version)));
    }

    private static List<Contender> upsertPeers(Postgres job) throws IOException {
        return List.of(job.pannier(UPSERT), job.stock("upsert"), job.psql(STAGE + job.copy("stage") + MERGE));
    }

    static Timing load(Bench bench, Path input, String url, String options) throws Exception {
        return bench.pannier(ROUTE.formatted(input, Purchases.COLUMNS, options), "url=" + url);
    }

    /** The same week into a table that holds a year, and into one that holds a month. */
    private static List<Contender> deleteWeek(Bench bench) throws Exception {
        PurchasesTable table = PurchasesTable.create(bench);
        Path week = Files.createDirectories(bench.data("week-" + bench.rows()));
        table.fill(bench.purchases(Version.ALL_CHANGED));
        bench.shell(
                table.psql() + " -c \"copy (select id, account, time, to_char(purchase, 'YYYYMMDD') purchase, comment"
                        + " from purchases where " + LAST_WEEK + ") to stdout (format csv, header, null 'NULL')\" > '"
                        + week + "/week.csv'");
        List<Contender> contenders = new ArrayList<>();
        for (String span : List.of("year", "month")) {
            contenders.add(new Contender(
                    "Pannier, table of a " + span,
                    () -> {
                        bench.clearWork();
                        table.fill(bench.purchases(Version.BASE));
                        if (span.equals("month")) {
                            table.sql()
                                    .execute(
                                            "delete from purchases where purchase < '2024-12-01'",
                                            "vacuum full purchases");
                        }
                        table.sql().execute("create index on purchases (purchase)", "analyze purchases", "checkpoint");
                    },
                    () -> load(
                            bench,
                            week,
                            table.url(),
                            "mode: delete, windowColumn: purchase, window: 2024-12-25..2024-12-31"),
                    () -> table.sql()
                            .rows("select sum(hashtext(purchases::text)) from purchases where " + LAST_WEEK)
                            .get(0)));
        }
        return contenders;
    }

    private static final class Postgres {
        private final Bench bench;
        private final PurchasesTable table;
        private Purchases input;
        private Contender.Action start;
        private List<String> indexed = List.of();

        /** The table as the contenders reach it. */
        private PurchasesTable route;

        Postgres(Bench bench, Version version) throws Exception {
            this.bench = bench;
            table = PurchasesTable.create(bench);
            route = table;
            input = bench.purchases(version);
            start = () -> table.fill(bench.purchases(Version.BASE));
        }

        Contender pannier(String options) {
            return contender("Pannier", () -> load(bench, input.folder(), route.url(), options));
        }

        Contender stock(String mode) {
            List<String> routes = List.of("once.yaml", "postgres.yaml", "csv-to-" + mode + ".yaml");
            return contender(
                    "stock Camel", () -> bench.stockCamel(routes, "in=" + input.folder(), "url=" + route.url()));
        }

        Contender psql(String script) {
            return contender("psql", () -> bench.shell(route.psql() + " -1 -f - <<'SQL'\n" + script + "SQL"));
        }

        Contender pgloader() {
            return contender("pgloader", () -> {
                String url = route.url().replaceAll("jdbc:postgresql://(.*)\\?.*", "postgresql://postgres@$1");
                Files.writeString(bench.work().resolve("job.load"), PGLOADER.formatted(input.folder(), url));
                return bench.program("pgloader", "--root-dir", bench.work() + "/", "job.load");
            });
        }

        String copy(String into) throws IOException {
            return input.files().stream()
                    .map(file -> "\\copy " + into + " from '" + file + "' (format csv, header, null 'NULL')\n")
                    .collect(Collectors.joining());
        }

        private Contender contender(String name, Callable<Timing> work) {
            Contender.Action prepare = () -> {
                bench.clearWork();
                input.folder();
                start.run();
                indexed.forEach(column -> table.sql().execute("create index on purchases (" + column + ")"));
                table.sql().execute("checkpoint");
            };
            return new Contender(name, prepare, work, table::fingerprint);
        }
    }
}
