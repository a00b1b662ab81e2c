package dev.pannier.bench;

import dev.pannier.bench.Purchases.Version;
import dev.pannier.testing.MariaDbServer;
import dev.pannier.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;

/** Loads into a full table with a primary key, against stock Camel and each database's own client. */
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
    private static final String TRUNCATE = "mode: truncate";
    private static final String UPSERT = "mode: upsert";
    private static final String STAGE = "create temp table stage (like purchases);\n";
    private static final String LAST_WEEK = "purchase between '2024-12-25' and '2024-12-31'";

    @Override
    public List<Job> jobs(Bench bench) {
        return List.of(
                new Job("postgres-truncate-tenth", () -> {
                    Postgres job = new Postgres(bench, Version.TENTH_CHANGED);
                    return List.of(job.pannier(TRUNCATE), job.stockTruncate());
                }),
                new Job("postgres-truncate-all", () -> {
                    Postgres job = new Postgres(bench, Version.ALL_CHANGED);
                    return List.of(job.pannier(TRUNCATE), job.psql("delete from purchases;\n" + job.copy("purchases")));
                }),
                new Job("postgres-upsert-all", () -> {
                    Postgres job = new Postgres(bench, Version.ALL_CHANGED);
                    return List.of(job.pannier(UPSERT), job.psql(STAGE + job.copy("stage") + """
                            insert into purchases select * from stage on conflict (id) do update set account = excluded.account,
                              time = excluded.time, purchase = excluded.purchase, comment = excluded.comment;
                            """));
                }),
                new Job("postgres-clear-truncate", () -> {
                    Postgres job = new Postgres(bench, Version.ALL_CHANGED);
                    return List.of(
                            job.pannier(TRUNCATE + ", clear: truncate"),
                            job.stockTruncate(),
                            job.psql(STAGE + job.copy("stage")
                                    + "truncate purchases; insert into purchases select * from stage;\n"));
                }),
                new Job("postgres-delete-week", () -> deleteWeek(bench)),
                new Job("mariadb-truncate-tenth", () -> new MariaDb(bench, Version.TENTH_CHANGED).truncate()),
                new Job("mariadb-truncate-all", () -> new MariaDb(bench, Version.ALL_CHANGED).truncate()),
                new Job("mariadb-upsert-tenth", () -> new MariaDb(bench, Version.TENTH_CHANGED).upsert()),
                new Job("mariadb-upsert-all", () -> new MariaDb(bench, Version.ALL_CHANGED).upsert()));
    }

    private static Timing load(Bench bench, Path input, String url, String options) throws Exception {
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

    private record Postgres(Bench bench, Purchases input, PurchasesTable table) {
        Postgres(Bench bench, Version version) throws Exception {
            this(bench, bench.purchases(version), PurchasesTable.create(bench));
        }

        Contender pannier(String options) {
            return contender("Pannier", () -> load(bench, input.folder(), table.url(), options));
        }

        Contender stockTruncate() {
            List<String> routes = List.of("once.yaml", "postgres.yaml", "csv-to-truncate.yaml");
            return contender(
                    "stock Camel", () -> bench.stockCamel(routes, "in=" + input.folder(), "url=" + table.url()));
        }

        Contender psql(String script) {
            return contender("psql", () -> bench.shell(table.psql() + " -1 -f - <<'SQL'\n" + script + "SQL"));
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
                table.fill(bench.purchases(Version.BASE));
            };
            return new Contender(name, prepare, work, table::fingerprint);
        }
    }

    private record MariaDb(Bench bench, Purchases input, MariaDbServer server, Sql sql) {
        MariaDb(Bench bench, Version version) throws Exception {
            this(
                    bench,
                    version,
                    bench.server(
                            MariaDbServer.class,
                            () -> new MariaDbServer("--innodb-buffer-pool-size=1G", "--innodb-log-file-size=1G")));
        }

        MariaDb(Bench bench, Version version, MariaDbServer server) {
            this(bench, bench.purchases(version), server, new Sql(server.newDatabase()));
        }

        List<Contender> truncate() throws IOException {
            return contenders(TRUNCATE, "delete from purchases;\n" + loadData(input, "purchases"));
        }

        List<Contender> upsert() throws IOException {
            return contenders(
                    UPSERT,
                    "create temporary table stage engine=MyISAM select * from purchases limit 0;\n"
                            + loadData(input, "stage") + """
                    insert into purchases select * from stage on duplicate key update account = values(account),
                      time = values(time), purchase = values(purchase), comment = values(comment);
                    """);
        }

        private List<Contender> contenders(String options, String script) {
            Contender.Action prepare = () -> {
                bench.clearWork();
                sql.execute(
                        "drop table if exists purchases",
                        "create table purchases (id bigint primary key, account bigint, time datetime, purchase date, comment varchar(200))");
                client(loadData(bench.purchases(Version.BASE), "purchases"));
            };
            Callable<String> result = () -> sql.rows(
                            "select count(*), sum(crc32(concat_ws('|', id, account, time, purchase, comment))) from purchases")
                    .get(0);
            return List.of(
                    new Contender("Pannier", prepare, () -> load(bench, input.folder(), sql.url(), options), result),
                    new Contender("mariadb client", prepare, () -> client(script), result));
        }

        private static String loadData(Purchases purchases, String into) throws IOException {
            return purchases.files().stream()
                    .map(
                            file -> "load data local infile '" + file + "' into table " + into
                                    + " character set utf8mb4 fields terminated by ',' optionally enclosed by '\"' ignore 1 lines;\n")
                    .collect(Collectors.joining());
        }

        private Timing client(String script) throws Exception {
            String database = sql.url().replaceAll(".*/|\\?.*", "");
            return bench.shell("mariadb --no-defaults --skip-ssl --local-infile -h 127.0.0.1 -P " + server.port()
                    + " -u root " + database + " <<'SQL'\nbegin;\n" + script + "commit;\nSQL");
        }
    }
}
