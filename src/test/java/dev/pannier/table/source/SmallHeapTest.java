package dev.pannier.table.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.Cli;
import dev.pannier.testing.MariaDbServer;
import dev.pannier.testing.PostgresServer;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A driver that is left to itself fetches a whole result before it gives the first row. */
class SmallHeapTest {
    private static final String ROUTE = """
            - route:
                id: large
                from:
                  uri: table:numbers
                  parameters: {url: "%s", query: "%s"}
                  steps:
                    - to: {uri: "rows:where", parameters: {sql: "id = 5000000"}}
                    - to: files:last.csv
            """;

    @TempDir
    Path folder;

    @Test
    void fiveMillionRowsComeFromPostgresThroughAPlainUrl() {
        read(PostgresServer.shared().newDatabase(), "select generate_series(1, 5000000) id");
    }

    @Test
    void fiveMillionRowsComeFromMariaDbThroughAPlainUrl() {
        read(MariaDbServer.shared().newDatabase(), "select cast(seq as signed) id from seq_1_to_5000000");
    }

    private void read(String url, String query) {
        Cli.Result result = new Cli(folder)
                .jvmOption("-Xmx64m")
                .file("route.yaml", ROUTE.formatted(url, query))
                .run("run", "route.yaml");

        assertThat(result.err()).contains("5000000 read");
        assertThat(folder.resolve("last.csv")).hasContent("id\n5000000\n");
    }
}
