package dev.pannier.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.camel.Pannier;
import dev.pannier.testing.PostgresServer;
import dev.pannier.testing.S3Server;
import dev.pannier.testing.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.camel.main.Main;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every file in {@code routes/}, on the sample data, in an application that merely has Pannier on its class path. */
class SampleRoutesTest {
    private static final String TOTALS = """
            {"account":11824,"purchases":4}
            {"account":14824,"purchases":4}
            {"account":20001,"purchases":4}
            {"account":27559,"purchases":4}
            {"account":32864,"purchases":4}
            """;

    @TempDir
    Path folder;

    private final Properties properties = new Properties();

    @BeforeEach
    void runOnceOnAFixedDay() {
        properties.put("pannier.state.folder", folder.resolve("state").toString());
        properties.put("pannier.at", "2024-03-05");
    }

    private void runTwice(Sql warehouse) throws Exception {
        properties.put("warehouse.url", warehouse.url());
        List<String> files;
        try (Stream<Path> routes = Files.list(Path.of("routes"))) {
            files = routes.sorted().map(file -> "file:" + file).toList();
        }
        for (int run = 0; run < 2; run++) {
            Main camel = new Main();
            camel.setOverrideProperties(properties);
            camel.configure().withRoutesIncludePattern(String.join(",", files));
            camel.start();
            try {
                assertThat(Pannier.of(camel.getCamelContext()).finished().get(2, TimeUnit.MINUTES))
                        .isZero();
            } finally {
                camel.stop();
            }
            assertThat(warehouse.rows("select count(*), count(comment) from purchases"))
                    .containsExactly("20|17");
            assertThat(warehouse.rows("select account from accounts order by account"))
                    .containsExactly("11824", "14824", "27559", "32864");
        }
    }

    @Test
    void runOnAFolderAndSqlite() throws Exception {
        properties.put("lake", folder.resolve("lake").toString());

        runTwice(new Sql("jdbc:sqlite:" + folder.resolve("warehouse.db")));

        assertThat(folder.resolve("lake/purchases/2024-03-05").toFile().list()).hasSize(2);
        assertThat(folder.resolve("lake/new-purchases").toFile().listFiles())
                .singleElement()
                .satisfies(part -> assertThat(Files.readAllLines(part.toPath())).hasSize(20));
        assertThat(folder.resolve("lake/totals/2024-03-05.jsonl")).hasContent(TOTALS);
    }

    @Test
    void runOnS3AndPostgresByPropertiesAlone() throws Exception {
        S3Server s3 = S3Server.shared();
        String bucket = s3.newBucket();
        properties.putAll(s3.properties());
        properties.put("lake", "s3://" + bucket + "/lake");

        runTwice(new Sql(PostgresServer.shared().newDatabase()));

        assertThat(s3.keys(bucket))
                .filteredOn(key -> key.startsWith("lake/purchases/2024-03-05/"))
                .hasSize(2);
        assertThat(s3.text(bucket, "lake/totals/2024-03-05.jsonl")).isEqualTo(TOTALS);
    }
}
