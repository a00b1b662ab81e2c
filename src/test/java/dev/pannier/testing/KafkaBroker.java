package dev.pannier.testing;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/** A real one-node Kafka in this JVM, on loopback, with plain Kafka clients to fill and read its topics. */
public final class KafkaBroker implements AutoCloseable {
    /** The only account of the listener at {@link #saslAddress}. */
    public static final String USER = "pannier";

    public static final String PASSWORD = "kafka-marker-password";

    private static KafkaBroker shared;

    private final Path folder;
    private final int port;
    private final int saslPort = freePort();
    private final KafkaConfig config;
    private final Admin admin;
    private final AtomicInteger names = new AtomicInteger();
    private KafkaRaftServer server;
    private TcpProxy proxy;

    /** Starts a broker of the caller's own, as for a benchmark. */
    public KafkaBroker(Map<String, String> overrides) {
        this(freePort(), overrides);
    }

    /** Starts a broker that sends its clients through the proxy that is made for its port. */
    public static KafkaBroker behind(IntFunction<TcpProxy> proxies) {
        int port = freePort();
        TcpProxy proxy = proxies.apply(port);
        KafkaBroker broker =
                new KafkaBroker(port, Map.of("advertised.listeners", proxy.inFrontOf("PLAINTEXT://127.0.0.1:" + port)));
        broker.proxy = proxy;
        return broker;
    }

    public TcpProxy proxy() {
        return proxy;
    }

    /** A request starts with its length and its kind. */
    public static boolean is(ApiKeys kind, ByteBuffer request) {
        return request.limit() > 6 && request.getInt(0) == request.limit() - 4 && request.getShort(4) == kind.id;
    }

    private KafkaBroker(int port, Map<String, String> overrides) {
        this.port = port;
        try {
            folder = Files.createTempDirectory("pannier-kafka");
            Map<String, String> settings = settings();
            settings.putAll(overrides);
            config = new KafkaConfig(settings, false);
            new Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
                    .setNodeId(1)
                    .setClusterId(Uuid.randomUuid().toString())
                    .addDirectory(folder.toString())
                    .setMetadataLogDirectory(folder.toString())
                    .setControllerListenerName("CONTROLLER")
                    .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
                    .run();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
        start();
        admin = Admin.create(clientSettings());
    }

    /** The one broker of this JVM, which stops with it. It enforces retention within a second. */
    public static synchronized KafkaBroker shared() {
        if (shared == null) {
            shared = new KafkaBroker(Map.of(
                    "log.retention.check.interval.ms", "300",
                    "log.initial.task.delay.ms", "0",
                    "group.min.session.timeout.ms", "1000"));
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        return shared;
    }

    private Map<String, String> settings() {
        String controller = "127.0.0.1:" + freePort();
        Map<String, String> settings = new HashMap<>();
        settings.put("process.roles", "broker,controller");
        settings.put("node.id", "1");
        settings.put("log.dirs", folder.toString());
        settings.put("controller.quorum.voters", "1@" + controller);
        settings.put("controller.listener.names", "CONTROLLER");
        settings.put(
                "listeners",
                "PLAINTEXT://" + address() + ",SASL_PLAINTEXT://" + saslAddress() + ",CONTROLLER://" + controller);
        settings.put(
                "listener.security.protocol.map",
                "PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT");
        settings.put("sasl.enabled.mechanisms", "PLAIN");
        settings.put(
                "listener.name.sasl_plaintext.plain.sasl.jaas.config",
                "org.apache.kafka.common.security.plain.PlainLoginModule required user_%s=\"%s\";"
                        .formatted(USER, PASSWORD));
        settings.put("offsets.topic.replication.factor", "1");
        settings.put("offsets.topic.num.partitions", "1");
        settings.put("transaction.state.log.replication.factor", "1");
        settings.put("transaction.state.log.min.isr", "1");
        settings.put("transaction.state.log.num.partitions", "1");
        settings.put("group.initial.rebalance.delay.ms", "0");
        settings.put("broker.heartbeat.interval.ms", "200");
        settings.put("log.cleaner.dedupe.buffer.size", "2097152");
        return settings;
    }

    private static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The value for {@code camel.component.kafka.brokers}. */
    public String address() {
        return "127.0.0.1:" + port;
    }

    public String saslAddress() {
        return "127.0.0.1:" + saslPort;
    }

    public Map<String, Object> clientSettings() {
        return new HashMap<>(Map.of("bootstrap.servers", address(), "retry.backoff.ms", 10));
    }

    public Admin admin() {
        return admin;
    }

    /** A name that no topic has. */
    public String newName() {
        return "topic" + names.incrementAndGet();
    }

    public String newTopic(int partitions) {
        return newTopic(partitions, Map.of());
    }

    public String newTopic(int partitions, Map<String, String> settings) {
        String name = newName();
        get(admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1).configs(settings)))
                .all());
        await().pollInterval(Duration.ofMillis(5)).until(() -> topics().contains(name));
        return name;
    }

    public Set<String> topics() {
        return get(admin.listTopics().names());
    }

    /** Sends values with no key to one partition. */
    public void send(String topic, int partition, List<String> values) {
        send(values.stream()
                .map(value -> new ProducerRecord<String, String>(topic, partition, null, value))
                .toList());
    }

    public void send(List<ProducerRecord<String, String>> records) {
        try (KafkaProducer<String, String> producer = producer(Map.of())) {
            records.stream().map(producer::send).toList().forEach(KafkaBroker::get);
        }
    }

    public KafkaProducer<String, String> producer(Map<String, Object> overrides) {
        Map<String, Object> settings = clientSettings();
        // With more, a new partition that refuses the first batch and takes the second never takes the first.
        settings.put("max.in.flight.requests.per.connection", 1);
        settings.putAll(overrides);
        return new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
    }

    /** What a {@code read_committed} consumer sees once open transactions have ended; nothing for a missing topic. */
    public List<ConsumerRecord<String, String>> records(String topic) {
        List<ConsumerRecord<String, String>> records = new ArrayList<>();
        forEachRecord(topic, records::add);
        return records;
    }

    public void forEachRecord(String topic, Consumer<ConsumerRecord<String, String>> action) {
        Map<String, Object> settings = clientSettings();
        settings.putAll(Map.of(
                "isolation.level",
                "read_committed",
                "auto.offset.reset",
                "earliest",
                "allow.auto.create.topics",
                false,
                "fetch.max.wait.ms",
                10));
        try (KafkaConsumer<String, String> consumer =
                new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            Map<TopicPartition, Long> ends = ends(topic);
            consumer.assign(ends.keySet());
            Instant deadline = Instant.now().plusSeconds(60);
            while (ends.keySet().stream().anyMatch(partition -> consumer.position(partition) < ends.get(partition))) {
                if (Instant.now().isAfter(deadline)) {
                    throw new IllegalStateException("a transaction on " + topic + " was left open");
                }
                consumer.poll(Duration.ofMillis(10)).forEach(action);
            }
        }
    }

    public List<String> values(String topic) {
        return records(topic).stream().map(ConsumerRecord::value).toList();
    }

    /** The end of each partition, uncommitted records included. */
    public Map<TopicPartition, Long> ends(String topic) {
        if (!topics().contains(topic)) {
            return Map.of();
        }
        Map<TopicPartition, OffsetSpec> wanted =
                get(admin.describeTopics(List.of(topic)).allTopicNames()).get(topic).partitions().stream()
                        .collect(Collectors.toMap(
                                info -> new TopicPartition(topic, info.partition()), info -> OffsetSpec.latest()));
        Map<TopicPartition, Long> ends = new HashMap<>();
        get(admin.listOffsets(wanted).all()).forEach((partition, info) -> ends.put(partition, info.offset()));
        return ends;
    }

    /** The offsets that lag tools see for the group, by partition. */
    public Map<Integer, Long> committed(String group) {
        Map<Integer, Long> offsets = new HashMap<>();
        get(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
                .forEach((partition, offset) -> offsets.put(partition.partition(), offset.offset()));
        return offsets;
    }

    public static <T> T get(Future<T> answer) {
        try {
            return answer.get();
        } catch (InterruptedException | ExecutionException e) {
            throw new IllegalStateException(e);
        }
    }

    /**
     * Stops a broker {@link #behind} a proxy, and starts it again on the same ports and data. Transactions stay open across
     * that and their commits wait for it, since Kafka can leave one that it is just ending open for good (KAFKA-20734).
     */
    public void restart() {
        proxy.loseRequests(request -> is(ApiKeys.END_TXN, request) || is(ApiKeys.INIT_PRODUCER_ID, request));
        ListTransactionsOptions ending = new ListTransactionsOptions()
                .filterStates(List.of(TransactionState.PREPARE_COMMIT, TransactionState.PREPARE_ABORT));
        await().atMost(Duration.ofMinutes(1))
                .during(Duration.ofMillis(300))
                .until(() -> get(admin.listTransactions(ending).all()).isEmpty());
        stop();
        start();
        proxy.loseRequests(request -> false);
    }

    private void start() {
        server = new KafkaRaftServer(config, Time.SYSTEM);
        server.startup();
    }

    private void stop() {
        server.shutdown();
        server.awaitShutdown();
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
        stop();
        try {
            Utils.delete(folder.toFile());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
