package dev.pannier.bench;

import dev.pannier.bench.Purchases.Version;
import dev.pannier.testing.MariaDbServer;
import dev.pannier.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;

/** Loads into a full MariaDB table with a primary key, and its export, against the server's own client. */
final class MariaDbJobs implements Jobs {
    @Override
    public List<Job> jobs(Bench bench) {
        return List.of(
                new Job("mariadb-truncate-tenth", () -> new MariaDb(bench, Version.TENTH_CHANGED).truncate()),
                new Job("mariadb-truncate-all", () -> new MariaDb(bench, Version.ALL_CHANGED).truncate()),
                new Job("mariadb-upsert-tenth", () -> new MariaDb(bench, Version.TENTH_CHANGED).upsert()),
                new Job("mariadb-upsert-all", () -> new MariaDb(bench, Version.ALL_CHANGED).upsert()),
                new Job("mariadb-to-csv", () -> new MariaDb(bench, Version.BASE).export()));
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
            return contenders(TableJobs.TRUNCATE, "delete from purchases;\n" + loadData(input, "purchases"));
        }

        List<Contender> upsert() throws IOException {
            return contenders(
                    TableJobs.UPSERT,
                    "create temporary table stage engine=MyISAM select * from purchases limit 0;\n"
                            + loadData(input, "stage") + """
                    insert into purchases select * from stage on duplicate key update account = values(account),
                      time = values(time), purchase = values(purchase), comment = values(comment);
                    """);
        }

        List<Contender> export() throws Exception {
            fill();
            Callable<String> result = () -> Files.size(bench.work().resolve("out.tsv")) + " bytes";
            return List.of(
                    new Contender(
                            "Pannier",
                            bench::clearWork,
                            () -> bench.pannier(TableJobs.EXPORT, "url=" + sql.url()),
                            result),
                    new Contender(
                            "mariadb client", bench::clearWork, () -> client("select * from purchases;\n"), result));
        }

        private void fill() throws Exception {
            bench.clearWork();
            sql.execute(
                    "drop table if exists purchases",
                    "create table purchases (id bigint primary key, account bigint, time datetime, purchase date, comment varchar(200))");
            client(loadData(bench.purchases(Version.BASE), "purchases"));
        }

        private List<Contender> contenders(String options, String script) {
            Contender.Action prepare = this::fill;
            Callable<String> result = () -> sql.rows(
                            "select count(*), sum(crc32(concat_ws('|', id, account, time, purchase, comment))) from purchases")
                    .get(0);
            return List.of(
                    new Contender(
                            "Pannier",
                            prepare,
                            () -> TableJobs.load(bench, input.folder(), sql.url(), options),
                            result),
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
            return bench.shell("mariadb --no-defaults --skip-ssl --local-infile --quick -h 127.0.0.1 -P "
                    + server.port() + " -u root " + database + " >out.tsv <<'SQL'\nbegin;\n" + script + "commit;\nSQL");
        }
    }
}
