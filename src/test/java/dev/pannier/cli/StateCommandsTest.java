package dev.pannier.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.Cli;
import dev.pannier.testing.PostgresServer;
import dev.pannier.testing.Sql;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateCommandsTest {
    private static final String PASSWORD = "marker-6b1f";
    private static final String ROUTE = """
            - route:
                id: copy
                from:
                  uri: "table:orders,customers"
                  parameters: {url: "{{url}}", read: %s}
                  steps:
                    - to: {uri: "table:%s", parameters: {url: "{{url}}", mode: %s, create: true}}
            """;

    @TempDir
    Path folder;

    private final Sql shop = new Sql(PostgresServer.shared().newDatabase())
            .execute(
                    "create table orders as select generate_series(1, 3) id",
                    "create table customers as select generate_series(1, 5) id");

    private InProcess.Result run(String route) {
        return new InProcess(folder)
                .property("url", shop.url() + "&password=" + PASSWORD)
                .once(route);
    }

    @Test
    void aPositionIsShownAndRewoundAndItsRunsAreListedWithoutThePassword() throws Exception {
        String route = ROUTE.formatted("new, cursor: id", "copy_{table}", "append");
        Cli cli = new Cli(folder);
        assertThat(run(route).exitCode()).isZero();

        assertThat(cli.run("state").out())
                .containsSubsequence("table customers in", "position  5", "table orders in", "position  3");
        Cli.Result ambiguous = cli.run("state", "rewind", "copy", "1");
        assertThat(ambiguous.exitCode()).isEqualTo(2);
        assertThat(ambiguous.err()).contains("--source");
        assertThat(cli.run("state", "rewind", "copy", "2", "--source", "orders").exitCode())
                .isZero();
        assertThat(run(route).exitCode()).isZero();

        assertThat(shop.rows("select id from copy_orders order by id")).containsExactly("1", "2", "3", "3");
        assertThat(shop.number("select count(*) from copy_customers")).isEqualTo(5);
        assertThat(cli.run("history", "copy").out().lines())
                .hasSize(5)
                .anyMatch(line -> line.matches(".*copy +done +[\\d.]+ +5 +5 +0 +table customers -> .*"));
        assertThat(Files.readString(folder.resolve(".pannier/state.db"), StandardCharsets.ISO_8859_1))
                .contains("table orders")
                .doesNotContain(PASSWORD);
    }

    @Test
    void filesCannotBeRewound() {
        Cli cli = new Cli(folder).file("in.csv", "id\n1\n");
        assertThat(run("""
                - route:
                    id: inbox
                    from:
                      uri: "files:{{dir}}/in.csv?read=new&settle=0s"
                      steps:
                        - to: rows:discard
                """).exitCode()).isZero();

        assertThat(cli.run("state", "rewind", "inbox", "a.csv").err()).contains("pannier state reset inbox");
    }

    @Test
    void severalTablesMayNotTakeTurnsAtReplacingOne() {
        InProcess.Result result = run(ROUTE.formatted("all", "both", "truncate"));

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.error()).contains("{table}");
    }
}
