package dev.pannier.bench;

import dev.pannier.bench.Purchases.Version;
import dev.pannier.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;

/** Loads into a SQLite table with a primary key, and its export, against its own client, which types nothing. */
final class SqliteJobs implements Jobs {
    private static final String CREATE = "pragma journal_mode = wal;\n"
            + "create table purchases (id integer primary key, account integer, time timestamp, purchase date, comment text);\n";
    private static final String STAGE = "create temp table stage as select * from purchases limit 0;\n";
    private static final String ON_CONFLICT = """
            insert into purchases select * from stage where true on conflict (id) do update set account = excluded.account,
              time = excluded.time, purchase = excluded.purchase, comment = excluded.comment;
            """;

    @Override
    public List<Job> jobs(Bench bench) {
        Sqlite sqlite = new Sqlite(bench);
        return List.of(
                new Job(
                        "sqlite-append",
                        () -> sqlite.load(sqlite::create, "mode: append", sqlite.imports("purchases"))),
                new Job(
                        "sqlite-truncate-all",
                        () -> sqlite.load(
                                sqlite::fill,
                                TableJobs.TRUNCATE,
                                "delete from purchases;\n" + sqlite.imports("purchases"))),
                new Job(
                        "sqlite-upsert-all",
                        () -> sqlite.load(
                                sqlite::fill, TableJobs.UPSERT, STAGE + sqlite.imports("stage") + ON_CONFLICT)),
                new Job("sqlite-to-csv", sqlite::export));
    }

    private record Sqlite(Bench bench) {
        private Sql sql() throws IOException {
            return new Sql("jdbc:sqlite:" + bench.work().resolve("out.db"));
        }

        void create() throws Exception {
            bench.clearWork();
            client(CREATE);
        }

        void fill() throws Exception {
            create();
            TableJobs.load(bench, bench.purchases(Version.BASE).folder(), sql().url(), "mode: append");
        }

        String imports(String table) throws IOException {
            return bench.purchases(Version.ALL_CHANGED).files().stream()
                    .map(file -> ".import --csv --skip 1 '" + file + "' " + table + "\n")
                    .collect(Collectors.joining());
        }

        List<Contender> load(Contender.Action prepare, String options, String script) {
            Purchases input = bench.purchases(Version.ALL_CHANGED);
            Callable<String> result =
                    () -> sql().rows("select count(*), sum(id * account % 1000003), max(time) from purchases")
                            .get(0);
            return List.of(
                    new Contender(
                            "Pannier",
                            prepare,
                            () -> TableJobs.load(bench, input.folder(), sql().url(), options),
                            result),
                    new Contender("sqlite3", prepare, () -> client("begin;\n" + script + "commit;\n"), result));
        }

        List<Contender> export() {
            String script = ".mode tabs\n.nullvalue NULL\n.headers on\n.once out.tsv\nselect * from purchases;\n";
            Callable<String> result = () -> Files.size(bench.work().resolve("out.tsv")) + " bytes";
            return List.of(
                    new Contender(
                            "Pannier", this::fill, () -> bench.pannier(TableJobs.EXPORT, "url=" + sql().url()), result),
                    new Contender("sqlite3", this::fill, () -> client(script), result));
        }

        private Timing client(String script) throws Exception {
            return bench.shell("sqlite3 -bail out.db <<'SQL'\n" + script + "SQL");
        }
    }
}
