package dev.pannier.topic;

import dev.pannier.rows.Batch;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.run.Failures;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;

/**
 * How to reach Kafka. Each client gets Pannier's tuning, then what the user set, and last what exactly-once depends on.
 *
 * @param producer the user's producer properties, with the brokers and security
 * @param consumer the user's consumer properties, likewise
 * @param timeout how long to wait for a broker that does not answer
 */
public record ClientSettings(Map<String, Object> producer, Map<String, Object> consumer, Duration timeout) {
    private static final int SMALLEST_BATCH_BYTES = 16 * 1024;
    private static final int BATCH_BYTES = 256 * 1024;
    private static final int FETCH_BYTES = 3 * 1024 * 1024;
    private static final int BUFFER_BYTES = 16 * 1024 * 1024;

    String address() {
        return String.valueOf(producer.get(ProducerConfig.BOOTSTRAP_SERVERS_CONFIG));
    }

    Admin newAdmin() {
        Map<String, Object> settings = common();
        settings.putAll(producer);
        settings.remove(AdminClientConfig.RETRIES_CONFIG);
        return create(() -> Admin.create(settings));
    }

    /**
     * A transactional producer for a topic that takes batches of up to {@code maxBytes}.
     *
     * @param partitions how many are written to side by side
     */
    KafkaProducer<byte[], byte[]> newProducer(
            String transactionalId, long transactionMillis, int maxBytes, int partitions) {
        Map<String, Object> settings = common();
        settings.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, millis());
        // The fewer the requests the better, as long as every partition can fill one batch while it sends another.
        int batches = 2 * partitions + 4;
        int batchBytes = Math.max(
                SMALLEST_BATCH_BYTES,
                Math.min(partitions == 1 ? 3 * BATCH_BYTES : BATCH_BYTES, BUFFER_BYTES / batches));
        settings.put(ProducerConfig.BATCH_SIZE_CONFIG, Math.min(batchBytes, maxBytes));
        settings.put(ProducerConfig.SEND_BUFFER_CONFIG, -1);
        // Every transaction ends with a flush, so lingering fills batches and delays nothing.
        settings.put(ProducerConfig.LINGER_MS_CONFIG, 100);
        settings.put(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, (int) transactionMillis);
        settings.putAll(producer);
        settings.putIfAbsent(
                ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG,
                number(settings, ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG)
                        + number(settings, ProducerConfig.LINGER_MS_CONFIG));
        // A larger buffer would only give the garbage collector more waiting records to move.
        long buffered = Math.min(BUFFER_BYTES, (long) batches * number(settings, ProducerConfig.BATCH_SIZE_CONFIG));
        settings.putIfAbsent(ProducerConfig.BUFFER_MEMORY_CONFIG, Math.max(buffered, 2L * maxBytes));
        settings.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, maxBytes);
        settings.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG, transactionalId);
        settings.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, true);
        settings.put(ProducerConfig.ACKS_CONFIG, "all");
        settings.remove(ProducerConfig.RETRIES_CONFIG);
        return create(() -> new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer()));
    }

    /** A consumer of committed records that belongs to no group and never moves by itself. */
    KafkaConsumer<ByteBuffer, ByteBuffer> newReader() {
        Map<String, Object> settings = consumerSettings();
        settings.keySet().removeIf(name -> name.startsWith("group."));
        // It only asks for records that are there, and a fetch that waits holds up the next one.
        settings.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 2);
        settings.put(ConsumerConfig.FETCH_MIN_BYTES_CONFIG, 1);
        settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
        return newConsumer(settings);
    }

    /** A consumer that is only there to be given partitions. */
    KafkaConsumer<ByteBuffer, ByteBuffer> newMember(String group) {
        Map<String, Object> settings = consumerSettings();
        // A killed node holds its partitions this long. The newer protocol leaves that to the broker.
        if (!"consumer".equalsIgnoreCase(String.valueOf(settings.get(ConsumerConfig.GROUP_PROTOCOL_CONFIG)))) {
            settings.putIfAbsent(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 10_000);
            settings.putIfAbsent(
                    ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG,
                    number(settings, ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG) / 10);
        }
        settings.put(ConsumerConfig.GROUP_ID_CONFIG, group);
        settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        return newConsumer(settings);
    }

    private Map<String, Object> consumerSettings() {
        Map<String, Object> settings = common();
        settings.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, Batch.TARGET_ROWS);
        settings.put(ConsumerConfig.RECEIVE_BUFFER_CONFIG, -1);
        settings.put(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, FETCH_BYTES);
        settings.putAll(consumer);
        settings.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        settings.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        settings.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        return settings;
    }

    private KafkaConsumer<ByteBuffer, ByteBuffer> newConsumer(Map<String, Object> settings) {
        return create(() -> new KafkaConsumer<>(settings, new ByteBufferDeserializer(), new ByteBufferDeserializer()));
    }

    private Map<String, Object> common() {
        Map<String, Object> settings = new HashMap<>();
        settings.put(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, millis());
        settings.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, millis());
        settings.put(AdminClientConfig.RETRY_BACKOFF_MS_CONFIG, 10);
        settings.put(AdminClientConfig.METRIC_REPORTER_CLASSES_CONFIG, List.of());
        settings.put(AdminClientConfig.ENABLE_METRICS_PUSH_CONFIG, false);
        return settings;
    }

    private int millis() {
        return (int) Math.min(timeout.toMillis(), Integer.MAX_VALUE / 2);
    }

    private static int number(Map<String, Object> settings, String name) {
        return Integer.parseInt(String.valueOf(settings.get(name)).strip());
    }

    private <T> T create(Supplier<T> client) {
        try {
            return client.get();
        } catch (KafkaException e) {
            throw new ConfigurationException(
                    "cannot connect to Kafka at " + address() + ": " + Failures.describe(e)
                            + "; check camel.component.kafka.*",
                    e);
        }
    }

    /** Leaves out the properties, which hold passwords. */
    @Override
    public String toString() {
        return "Kafka at " + address();
    }
}
