package dev.pannier.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.KafkaBroker;
import dev.pannier.testing.PostgresServer;
import dev.pannier.testing.Sql;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Exactly once into a topic and out of it, through a restart of the broker too. It takes CrashTest's properties. */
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
                KafkaBroker broker = KafkaBroker.behind(
                        port -> drill.proxy(port, COMMIT_REPLY).inFrontOf("PLAINTEXT://127.0.0.1:" + port))) {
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

    private static List<String> rows(List<String> jsonLines) {
        return jsonLines.stream()
                .flatMap(String::lines)
                .map(line -> line.replaceAll("\"\\w+\":|[{}\"]", "").replace(',', '|'))
                .toList();
    }
}
