package dev.pannier.crash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pannier.testing.Cli;
import dev.pannier.testing.KafkaBroker;
import dev.pannier.testing.PostgresServer;
import dev.pannier.testing.S3Server;
import dev.pannier.testing.Sql;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Exactly once into a topic and out of it, through a restart of the broker too. It takes CrashTest's properties. */
@Tag("slow")
class KafkaCrashTest {
    /** The length that begins the broker's reply to a commit, and to little else. */
    private static final String COMMIT_REPLY = "\0\0\0\026";

    private static final String TO_TOPIC = """
            uri: table:events
            parameters: {url: "{{shop}}", every: 100ms, read: new, cursor: id, columns: "id, shelf, note"}
            steps:
              - to: topic:%s?key=id&partitions=3
            """;
    private static final String FROM_TOPIC = """
            uri: topic:events?flushEvery=100ms
            steps:
              - to: %s
            """;

    @TempDir
    Path folder;

    @Test
    void everySinkEqualsTheSourceAfterKillsCutsAndABrokerRestart() throws Exception {
        int kills = Integer.getInteger("crash.kills", 8);
        Sql append = new Sql(PostgresServer.shared().newDatabase());
        try (CrashDrill drill = new CrashDrill(folder, Long.getLong("crash.seed", 1));
                KafkaBroker broker = KafkaBroker.behind(port -> drill.proxy(port, COMMIT_REPLY))) {
            drill.property("camel.component.kafka.brokers", broker.address())
                    // A restarted process then has its partitions back at once.
                    .property("camel.component.kafka.groupInstanceId", "drill")
                    .property("camel.component.table.url", append.url())
                    .upset("restarts of the broker", broker::restart)
                    .feeder("feed", TO_TOPIC.formatted("events"))
                    .route("table-to-topic", CrashDrill.TRANSACTION, TO_TOPIC.formatted("direct"))
                    .expect("table-to-topic", Shop.EVENTS, () -> rows(broker.values("direct")))
                    .route(
                            "topic-to-table",
                            CrashDrill.TRANSACTION,
                            FROM_TOPIC.formatted("table:events?mode=append&create=true"))
                    .expect("topic-to-table", Shop.EVENTS, () -> append.rows(Shop.EVENTS))
                    .route("topic-to-files", CrashDrill.PUBLICATION, FROM_TOPIC.formatted("\"files:out/{part}.jsonl\""))
                    .expect("topic-to-files", Shop.EVENTS, () -> rows(CrashTest.files(folder.resolve("out"))))
                    .route("topic-to-topic", CrashDrill.TRANSACTION, FROM_TOPIC.formatted("topic:copy"))
                    .expect("topic-to-topic", Shop.EVENTS, () -> rows(broker.values("copy")));

            Map<String, Integer> tally = drill.run(kills);

            tally.forEach((event, count) -> System.out.printf("%7d  %s%n", count, event));
            assertThat(tally)
                    .containsEntry("kills", kills)
                    .containsKeys("replies to a commit lost", "restarts of the broker");
        }
    }

    @Test
    void recordsOfASilentTopicAreStoredOnceAfterAKillBetweenUploadAndCommit() {
        KafkaBroker broker = KafkaBroker.shared();
        S3Server s3 = S3Server.shared();
        String topic = broker.newTopic(1);
        String bucket = s3.newBucket();
        StringBuilder settings = new StringBuilder("camel.component.kafka.brokers=" + broker.address());
        s3.properties()
                .forEach((name, value) ->
                        settings.append('\n').append(name).append('=').append(value));
        String route = """
                - route:
                    id: lake
                    from:
                      uri: topic:%s?flushEvery=1s&group=%1$s
                      steps:
                        - to: "files:s3://%s/{part}.jsonl"
                """.formatted(topic, bucket);
        Cli held = new Cli(folder)
                .file("application.properties", settings.toString())
                .file("route.yaml", route)
                .jvmOption("-D" + StageStopper.ENABLED + "=true")
                .jvmOption("-D" + StageStopper.STOP_AT + "lake=STAGED");

        try (Cli.Running process = held.start("run", "route.yaml")) {
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> process.err().contains(StageStopper.news("lake", "ended")));
            broker.send(topic, 0, List.of("{\"id\":1}", "{\"id\":2}", "{\"id\":3}"));
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> process.err().contains(StageStopper.news("lake", "stopped")));
        }
        broker.send(topic, 0, List.of("{\"id\":4}", "{\"id\":5}"));
        Cli.Result restart = new Cli(folder).run("run", "route.yaml", "--once");

        assertThat(restart.exitCode()).as(restart.err()).isZero();
        assertThat(rows(s3.keys(bucket).stream()
                        .map(key -> s3.text(bucket, key))
                        .toList()))
                .containsExactly("1", "2", "3", "4", "5");
        assertThat(s3.openUploads(bucket)).isEmpty();
    }

    private static List<String> rows(List<String> jsonLines) {
        return jsonLines.stream()
                .flatMap(String::lines)
                .map(line -> line.replaceAll("\"\\w+\":|[{}\"]", "").replace(',', '|'))
                .toList();
    }
}
