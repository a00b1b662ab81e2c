package dev.pannier.camel.topic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pannier.cli.InProcess;
import dev.pannier.testing.KafkaBroker;
import dev.pannier.testing.PostgresServer;
import dev.pannier.testing.Sql;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole routes, as users write them. */
class TopicRoutesTest {
    private static final KafkaBroker BROKER = KafkaBroker.shared();
    private static final String BROKERS = "camel.component.kafka.brokers";
    private static final String TO_FILES = """
            - route:
                id: "{{topic}}"
                from:
                  uri: "topic:{{topic}}"
                  parameters: {flushEvery: 300ms, timeout: "{{timeout:60s}}"}
                  steps:
                    - to: "files:{{dir}}/out/{record:yyyy-MM-dd}/{part}.csv"
            """;
    private static final String TO_TOPIC = """
            - route:
                from:
                  uri: "files:{{dir}}/in.csv"
                  parameters: {columns: "id long, name string"}
                  steps:
                    - to: "topic:{{topic}}?timeout={{timeout:60s}}"
            """;

    @TempDir
    Path dir;

    private final String topic = BROKER.newTopic(2, Map.of("retention.ms", "-1"));
    private InProcess pannier;

    @BeforeEach
    void configure() throws IOException {
        pannier = new InProcess(dir).property(BROKERS, BROKER.address()).property("topic", topic);
        Files.writeString(dir.resolve("in.csv"), "id,name\n1,a\n2,\n");
    }

    private Sql database(String... statements) {
        Sql sql = new Sql(PostgresServer.shared().newDatabase()).execute(statements);
        pannier.property("camel.component.table.url", sql.url());
        return sql;
    }

    private InProcess.Result succeeds(String routes) {
        InProcess.Result result = pannier.once(routes);
        assertThat(result.error()).isEmpty();
        assertThat(result.exitCode()).isZero();
        return result;
    }

    /** Each line under the folder, after the folder that its file is in. */
    private List<String> lines(String folder) throws IOException {
        Path root = Files.createDirectories(dir.resolve(folder));
        List<String> lines = new ArrayList<>();
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.filter(path -> path.getFileName().toString().matches("p\\d+-.*"))
                    .sorted()
                    .toList()) {
                Files.readAllLines(file).forEach(line -> lines.add(root.relativize(file.getParent()) + " " + line));
            }
        }
        return lines;
    }

    private ProducerRecord<String, String> record(String time, String key, String value) {
        return new ProducerRecord<>(topic, 0, Instant.parse(time).toEpochMilli(), key, value);
    }

    @Test
    void theSampleJobFilesATableByHour() throws IOException {
        Sql shop = database(
                "create table purchases (id bigint primary key, account bigint, time timestamp, purchase date, comment text)",
                "insert into purchases values (1, 7, '2024-03-01 09:15:00.123456', '2024-03-01', null)");
        pannier.property("warehouse.url", shop.url()).property("lake", dir.toString());
        String job = Files.readString(Path.of("routes/05-purchases-through-kafka.yaml"));

        succeeds(job);
        shop.execute("insert into purchases values (2, 7, '2024-03-01 10:00:00', '2024-03-01', 'b')");
        succeeds(job);

        assertThat(lines("hourly"))
                .containsExactly(
                        "2024-03-01/09 {\"id\":1,\"account\":7,\"time\":\"2024-03-01 09:15:00.123456\",\"purchase\":\"2024-03-01\",\"comment\":null}",
                        "2024-03-01/10 {\"id\":2,\"account\":7,\"time\":\"2024-03-01 10:00:00\",\"purchase\":\"2024-03-01\",\"comment\":\"b\"}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"json", "connect-json"})
    void changesAndDeletesReachAnotherTable(String format) {
        Sql sql = database(
                "create table source (id int primary key, total numeric(12,2) not null, at timestamp)",
                "create table copy (like source including all)",
                "insert into source values (1, 1.50, '2024-03-01 09:15:00.123456'), (2, 2, null), (3, 3, null)");
        String routes = """
                - route:
                    id: changes
                    from:
                      uri: table:source?read=changed&deletes=true&every=5m
                      steps:
                        - to: "topic:{{topic}}?key=id&format=%s"
                - route:
                    id: "{{topic}}"
                    from:
                      uri: "topic:{{topic}}"
                      steps:
                        - to: table:copy?mode=upsert
                """.formatted(format);

        succeeds(routes);
        sql.execute("update source set total = 9 where id = 2", "delete from source where id = 3");
        succeeds(routes);
        assertThat(sql.rows("select * from copy order by id"))
                .containsExactly("1|1.50|2024-03-01 09:15:00.123456", "2|9.00|null");

        sql.execute("delete from source where id = 2");
        succeeds(routes);
        assertThat(sql.rows("select id from copy")).containsExactly("1");
        assertThat(BROKER.values(topic)).filteredOn(Objects::isNull).hasSize(2);
        assertThat(sql.number("select count(*) from pannier_runs")).isEqualTo(2);
    }

    @Test
    void otherProgramsTombstonesDeleteInOffsetOrder() {
        Sql sql = database("create table copy (id int primary key, day date not null)");
        String at = "2024-03-01T00:00:00Z";
        BROKER.send(List.of(
                record(at, "1", "{\"id\":1,\"day\":\"2024-02-28\"}"),
                record(at, "2", "{\"id\":2,\"day\":\"2024-02-28\"}"),
                record(at, "3", "{\"id\":3,\"day\":\"2024-02-28\"}"),
                record(at, "1", null),
                record(at, "{\"id\":2}", null),
                record(at, "{\"schema\":{\"type\":\"int32\"},\"payload\":3}", null),
                record(at, "1", "{\"id\":1,\"day\":\"2024-02-29\"}")));
        String route = """
                - route:
                    id: "{{topic}}"
                    from:
                      uri: "topic:{{topic}}%s"
                      steps:
                        - to: table:copy?mode=upsert
                """;

        assertThat(pannier.once(route.formatted("")).error()).contains("offset 3", "set key");
        succeeds(route.formatted("?key=id"));

        assertThat(sql.rows("select * from copy")).containsExactly("1|2024-02-29");
    }

    @Test
    void aSilentTopicIsFlushedIntoFoldersByRecordTime() throws IOException {
        try (InProcess.Running running = pannier.start(TO_FILES)) {
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> !running.reports().isEmpty());
            BROKER.send(List.of(
                    record("2024-02-29T23:59:59Z", null, "{\"id\":1}"),
                    record("2024-03-01T00:00:00Z", null, "{\"id\":2}")));

            await().atMost(Duration.ofSeconds(60))
                    .until(() -> BROKER.committed("pannier-" + topic).get(0) == 2);
        }

        assertThat(lines("out")).containsExactly("2024-02-29 id", "2024-02-29 1", "2024-03-01 id", "2024-03-01 2");
    }

    @Test
    void aStockConsumerFeedsPanniersSteps() {
        Sql sql = database("create table copy (id int, day date)");
        BROKER.send(topic, 0, List.of("{\"id\":1,\"day\":\"2024-02-28\"}", "{\"id\":2,\"day\":\"2024-02-29\"}"));

        try (InProcess.Running running = pannier.start("""
                - route:
                    from:
                      uri: "kafka:{{topic}}?autoOffsetReset=earliest&pollTimeoutMs=100"
                      steps:
                        - to: {uri: "rows:where", parameters: {sql: "id > 1"}}
                        - to: table:copy?mode=append
                """)) {
            await().atMost(Duration.ofSeconds(60)).until(() -> running.reports().size() == 2);
            assertThat(running.reports())
                    .allSatisfy(report -> assertThat(report.error()).isEmpty());
        }

        assertThat(sql.rows("select * from copy")).containsExactly("2|2024-02-29");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "- to: 'kafka:{{topic}}'",
                "- split: {simple: '${body}', streaming: true, steps: [to: 'kafka:{{topic}}']}"
            })
    void aStockProducerTakesPanniersRows(String step) {
        succeeds(TO_TOPIC.replaceAll("- to: .*", Matcher.quoteReplacement(step)));

        assertThat(BROKER.values(topic))
                .containsExactlyInAnyOrder("{\"id\":1,\"name\":\"a\"}", "{\"id\":2,\"name\":null}");
    }

    @Test
    void stockStepsGetAColumnThatAppearsFarIntoARun() {
        List<String> values = new ArrayList<>(Collections.nCopies(9000, "{\"id\":1}"));
        values.add("{\"id\":2,\"note\":\"late\"}");
        BROKER.send(topic, 0, values);

        succeeds("""
                - route:
                    id: "{{topic}}"
                    from:
                      uri: "topic:{{topic}}"
                      steps:
                        - marshal: {csv: {}}
                        - to: "file:{{dir}}?fileName=stock.csv"
                """);

        assertThat(dir.resolve("stock.csv")).content().contains("2,late");
    }

    private void logIn(String password) {
        pannier.property(BROKERS, BROKER.saslAddress())
                .property("camel.component.kafka.securityProtocol", "SASL_PLAINTEXT")
                .property("camel.component.kafka.saslMechanism", "PLAIN")
                .property(
                        "camel.component.kafka.saslJaasConfig",
                        "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"%s\" password=\"%s\";"
                                .formatted(KafkaBroker.USER, password));
    }

    @Test
    void securityComesFromCamelsConfiguration() throws IOException {
        logIn("wrong-marker-password");
        assertThat(pannier.once(TO_TOPIC).error()).contains("refused the login").doesNotContain("marker");

        logIn(KafkaBroker.PASSWORD);
        succeeds(TO_TOPIC + TO_FILES);
        assertThat(lines("out")).hasSize(3);
    }

    @Test
    void aBrokerThatNeverAnswersEndsInOneMessage() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            String address = "127.0.0.1:" + silent.getLocalPort();
            pannier.property(BROKERS, address).property("timeout", "500ms");

            for (String route : List.of(TO_TOPIC, TO_FILES)) {
                InProcess.Result result = pannier.once(route);
                assertThat(result.exitCode()).isEqualTo(1);
                assertThat(result.error()).contains("Kafka at " + address + " gave no answer in 0.5 s");
            }
        }
    }

    @Test
    void saysWhereBrokersAreSet() {
        assertThat(new InProcess(dir).property("topic", topic).problems(TO_TOPIC))
                .singleElement()
                .asString()
                .contains(BROKERS);
    }
}
