package dev.pannier.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pannier.testing.Cli;
import dev.pannier.testing.PostgresServer;
import dev.pannier.testing.Sql;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command as a real process: exit codes, the two output streams, signals and what it leaves on disk. */
class CommandLineTest {
    private static final String COPY = """
            - route:
                id: copy
                from:
                  uri: files:in.csv
                  parameters: {columns: "id long", maxRejects: "{{rejects:0}}"}
                  steps:
                    - to: "files:out/{run:yyyy-MM-dd}.csv"
            """;

    @TempDir
    Path dir;

    private Cli cli;

    @BeforeEach
    void prepare() {
        cli = new Cli(dir).file("in.csv", "id\n1\nabc\n3\n").file("copy.yaml", COPY);
    }

    private List<Path> filesUnder(String folder) throws IOException {
        try (Stream<Path> files = Files.walk(dir.resolve(folder))) {
            return files.filter(Files::isRegularFile).toList();
        }
    }

    @Test
    void badInputIsOneLineAndExitOne() throws IOException {
        Cli.Result result = cli.run("run", "copy.yaml");

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.out()).isEmpty();
        assertThat(result.err())
                .hasLineCount(1)
                .contains("copy: failed: in.csv, line 3, column id: \"abc\"", "maxRejects");
        assertThat(filesUnder(".")).noneMatch(file -> file.toString().contains("/out/"));
    }

    @Test
    void reportsAChosenRouteAtAChosenTime() throws IOException {
        cli.file("other.yaml", COPY.replace("id: copy", "id: other")).file("application.properties", "rejects=1\n");

        Cli.Result result = cli.run(
                "run",
                "other.yaml",
                "copy.yaml",
                "--route",
                "copy",
                "--at",
                "2024-03-01",
                "--report",
                "r.json",
                "--log-format",
                "json");

        assertThat(new ObjectMapper().readTree(result.err()).get("message").asText())
                .matches("copy: done in .* s: 3 read, 2 written to out/2024-03-01.csv, 1 rejected, rejects in .*");
        JsonNode report = new ObjectMapper().readTree(dir.resolve("r.json").toFile());
        assertThat(report).hasSize(1);
        assertThat(Stream.of("route", "outcome", "read", "written", "rejected")
                        .map(name -> report.get(0).get(name).asText()))
                .containsExactly("copy", "done", "3", "2", "1");
        for (Path file : filesUnder(".pannier")) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                    .as(file.toString())
                    .isEqualTo("rw-------");
        }
    }

    @Test
    void aDryRunLeavesNothingBehind() {
        Cli.Result result = cli.run("run", "copy.yaml", "--dry-run", "-p", "rejects=1");

        assertThat(result.err()).contains("copy (dry run): done", "3 read, 2 written");
        assertThat(dir.toFile().list()).containsExactlyInAnyOrder("in.csv", "copy.yaml");
    }

    @Test
    void checkListsEveryFaultInOnePass() {
        String url = new Sql(PostgresServer.shared().newDatabase())
                .execute("create table sales (sold date)")
                .url();
        cli.file("broken.yaml", "- route:\n    from:\n      uri: files:in.csv\n     steps: []\n")
                .file("faults.yaml", """
                - route: {id: a, from: {uri: "timer:t?perod=1", steps: [log: never]}}
                - route:
                    id: b
                    from:
                      uri: files:missing.csv
                      steps:
                        - to: {uri: "table:sale", parameters: {url: "{{url}}", mode: append}}
                - route:
                    id: c
                    from:
                      uri: files:in.csv
                      steps:
                        - to: {uri: "table:sales", parameters: {url: "{{url}}", mode: append}}
                        - to: {uri: "table:sales", parameters: {url: "{{uri}}", mod: append}}
                """);

        Cli.Result result = cli.run("check", "broken.yaml", "faults.yaml", "copy.yaml", "-p", "url=" + url);

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.err().lines())
                .satisfiesExactlyInAnyOrder(
                        line -> assertThat(line).startsWith("broken.yaml, line 4: "),
                        line -> assertThat(line)
                                .startsWith("faults.yaml, line 1, route a: ")
                                .contains("perod"),
                        line -> assertThat(line)
                                .startsWith("faults.yaml, line 5, route b: ")
                                .contains("missing.csv"),
                        line -> assertThat(line)
                                .startsWith("faults.yaml, line 7, route b: ")
                                .contains("Did you mean sales"),
                        line -> assertThat(line)
                                .startsWith("faults.yaml, line 13, route c: ")
                                .contains("id"),
                        line -> assertThat(line)
                                .startsWith("faults.yaml, line 14, route c: ")
                                .contains("property uri"),
                        line -> assertThat(line)
                                .startsWith("faults.yaml, line 14, route c: ")
                                .contains("Did you mean mode"));
        assertThat(dir.resolve(".pannier")).doesNotExist();
    }

    @Test
    void aPasswordAppearsNowhere() throws IOException {
        String marker = "marker&S3cret";
        String url = PostgresServer.shared().newDatabase();
        cli.env("DB_PASSWORD", marker).file("load.yaml", """
                - route:
                    id: load
                    from:
                      uri: "table:pg_am?columns=amname&every=1h&read=changed&keys=amname&url={{url}}"
                      steps:
                        - to: {uri: "table:t", parameters: {url: "{{url}}", mode: append, create: true}}
                        - to:
                            uri: table:t
                            parameters: {url: "{{bad}}", password: "{{env:DB_PASSWORD}}", mode: append}
                """);

        Cli.Result result = cli.run(
                "run",
                "load.yaml",
                "--once",
                "--verbose",
                "--report",
                "r.json",
                "-p",
                "url=" + url + "&password=marker-in-url",
                "-p",
                "bad=jdbc:postgresql://127.0.0.1:port/db?password=marker-in-url");

        assertThat(result.exitCode()).isNotZero();
        assertThat(result.err()).contains("load: failed", "\tat dev.pannier").doesNotContain("marker");
        for (Path file : filesUnder(".")) {
            assertThat(Files.readString(file, StandardCharsets.ISO_8859_1))
                    .as(file.toString())
                    .doesNotContain("marker");
        }
    }

    @Test
    void sigtermLetsTheRunInProgressFinish() throws IOException {
        cli.file("slow.yaml", """
                - route:
                    id: slow
                    from:
                      uri: "files:in.csv?every=1h&read=all&settle=0"
                      steps:
                        - log: begun
                        - delay: {constant: 1500, asyncDelayed: false}
                        - to: files:out.csv
                """);

        try (Cli.Running running = cli.start("run", "slow.yaml")) {
            await().atMost(Duration.ofMinutes(1)).until(() -> running.err().contains("begun"));
            running.process().destroy();

            assertThat(running.await().err()).contains("slow: done");
        }
        assertThat(Files.readAllLines(dir.resolve("out.csv"))).hasSize(4);
    }
}
