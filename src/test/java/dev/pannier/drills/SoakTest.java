package dev.pannier.drills;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.pannier.cli.InProcess;
import dev.pannier.testing.PostgresServer;
import dev.pannier.testing.S3Server;
import dev.pannier.testing.Sql;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * A scheduled route that loads a file on every run holds no more at the end than after its first fifth. The property
 * {@code pannier.soak.runs} sets the number of runs.
 */
@DisabledOnOs(OS.WINDOWS)
class SoakTest {
    private static final int RUNS = Integer.getInteger("pannier.soak.runs", 60);
    private static final String ROUTE = """
            - route:
                id: soak
                from:
                  uri: "files:{{dir}}/in"
                  parameters: {every: 1ms, read: new, settle: "0", moveTo: "{{dir}}/done"}
                  steps:
                    - to:
                        uri: table:ids
                        parameters: {url: "{{url}}", mode: append}
                    - to: "files:{{dir}}/out/{part}.jsonl.gz"
                    - to: "files:s3://{{bucket}}/{part}.csv"
            """;

    @TempDir
    Path folder;

    private record Usage(long heapKilobytes, int threads, long openFiles, long connections, long temporaryFiles) {}

    @Test
    void holdsNoMoreAfterManyRuns() throws Exception {
        Files.createDirectory(folder.resolve("in"));
        Sql sql = new Sql(PostgresServer.shared().newDatabase()).execute("create table ids (id bigint)");
        // On disk, or the server's objects would count as this JVM's heap.
        try (S3Server s3 = S3Server.onDisk(folder.resolve("s3"))) {
            String bucket = s3.newBucket();
            InProcess pannier = new InProcess(folder).property("url", sql.url()).property("bucket", bucket);
            s3.properties().forEach(pannier::property);
            try (InProcess.Running running = pannier.start(ROUTE)) {
                deliver(0, RUNS / 5, running);
                Usage early = usage(sql);
                deliver(RUNS / 5, RUNS, running);
                Usage late = usage(sql);

                System.out.println("after " + RUNS / 5 + " runs: " + early + "\nafter " + RUNS + " runs: " + late);
                assertThat(late.heapKilobytes()).isLessThan(early.heapKilobytes() + 8192);
                assertThat(late.threads()).isLessThan(early.threads() + 16);
                assertThat(late.openFiles()).isLessThan(early.openFiles() + 16);
                assertThat(late.connections()).isLessThanOrEqualTo(early.connections() + 2);
                assertThat(late.temporaryFiles()).isZero();
            }
            assertThat(sql.rows("select count(*), count(distinct id) from ids")).containsExactly(RUNS + "|" + RUNS);
            assertThat(s3.keys(bucket)).hasSize(RUNS);
            assertThat(s3.openUploads(bucket)).isEmpty();
            assertThat(folder.resolve("out").toFile().list()).hasSize(RUNS);
        }
    }

    private void deliver(int from, int to, InProcess.Running running) throws Exception {
        for (int id = from; id < to; id++) {
            Path file = folder.resolve("in/" + id + ".csv");
            Files.move(Files.writeString(folder.resolve("next"), "id\n" + id + "\n"), file);
            await().atMost(Duration.ofMinutes(1))
                    .pollInSameThread()
                    .pollInterval(Duration.ofMillis(2))
                    .until(() -> {
                        assertThat(running.reports())
                                .allMatch(report -> report.outcome().succeeded());
                        return Files.notExists(file);
                    });
            running.reports().clear();
        }
    }

    private Usage usage(Sql sql) throws IOException {
        System.gc();
        try (Stream<Path> paths = Files.list(folder.resolve("out"))) {
            return new Usage(
                    ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1024,
                    ManagementFactory.getThreadMXBean().getThreadCount(),
                    ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
                            .getOpenFileDescriptorCount(),
                    sql.number("select count(*) from pg_stat_activity where datname = current_database()"),
                    paths.filter(path -> path.getFileName().toString().startsWith("."))
                            .count());
        }
    }
}
