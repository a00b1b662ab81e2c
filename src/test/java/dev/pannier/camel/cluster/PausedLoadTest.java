package dev.pannier.camel.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pannier.cli.InProcess;
import dev.pannier.testing.Cli;
import dev.pannier.testing.PostgresServer;
import dev.pannier.testing.Sql;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A real process is paused while it has a table's turn, and another node takes its route over. */
@DisabledOnOs(OS.WINDOWS)
@Tag("slow")
class PausedLoadTest {
    private static final String ROUTE = """
            - route:
                id: copy
                from:
                  uri: table:orders?read=new&cursor=id
                  steps:
                    - to: "rows:throttle?rowsPerSecond={{speed}}"
                    - to: table:copy?mode=append&lockTimeout=1s
            """;
    private static final String TURNS = "pg_locks where locktype = 'advisory' and granted"
            + " and exists (select from pg_stat_progress_copy where relid = 'copy'::regclass)";

    @TempDir
    Path dir;

    private final Sql sql = new Sql(PostgresServer.shared().newDatabase())
            .execute("create table orders as select generate_series(1, 300) id", "create table copy (id int)");

    private Cli.Running pausedInItsLoad() throws InterruptedException {
        Cli.Running node = new Cli(dir.resolve("paused"))
                .file("route.yaml", ROUTE)
                .file(
                        "application.properties",
                        "speed=100\npannier.state.takeOverAfter=1s\npannier.state.url=%1$s\ncamel.component.table.url=%1$s"
                                .formatted(sql.url()))
                .start("run", "route.yaml");
        await().atMost(Duration.ofMinutes(1)).until(() -> sql.number("select count(*) from " + TURNS) > 0);
        node.signal("STOP");
        return node;
    }

    private InProcess.Result otherNode() {
        return new InProcess(dir)
                .property("speed", "1000000")
                .property("pannier.state.takeOverAfter", "1s")
                .property("pannier.state.url", sql.url())
                .property("camel.component.table.url", sql.url())
                .once(ROUTE);
    }

    private void assertEveryRowOnce() {
        assertThat(sql.rows("select count(*), count(distinct id) from copy")).containsExactly("300|300");
    }

    @Test
    void othersTimeOutAndThePausedNodeCommitsWhenItGoesOn() throws InterruptedException {
        try (Cli.Running paused = pausedInItsLoad()) {
            assertThat(otherNode().error()).contains("stayed locked by another load");
            assertThat(sql.rows("select * from copy")).isEmpty();

            paused.signal("CONT");
            assertThat(paused.await().exitCode()).isZero();
        }
        assertThat(otherNode().exitCode()).isZero();
        assertEveryRowOnce();
    }

    @Test
    void endingItsSessionLetsOthersOnAndItSendsNothingTwice() throws InterruptedException {
        try (Cli.Running paused = pausedInItsLoad()) {
            sql.execute("select pg_terminate_backend(pid, 60000) from " + TURNS);
            assertThat(otherNode().exitCode()).isZero();

            paused.signal("CONT");
            assertThat(paused.await().err()).contains("nothing new");
        }
        assertEveryRowOnce();
    }
}
