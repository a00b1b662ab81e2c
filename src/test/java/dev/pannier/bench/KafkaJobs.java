package dev.pannier.bench;

import dev.pannier.testing.KafkaBroker;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/**
 * Table to topic, topic to files and topic to table. Pannier is timed as a whole process. Its peers do not end by
 * themselves, so they are timed from their first output to their last, which leaves out their start-up.
 */
final class KafkaJobs implements Jobs {
    private static final int PARTITIONS = 4;
    private static final String HEAP = "-Xmx256m";
    private static final String TO_TOPIC = """
            - route:
                id: to-topic
                from:
                  uri: table:purchases
                  parameters: {url: "{{url}}"}
                  steps:
                    - to: "topic:{{topic}}?format={{format}}"
            """;
    private static final String FILL = """
            - route:
                id: fill
                from:
                  uri: "files:{{in}}/*.csv"
                  parameters: {columns: "%s", nullString: "NULL"}
                  steps:
                    - to: "topic:{{topic}}?format={{format}}"
            """.formatted(Purchases.COLUMNS);
    private static final String TO_FILES = """
            - route:
                id: to-files
                from:
                  uri: "topic:{{topic}}?group={{group}}&flushRows=100000000"
                  steps:
                    - to: "files:out/{part}.jsonl"
            """;
    private static final String TO_TABLE = """
            - route:
                id: to-table
                from:
                  uri: "topic:{{topic}}?group={{group}}&flushRows=100000000"
                  steps:
                    - to: {uri: "table:purchases", parameters: {url: "{{url}}", mode: upsert}}
            """;

    /** For stock Camel, PostgreSQL writes the records. */
    private static final String PLAIN_RECORDS = "select row_to_json(p)::text from purchases p";

    private static final String ENVELOPES = """
            select '{"schema":{"type":"struct","fields":[{"type":"int64","optional":true,"field":"id"},\
            {"type":"int64","optional":true,"field":"account"},\
            {"type":"int64","optional":true,"name":"org.apache.kafka.connect.data.Timestamp","version":1,\
            "parameters":{"pannier.type":"timestamp"},"field":"time"},\
            {"type":"int32","optional":true,"name":"org.apache.kafka.connect.data.Date","version":1,"field":"purchase"},\
            {"type":"string","optional":true,"field":"comment"}],"optional":false},"payload":' || row_to_json(p) || '}'
            from (select id, account, (date_part('epoch', time) * 1000)::bigint as time,
                purchase - date '1970-01-01' as purchase, comment from purchases) p""";

    @Override
    public List<Job> jobs(Bench bench) {
        return List.of(
                new Job("kafka-postgres-to-topic", () -> toTopic(bench, "json")),
                new Job("kafka-postgres-to-envelopes", () -> toTopic(bench, "connect-json")),
                new Job("kafka-topic-to-files", () -> toFiles(bench)),
                new Job("kafka-topic-to-postgres", () -> toTable(bench)));
    }

    private static KafkaBroker broker(Bench bench) throws Exception {
        return bench.server(KafkaBroker.class, () -> new KafkaBroker(Map.of("log.segment.delete.delay.ms", "0")));
    }

    private static String brokers(Bench bench) throws Exception {
        return "camel.component.kafka.brokers=" + broker(bench).address();
    }

    private static String newGroup() {
        return "group=" + System.nanoTime();
    }

    private static Timing pannier(Bench bench, String route, String... properties) throws Exception {
        return bench.pannierFile("route.yaml", route, HEAP, with(brokers(bench), properties));
    }

    private static ProcessBuilder camel(Bench bench, List<String> routes, String... properties) throws Exception {
        return bench.stockCamelProcess(routes, with(brokers(bench), properties));
    }

    private static String[] with(String first, String... others) {
        return Stream.concat(Stream.of(first), Arrays.stream(others)).toArray(String[]::new);
    }

    private static List<Contender> toTopic(Bench bench, String format) throws Exception {
        KafkaBroker broker = broker(bench);
        PurchasesTable table = PurchasesTable.create(bench);
        table.fill(bench.purchases(Purchases.Version.BASE));
        String url = "url=" + table.url();
        table.sql().execute("create view records as " + (format.equals("json") ? PLAIN_RECORDS : ENVELOPES));
        AtomicReference<String> topic = new AtomicReference<>();
        Contender.Action prepare = () -> {
            bench.clearWork();
            Optional.ofNullable(topic.getAndSet(broker.newTopic(PARTITIONS)))
                    .ifPresent(old -> KafkaBroker.get(
                            broker.admin().deleteTopics(List.of(old)).all()));
        };
        Callable<Long> sent = () -> broker.ends(topic.get()).values().stream()
                .mapToLong(Long::longValue)
                .sum();
        Callable<String> result = () -> {
            AtomicLong sum = new AtomicLong();
            broker.forEachRecord(topic.get(), record -> sum.addAndGet(checksum(record.value())));
            return sum.toString();
        };
        return List.of(
                new Contender(
                        "Pannier",
                        prepare,
                        () -> pannier(bench, TO_TOPIC, url, "topic=" + topic, "format=" + format),
                        result),
                new Contender(
                        "stock Camel",
                        prepare,
                        () -> Timing.between(
                                camel(bench, List.of("table-to-kafka.yaml"), url, "topic=" + topic),
                                () -> sent.call() > 0,
                                () -> sent.call() >= bench.rows()),
                        result));
    }

    /** PostgreSQL's JSON has a T where Pannier's has a space, and the rows hold no other capital. */
    private static long checksum(String record) {
        CRC32 crc = new CRC32();
        crc.update(record.replace('T', ' ').getBytes(StandardCharsets.UTF_8));
        return crc.getValue();
    }

    private static String filledTopic(Bench bench, String format) throws Exception {
        String topic = broker(bench).newTopic(PARTITIONS);
        bench.clearWork();
        String in = "in=" + bench.purchases(Purchases.Version.BASE).folder();
        pannier(bench, FILL, in, "topic=" + topic, "format=" + format);
        return topic;
    }

    private static List<Contender> toFiles(Bench bench) throws Exception {
        String topic = filledTopic(bench, "json");
        AtomicLong bytes = new AtomicLong();
        broker(bench).forEachRecord(topic, record -> bytes.addAndGet(record.serializedValueSize() + 1));
        Path out = bench.work().resolve("out");
        Path file = out.resolve("purchases.jsonl");
        Contender.Action prepare = () -> {
            bench.clearWork();
            Files.createDirectory(out);
        };
        Callable<Boolean> begun = () -> file.toFile().length() > 0;
        Callable<Boolean> done = () -> file.toFile().length() >= bytes.get();
        Callable<String> result = () -> {
            long sum = 0;
            try (var files = Files.newDirectoryStream(out, "*.jsonl")) {
                for (Path written : files) {
                    try (Stream<String> lines = Files.lines(written)) {
                        sum += lines.mapToLong(KafkaJobs::checksum).sum();
                    }
                }
            }
            return Long.toString(sum);
        };
        KafkaConnect connect = new KafkaConnect(bench, broker(bench));
        return List.of(
                new Contender("Pannier", prepare, () -> pannier(bench, TO_FILES, "topic=" + topic, newGroup()), result),
                new Contender(
                        "stock Camel",
                        prepare,
                        () -> Timing.between(
                                camel(bench, List.of("kafka-to-file.yaml"), "topic=" + topic, newGroup()), begun, done),
                        result),
                new Contender(
                        "Kafka Connect",
                        prepare,
                        () -> Timing.between(connect.fileSink(topic, file), begun, done),
                        result));
    }

    /** The table starts empty, since that is how an outsider can tell when a peer has begun and when it has ended. */
    private static List<Contender> toTable(Bench bench) throws Exception {
        String topic = filledTopic(bench, "connect-json");
        Map<Integer, String> lastOfPartition = new HashMap<>();
        broker(bench).forEachRecord(topic, record -> lastOfPartition.put(record.partition(), record.value()));
        String lastIds = lastOfPartition.values().stream()
                .map(value -> value.replaceAll(".*\"payload\":\\{\"id\":(\\d+).*", "$1"))
                .collect(Collectors.joining(","));
        PurchasesTable table = PurchasesTable.create(bench);
        Contender.Action prepare = () -> {
            bench.clearWork();
            table.empty().sql().execute("checkpoint");
        };
        // One connection, because opening one for each look would take the peer's processor time.
        Connection watcher = table.sql().connect();
        Callable<Boolean> begun = () -> holds(watcher, "select pg_relation_size('purchases') > 0");
        Callable<Boolean> done = () -> holds(
                watcher,
                "select count(*) = " + lastOfPartition.size() + " from purchases where id in (" + lastIds + ")");
        String[] properties = {"topic=" + topic, "url=" + table.url()};
        KafkaConnect connect = new KafkaConnect(bench, broker(bench));
        return List.of(
                new Contender(
                        "Pannier",
                        prepare,
                        () -> pannier(bench, TO_TABLE, with(newGroup(), properties)),
                        table::fingerprint),
                new Contender(
                        "stock Camel",
                        prepare,
                        () -> Timing.between(
                                camel(
                                        bench,
                                        List.of("postgres.yaml", "kafka-to-upsert.yaml"),
                                        with(newGroup(), properties)),
                                begun,
                                done),
                        table::fingerprint),
                new Contender(
                        "Kafka Connect",
                        prepare,
                        () -> Timing.between(connect.jdbcSink(topic, table.url()), begun, done),
                        table::fingerprint));
    }

    /** Without the setting, a plan made for the empty table would scan all of it at every look. */
    private static boolean holds(Connection connection, String query) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("set enable_seqscan = off");
            ResultSet answer = statement.executeQuery(query);
            return answer.next() && answer.getBoolean(1);
        }
    }
}
