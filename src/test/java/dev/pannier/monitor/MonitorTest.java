package dev.pannier.monitor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pannier.cli.InProcess;
import dev.pannier.run.Outcome;
import dev.pannier.testing.Sql;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

class MonitorTest {
    private static final String HOSTILE = "<script>document.title='hacked'</script>";

    @TempDir
    static Path dir;

    private static InProcess.Running running;
    private static String address;

    @BeforeAll
    static void start() throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        address = "http://127.0.0.1:" + port;
        Files.writeString(dir.resolve("bad.csv"), "id\n" + HOSTILE + "\n");
        Sql shop = new Sql("jdbc:sqlite:" + dir.resolve("shop.db"))
                .execute("create table orders (id integer primary key)", "insert into orders values (41), (42)");
        running = new InProcess(dir)
                .property("pannier.monitor.port", String.valueOf(port))
                .property("camel.component.table.url", shop.url())
                .start("""
                        - route:
                            id: orders
                            from: {uri: "table:orders?read=new&cursor=id&every=1h", steps: [to: "files:{{dir}}/{part}.csv"]}
                        - route:
                            id: broken
                            from:
                              uri: "files:{{dir}}/bad.csv"
                              parameters: {columns: id long, read: all, every: 1h, settle: 0}
                              steps: [to: "table:orders?mode=upsert"]
                        """);
        await().atMost(Duration.ofSeconds(40))
                .until(() -> get("/metrics")
                                .body()
                                .lines()
                                .filter(line -> line.matches("pannier_runs_total.* 1.0"))
                                .count()
                        == 2);
        assertThat(running.reports())
                .extracting(run -> run.outcome())
                .containsExactlyInAnyOrder(Outcome.DONE, Outcome.FAILED);
    }

    @AfterAll
    static void stop() {
        running.close();
    }

    private static HttpResponse<String> get(String path) throws IOException, InterruptedException {
        return HttpClient.newHttpClient()
                .send(HttpRequest.newBuilder(URI.create(address + path)).build(), HttpResponse.BodyHandlers.ofString());
    }

    @Test
    void staysLiveAndReadyWhileARouteFails() throws Exception {
        assertThat(get("/health/live").statusCode()).isEqualTo(200);
        assertThat(get("/health/ready").statusCode()).isEqualTo(200);
        assertThat(get("/state.db").statusCode()).isEqualTo(404);
    }

    @Test
    void countsRunsAndRowsForPrometheus() throws Exception {
        assertThat(get("/metrics").body())
                .contains(
                        "pannier_runs_total{outcome=\"done\",route=\"orders\"} 1.0",
                        "pannier_runs_total{outcome=\"failed\",route=\"orders\"} 0.0",
                        "pannier_runs_total{outcome=\"failed\",route=\"broken\"} 1.0",
                        "pannier_rows_written_total{route=\"orders\"} 2.0",
                        "pannier_bytes_written_total{route=\"orders\"} 9.0",
                        "pannier_run_duration_seconds_count{route=\"orders\"} 1",
                        "pannier_last_success_timestamp_seconds{route=\"broken\"} 0.0")
                .containsPattern("pannier_last_success_timestamp_seconds\\{route=\"orders\"} \\d\\.\\d+E9");
    }

    @Test
    void showsEachRouteWithItsDataAsText() throws Exception {
        assertThat(get("/").body())
                .contains("every 1h", "Next run", "2 rows in", "&lt;script&gt;", "<rect class=failed")
                .containsPattern("Position</dt><dd>[^<]*42")
                .doesNotContain("<script", "http://", "https://");
    }

    @Test
    @EnabledIfSystemProperty(named = "pannier.test.chromium", matches = ".+")
    void rendersInABrowserWithoutRunningTheData() throws Exception {
        Path page = dir.resolve("page.html");
        List<String> command = new ArrayList<>(List.of(System.getProperty("pannier.test.chromium")));
        command.addAll(List.of(("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
                        + " --disable-component-update --disable-sync --window-size=390,844 --dump-dom")
                .split(" ")));
        if (System.getProperty("user.name").equals("root")) {
            command.add("--no-sandbox");
        }
        command.addAll(List.of("--user-data-dir=" + dir.resolve("profile"), address));

        Process browser = new ProcessBuilder(command)
                .redirectOutput(page.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();

        assertThat(browser.waitFor(2, TimeUnit.MINUTES)).isTrue();
        assertThat(page)
                .content()
                .contains(
                        "<title>Pannier</title>",
                        "<span class=\"failed\">failed</span>",
                        "<rect class=\"done\"",
                        "&lt;script&gt;")
                .doesNotContain("<script");
    }
}
