package dev.pannier.bench;

import dev.pannier.bench.Purchases.Version;
import dev.pannier.testing.Sql;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;

/** Loads into a SQLite table with a primary key, against its own client, which types nothing. */
final class SqliteJobs implements Jobs {
    private static final String CREATE = "pragma journal_mode = wal;\n"
            + "create table purchases (id integer primary key, account integer, time timestamp, purchase date, comment text);\n";

    @Override
    public List<Job> jobs(Bench bench) {
        return List.of(new Job("sqlite-append", () -> append(bench)));
    }

    private static List<Contender> append(Bench bench) throws IOException {
        Purchases input = bench.purchases(Version.BASE);
        Sql sql = new Sql("jdbc:sqlite:" + bench.work().resolve("out.db"));
        String imports = input.files().stream()
                .map(file -> ".import --csv --skip 1 '" + file + "' purchases\n")
                .collect(Collectors.joining("", "begin;\n", "commit;\n"));
        Contender.Action prepare = () -> {
            bench.clearWork();
            client(bench, CREATE);
        };
        Callable<String> result = () -> sql.rows("select count(*), sum(id * account), max(time) from purchases")
                .get(0);
        return List.of(
                new Contender(
                        "Pannier",
                        prepare,
                        () -> TableJobs.load(bench, input.folder(), sql.url(), "mode: append"),
                        result),
                new Contender("sqlite3", prepare, () -> client(bench, imports), result));
    }

    private static Timing client(Bench bench, String script) throws Exception {
        return bench.shell("sqlite3 -bail out.db <<'SQL'\n" + script + "SQL");
    }
}
