package dev.pannier.drills;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pannier.cli.InProcess;
import dev.pannier.testing.PostgresServer;
import dev.pannier.testing.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatabaseRestartTest {
    private static final String ROUTE = """
            - route:
                id: inbox
                from:
                  uri: "files:{{dir}}/in"
                  parameters: {every: 100ms, read: new, settle: "0", moveTo: "{{dir}}/done", moveFailedTo: "{{dir}}/bad"}
                  steps:
                    - to:
                        uri: table:ids
                        parameters: {url: "{{url}}", mode: append}
            """;

    @TempDir
    Path folder;

    private PostgresServer start(int port) {
        return new PostgresServer(settings -> settings.setDataDirectory(folder.resolve("database"))
                .setCleanDataDirectory(false)
                .setPort(port));
    }

    @Test
    void aScheduledRouteLoadsEachFileOnceThoughTheDatabaseGoesDownInMidLoad() throws Exception {
        Files.createDirectory(folder.resolve("in"));
        Files.writeString(folder.resolve("in/a.csv"), "id\n1\n2\n");
        Files.writeString(folder.resolve("in/b.csv"), "id\n3\n");
        PostgresServer first = start(0);
        Sql sql = new Sql(first.newDatabase()).execute("create table ids (id bigint)");

        try (first;
                Connection blocker = sql.connect();
                Statement lock = blocker.createStatement()) {
            blocker.setAutoCommit(false);
            lock.execute("lock table ids in share mode");
            try (InProcess.Running running =
                    new InProcess(folder).property("url", sql.url()).start(ROUTE)) {
                await().atMost(Duration.ofMinutes(1))
                        .until(() -> sql.number("select count(*) from pg_locks where not granted") > 0);
                first.close();
                try (PostgresServer second = start(first.port())) {
                    assertThat(second.port()).isEqualTo(first.port());
                    await().atMost(Duration.ofMinutes(1))
                            .untilAsserted(
                                    () -> assertThat(folder.resolve("in")).isEmptyDirectory());

                    assertThat(sql.rows("select id from ids order by id")).containsExactly("1", "2", "3");
                    assertThat(folder.resolve("bad")).doesNotExist();
                    assertThat(running.reports())
                            .allMatch(
                                    report -> report.error().orElse("").lines().count() <= 1);
                }
            }
        }
    }
}
