package dev.pannier.routes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pannier.testing.PostgresServer;
import dev.pannier.testing.S3Server;
import dev.pannier.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The sample routes through each thing that {@code mvn package} makes. {@code .ci/run} installs what this needs. */
@EnabledIfSystemProperty(named = "pannier.test.tools", matches = ".+")
class WaysInTest {
    private static final Path TOOLS = Path.of(System.getProperty("pannier.test.tools", ""));
    private static final Path CHECKOUT = Path.of("").toAbsolutePath();
    private static final String JAR = CHECKOUT.resolve("target/pannier.jar").toString();
    private static final String CAMEL_RUN = TOOLS.resolve("camel-cli/camel")
            + " run routes/*.yaml --property=pannier.once=true --property=pannier.exit=true";
    private static final String PASSWORD = "marker-password";

    @TempDir
    Path folder;

    private String shell(int exitCode, String script) throws IOException, InterruptedException {
        Path log = folder.resolve("output.log");
        ProcessBuilder command = new ProcessBuilder("bash", "-ec", script)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        command.environment().put("PANNIER_CACHE", "off");
        command.environment().put("AWS_EC2_METADATA_DISABLED", "true");
        Process process = command.start();
        try {
            assertThat(process.waitFor(10, TimeUnit.MINUTES))
                    .as("ended in time")
                    .isTrue();
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
        }
        String output = Files.readString(log);
        assertThat(process.exitValue()).as(output).isEqualTo(exitCode);
        return output;
    }

    private void copySamples() throws IOException {
        for (String name : List.of("routes", "data")) {
            FileUtils.copyDirectory(
                    CHECKOUT.resolve(name).toFile(), folder.resolve(name).toFile());
        }
    }

    private void copyProject() throws IOException {
        copySamples();
        Files.copy(CHECKOUT.resolve("application.properties"), folder.resolve("application.properties"));
        Files.createSymbolicLink(folder.resolve("target"), CHECKOUT.resolve("target"));
    }

    private static void assertLoaded(Path project) {
        assertThat(new Sql("jdbc:sqlite:" + project.resolve("out/warehouse.db"))
                        .number("select count(*) from purchases"))
                .isEqualTo(20);
        assertThat(project.resolve("out/lake/purchases")).isDirectoryRecursivelyContaining("glob:**/00001.csv");
    }

    @Test
    void aCloneBuildsAndRunsWithTheFirstCommandTwice() throws Exception {
        shell(0, "git clone -q file://" + CHECKOUT + " clone && cd clone && bin/pannier run routes/*.yaml --once");
        String again = shell(0, "cd clone && bin/pannier run routes/*.yaml --once");

        assertThat(again.lines()).isNotEmpty().allMatch(line -> line.matches("[\\w-]+: done in .*"));
        assertLoaded(folder.resolve("clone"));
    }

    @Test
    void theArchiveRunsWhereItIsUnpacked() throws Exception {
        shell(
                0,
                "tar -xzf " + CHECKOUT
                        + "/target/pannier-*.tar.gz --strip-components=1 && bin/pannier run routes/*.yaml --once");

        assertLoaded(folder);
    }

    @Test
    void theLauncherMakesAClassArchiveThatTheNextRunCanUse() throws Exception {
        copySamples();
        String run = "PANNIER_CACHE=cache " + CHECKOUT + "/bin/pannier run routes/*.yaml --once";
        shell(0, run);
        await().atMost(Duration.ofMinutes(2))
                .untilAsserted(() -> shell(0, "[ -f cache/*/classes.jsa ] && ! ls cache/*/*.all"));
        shell(0, "rm -r out .pannier");

        String output = shell(0, "JAVA_OPTS='-Xshare:on -Xlog:class+load:file=classes.log' " + run);

        assertThat(output.lines()).isNotEmpty().allMatch(line -> line.matches("[\\w-]+: done in .*"));
        assertThat(folder.resolve("classes.log"))
                .content()
                .contains("dev.pannier.cli.Main source: shared objects file");
        assertLoaded(folder);
    }

    @Test
    void theJarRunsAwayFromTheCheckout() throws Exception {
        copySamples();

        shell(0, "java -jar " + JAR + " run routes/*.yaml --once");

        assertLoaded(folder);
    }

    @Test
    void theJarLoadsItsNativeCodeWithoutAWarning() throws Exception {
        copySamples();
        Files.writeString(folder.resolve("routes/99-formats.yaml"), """
                - from: {uri: "files:data/accounts.csv", steps: [to: "files:out/a.parquet", to: "files:out/a.jsonl.zst"]}
                - from: {uri: "files:out/a.parquet", steps: [to: "files:out/a.csv.gz"]}
                """);

        String output = shell(0, "java -jar " + JAR + " run routes/*.yaml --once");

        assertThat(output.lines()).isNotEmpty().allMatch(line -> line.matches("[\\w-]+: done in .*"));
        assertLoaded(folder);
    }

    @Test
    void anotherCamelApplicationRunsTheComponents() throws Exception {
        copySamples();

        shell(
                0,
                "java -cp " + Files.readString(TOOLS.resolve("embedding.classpath"))
                        + " -Dpannier.once=true -Dpannier.exit=true"
                        + " -Dcamel.main.routesIncludePattern=$(printf 'file:%s\\n' routes/*.yaml | paste -sd,)"
                        + " org.apache.camel.main.Main");

        assertLoaded(folder);
    }

    @Test
    void theCamelCliRunsTheRoutesInOrderOnS3AndPostgres() throws Exception {
        copyProject();
        S3Server s3 = S3Server.shared();
        String bucket = s3.newBucket();
        Sql warehouse = new Sql(PostgresServer.shared().newDatabase() + "&password=" + PASSWORD);
        List<String> properties = new ArrayList<>(List.of("lake=s3://" + bucket, "warehouse.url=" + warehouse.url()));
        s3.properties().forEach((name, value) -> properties.add(name + "=" + value));
        Files.write(folder.resolve("application.properties"), properties, StandardOpenOption.APPEND);

        String output = shell(0, CAMEL_RUN);

        assertThat(output)
                .containsSubsequence(
                        "purchases-to-lake: done", "purchases-to-warehouse: done", "daily-totals-with-sql: done")
                .doesNotContain(PASSWORD, S3Server.SECRET_KEY);
        assertThat(s3.keys(bucket))
                .filteredOn(key -> key.startsWith("purchases/"))
                .hasSize(2);
        assertThat(warehouse.number("select count(*) from purchases")).isEqualTo(20);
    }

    @Test
    void theCamelCliRunsOnTheDefaultsAndExitsWithAFailure() throws Exception {
        copyProject();
        shell(0, CAMEL_RUN);
        assertLoaded(folder);

        Files.writeString(folder.resolve("data/purchases/sample_03.csv.gz"), "not gzip");

        assertThat(shell(1, CAMEL_RUN))
                .contains("purchases-to-lake: failed")
                .doesNotContain("purchases-to-warehouse: ");
    }
}
