package dev.pannier.topic;

import dev.pannier.run.TransientException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** Reads the committed records of one range of one partition at a time. One thread uses it at a time. */
final class PartitionReader implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(20);

    private final Brokers brokers;
    private final KafkaConsumer<ByteBuffer, ByteBuffer> consumer;
    private TopicPartition partition = new TopicPartition("", 0);
    private long position;
    private long end;

    PartitionReader(Brokers brokers) {
        this.brokers = brokers;
        this.consumer = brokers.settings().newReader();
    }

    /** Goes to the range from {@code from} up to, and without, {@code to}. */
    void seek(TopicPartition newPartition, long from, long to) {
        partition = newPartition;
        position = from;
        end = to;
        if (from < to) {
            consumer.assign(List.of(partition));
            consumer.seek(partition, from);
        }
    }

    /** The range's next records; none once it has ended. */
    List<ConsumerRecord<ByteBuffer, ByteBuffer>> next() {
        Deadline deadline = new Deadline(brokers.settings().timeout());
        while (position < end) {
            long before = position;
            List<ConsumerRecord<ByteBuffer, ByteBuffer>> records = poll();
            if (!records.isEmpty()) {
                return records;
            } else if (position > before) {
                deadline = new Deadline(brokers.settings().timeout());
            } else if (deadline.hasPassed()) {
                throw brokers.silence(name(partition));
            }
        }
        return List.of();
    }

    boolean isAtEnd() {
        return position >= end;
    }

    private List<ConsumerRecord<ByteBuffer, ByteBuffer>> poll() {
        try {
            List<ConsumerRecord<ByteBuffer, ByteBuffer>> records =
                    consumer.poll(POLL).records(partition);
            position = consumer.position(partition);
            int count = records.size();
            while (count > 0 && records.get(count - 1).offset() >= end) {
                count--;
            }
            return records.subList(0, count);
        } catch (OffsetOutOfRangeException e) {
            throw new TransientException(name(partition) + " no longer has offset " + position, e);
        } catch (KafkaException e) {
            throw brokers.explain(name(partition), e);
        }
    }

    static String name(TopicPartition partition) {
        return "topic " + partition.topic() + " partition " + partition.partition();
    }

    @Override
    public void close() {
        close(consumer);
    }

    @SuppressWarnings("deprecation") // The Camel CLI may bring a Kafka client that has no CloseOptions.
    static void close(KafkaConsumer<?, ?> consumer) {
        consumer.close(Duration.ofSeconds(2));
    }
}
