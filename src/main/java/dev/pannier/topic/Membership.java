package dev.pannier.topic;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * This node's place in a consumer group. It fetches nothing. It answers the group only between runs, so a healthy node
 * hands a partition over after its commit; a stalled one is dropped, and its late commit is overtaken.
 */
final class Membership implements AutoCloseable {
    private final Brokers brokers;
    private final String topic;
    private final String group;
    private @Nullable KafkaConsumer<ByteBuffer, ByteBuffer> consumer;
    private Brokers.@Nullable Topic joinedFor;

    Membership(Brokers brokers, String topic, String group) {
        this.brokers = brokers;
        this.topic = topic;
        this.group = group;
    }

    /** The partitions that are this node's, after listening to the group for a while. */
    Set<TopicPartition> partitions(Brokers.Topic now, Duration listen) {
        if (!now.equals(joinedFor)) {
            // Joining again has the group share out new partitions at once.
            close();
            joinedFor = now;
        }
        try {
            if (consumer == null) {
                consumer = join();
            }
            consumer.poll(listen);
            return consumer.assignment();
        } catch (KafkaException e) {
            close();
            throw brokers.explain("group " + group, e);
        }
    }

    private KafkaConsumer<ByteBuffer, ByteBuffer> join() {
        KafkaConsumer<ByteBuffer, ByteBuffer> joining = brokers.settings().newMember(group);
        joining.subscribe(List.of(topic), new ConsumerRebalanceListener() {
            @Override
            public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
                joining.pause(partitions);
            }

            @Override
            public void onPartitionsRevoked(Collection<TopicPartition> partitions) {}
        });
        return joining;
    }

    /** While a group has members, only they may commit its offsets. */
    void commit(Map<TopicPartition, OffsetAndMetadata> offsets) {
        try {
            if (consumer != null) {
                consumer.commitSync(offsets);
            }
        } catch (KafkaException e) {
            throw brokers.explain("group " + group, e);
        }
    }

    @Override
    public void close() {
        if (consumer != null) {
            PartitionReader.close(consumer);
            consumer = null;
        }
    }
}
