package dev.pannier.camel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.pannier.cli.InProcess;
import dev.pannier.run.Outcome;
import dev.pannier.run.RunReport;
import dev.pannier.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @TempDir
    Path dir;

    private Sql sql;
    private InProcess pannier;

    @BeforeEach
    void prepare() throws IOException {
        Files.writeString(dir.resolve("in.csv"), "id\n1\n");
        sql = new Sql("jdbc:sqlite:" + dir.resolve("db")).execute("create table copy (id integer)");
        pannier = new InProcess(dir).property("camel.component.table.url", sql.url());
    }

    private static String route(String id, String from) {
        return "- route: {id: %s, from: {uri: \"%s\", steps: [to: \"files:{{dir}}/%1$s.csv\"]}}\n".formatted(id, from);
    }

    private static List<String> ids(List<RunReport> reports) {
        return reports.stream().map(report -> report.run().routeId()).toList();
    }

    @Test
    void oneOffRoutesRunInFileOrderAndThenScheduledOnes() {
        InProcess.Result result = pannier.once(route("scheduled", "files:{{dir}}/a.csv?every=1h&read=all&settle=0")
                + "- route: {id: clock, from: {uri: 'timer:t?period=9', steps: [poll: 'files:{{dir}}/z.csv?settle=0', to: 'rows:discard']}}\n"
                + route("z", "files:{{dir}}/in.csv")
                + route("a", "files:{{dir}}/z.csv"));

        assertThat(result.error()).isEmpty();
        assertThat(ids(result.reports())).containsExactly("z", "a", "scheduled", "clock");
    }

    @Test
    void aFailedOneOffRouteStopsTheRest() {
        try (InProcess.Running running = pannier.start(route("first", "files:{{dir}}/missing.csv")
                + route("second", "files:{{dir}}/in.csv")
                + route("scheduled", "files:{{dir}}/in.csv?every=1s&read=all"))) {
            assertThat(running.awaitExitCode()).isEqualTo(1);
            assertThat(ids(running.reports())).containsExactly("first");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{uri: 'table:orders?read=new&cursor=id&every=50ms', steps: [",
                "{uri: 'table:orders', parameters: {read: new, cursor: id, cron: '* * * * * ?', zone: Asia/Tokyo}, steps: [",
                "{uri: 'timer:t?period=50&delay=0', steps: [poll: 'table:orders?read=new&cursor=id', ",
                "{uri: 'quartz:q?trigger.repeatInterval=20', steps: [poll: 'table:orders?read=new&cursor=id', "
            })
    void aScheduleOutlivesFailuresAndMovesEachRowOnce(String start) {
        try (InProcess.Running running = pannier.start("- from: " + start + "to: 'table:copy?mode=append']}")) {
            await().atMost(PATIENCE)
                    .until(() -> running.reports().stream().anyMatch(run -> run.outcome() == Outcome.FAILED));

            sql.execute("create table orders (id integer primary key)", "insert into orders values (1), (2)");
            await().atMost(PATIENCE).until(() -> sql.number("select count(*) from copy") >= 2);
            sql.execute("insert into orders values (3)");
            await().atMost(PATIENCE).until(() -> sql.number("select count(*) from copy") >= 3);
            int runs = running.reports().size();
            await().atMost(PATIENCE).until(() -> running.reports().size() > runs + 1);
        }
        assertThat(sql.rows("select id from copy order by id")).containsExactly("1", "2", "3");
    }

    @Test
    void runsOfOneRouteNeverOverlap() {
        List<RunReport> runs;
        try (InProcess.Running running = pannier.start("""
                - from:
                    uri: "table:copy?read=all&every=1ms"
                    steps: [delay: {constant: 30, asyncDelayed: true}, to: "rows:discard"]
                """)) {
            await().atMost(PATIENCE).until(() -> running.reports().size() > 3);
            runs = List.copyOf(running.reports());
        }
        for (int i = 1; i < runs.size(); i++) {
            RunReport before = runs.get(i - 1);
            assertThat(runs.get(i).startedAt())
                    .isAfterOrEqualTo(before.startedAt().plus(before.duration()));
        }
    }

    @Test
    void aScheduledSourceMustSayWhatItReads() {
        assertThatThrownBy(() -> pannier.once(route("r", "files:{{dir}}/in.csv?every=5m")))
                .hasMessageContaining("read=new");
        assertThatThrownBy(() -> pannier.once(route("r", "files:{{dir}}/in.csv?every=5&read=all")))
                .hasMessageContaining("every=5 is not a length of time");
    }
}
