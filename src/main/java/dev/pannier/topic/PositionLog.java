package dev.pannier.topic;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.PannierException;
import dev.pannier.run.Advance;
import dev.pannier.run.Mark;
import dev.pannier.run.StreamKey;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.ProducerState;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.jspecify.annotations.Nullable;

/**
 * The compacted topic that holds sources' positions. It has one partition, whose order makes a compare-and-set: a
 * transaction writes its marks, reads every committed mark before them, and commits only if those are what it expected.
 *
 * <p>A record's key is {@code STREAM/SLOT} and its value {@code TARGET-TOPIC-ID SEQUENCE ATTEMPT POSITION}. A mark counts
 * only while its target has that id, so a topic that is made anew starts from the beginning.
 */
final class PositionLog implements AutoCloseable {
    /** A transaction writes here just before it commits, so one that stays open this long is dead or stalled. */
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private static final int MOST_REPLICAS = 3;

    private final Brokers brokers;
    private final TopicPartition partition;
    private final Map<String, String> latest = new HashMap<>();
    private @Nullable PartitionReader reader;
    private String topicId = "";
    private long readUpTo;

    PositionLog(Brokers brokers, String name) {
        this.brokers = brokers;
        this.partition = new TopicPartition(TopicShape.checkName(name), 0);
    }

    synchronized Map<String, Mark> marks(StreamKey stream, Brokers.Topic target) {
        return exists() ? marksBefore(end(IsolationLevel.READ_UNCOMMITTED), stream, target) : Map.of();
    }

    synchronized void create() {
        if (!exists()) {
            short replicas = (short) Math.min(MOST_REPLICAS, brokers.nodes().size());
            adopt(brokers.create(new NewTopic(partition.topic(), 1, replicas)
                    .configs(Map.of(
                            TopicConfig.CLEANUP_POLICY_CONFIG,
                            TopicConfig.CLEANUP_POLICY_COMPACT,
                            TopicConfig.SEGMENT_BYTES_CONFIG,
                            Integer.toString(4 * 1024 * 1024)))));
        }
    }

    List<ProducerRecord<byte[], byte[]>> records(Advance advance, Brokers.Topic target) {
        List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
        advance.next().forEach((slot, mark) -> {
            String key = advance.stream().id() + "/" + slot;
            String value = target.id() + " " + mark.sequence() + " " + mark.attemptId() + " " + mark.position();
            records.add(new ProducerRecord<>(
                    partition.topic(),
                    partition.partition(),
                    key.getBytes(StandardCharsets.UTF_8),
                    value.getBytes(StandardCharsets.UTF_8)));
        });
        return records;
    }

    /** The marks as of this offset, once every transaction that wrote before it has ended. */
    synchronized Map<String, Mark> marksBefore(long offset, StreamKey stream, Brokers.Topic target) {
        if (readUpTo < offset) {
            awaitTransactionsBefore(offset);
            readTo(offset);
        }
        String prefix = stream.id() + "/";
        Map<String, Mark> marks = new HashMap<>();
        latest.forEach((key, value) -> {
            if (key.startsWith(prefix) && value.startsWith(target.id() + " ")) {
                String[] parts = value.split(" ", 4);
                marks.put(key.substring(prefix.length()), new Mark(Long.parseLong(parts[1]), parts[2], parts[3]));
            }
        });
        return marks;
    }

    private boolean exists() {
        Optional<Brokers.Topic> topic = brokers.find(partition.topic());
        topic.filter(found -> !found.id().equals(topicId)).ifPresent(this::adopt);
        return topic.isPresent();
    }

    private void adopt(Brokers.Topic topic) {
        Optional<String> policy = brokers.configOf(topic.name()).apply(TopicConfig.CLEANUP_POLICY_CONFIG);
        if (policy.isPresent() && !policy.get().equals(TopicConfig.CLEANUP_POLICY_COMPACT)) {
            throw new ConfigurationException("topic " + topic.name() + " has cleanup.policy=" + policy.get()
                    + ", so the positions in it would expire and rows be sent twice; set it to compact");
        }
        close();
        latest.clear();
        readUpTo = brokers.earliest(List.of(partition)).of(partition);
        topicId = topic.id();
    }

    private long end(IsolationLevel level) {
        return brokers.ends(List.of(partition), level).of(partition);
    }

    private void awaitTransactionsBefore(long offset) {
        Deadline giveUp = new Deadline(brokers.settings().timeout().plus(PATIENCE));
        Deadline patience = new Deadline(PATIENCE);
        long blockedAt = -1;
        for (long stable = end(IsolationLevel.READ_COMMITTED);
                stable < offset;
                stable = end(IsolationLevel.READ_COMMITTED)) {
            if (stable != blockedAt) {
                blockedAt = stable;
                patience = new Deadline(PATIENCE);
            } else if (patience.hasPassed()) {
                fenceTransactionAt(stable);
                patience = new Deadline(PATIENCE);
            }
            if (!giveUp.pause()) {
                // It may have been committed, and only an abort can be asked for, so that is left to an operator.
                throw new PannierException(PartitionReader.name(partition) + " has a transaction at offset " + stable
                        + " that Kafka does not end, as after a broker's restart during a commit. Abort it here and in"
                        + " the topic that it wrote to, or its rows may land twice: see \"A transaction that hangs\""
                        + " in docs/kafka.md");
            }
        }
    }

    private void fenceTransactionAt(long offset) {
        String subject = "topic " + partition.topic();
        List<Long> producers = brokers
                .answer(
                        subject,
                        brokers.admin().describeProducers(List.of(partition)).partitionResult(partition))
                .activeProducers()
                .stream()
                .filter(producer -> producer.currentTransactionStartOffset().orElse(-1) == offset)
                .map(ProducerState::producerId)
                .toList();
        if (!producers.isEmpty()) {
            ListTransactionsOptions theirs = new ListTransactionsOptions().filterProducerIds(producers);
            brokers.fence(brokers
                    .answer(subject, brokers.admin().listTransactions(theirs).all())
                    .stream()
                    .map(TransactionListing::transactionalId)
                    .toList());
        }
    }

    private void readTo(long offset) {
        if (reader == null) {
            reader = new PartitionReader(brokers);
        }
        reader.seek(partition, readUpTo, offset);
        for (var records = reader.next(); !records.isEmpty(); records = reader.next()) {
            records.forEach(record -> latest.put(text(record.key()), text(record.value())));
        }
        readUpTo = offset;
    }

    private static String text(@Nullable ByteBuffer bytes) {
        return bytes == null ? "" : StandardCharsets.UTF_8.decode(bytes).toString();
    }

    @Override
    public synchronized void close() {
        if (reader != null) {
            reader.close();
            reader = null;
        }
    }
}
