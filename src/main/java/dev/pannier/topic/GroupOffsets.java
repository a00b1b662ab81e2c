package dev.pannier.topic;

import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * A group's committed offsets. They are there for lag tools, and never replace a position that a sink holds.
 *
 * <p>Pannier signs its own with {@code pannier N}: no record lies from offset N up to the committed one. A range of only
 * transaction markers and aborted records makes no run and so moves no sink, and this keeps its expiry from being taken
 * for a loss.
 */
final class GroupOffsets {
    private static final String SIGNATURE = "pannier ";

    private final Map<TopicPartition, OffsetAndMetadata> committed;

    GroupOffsets(Brokers brokers, String group) {
        committed = brokers.answer(
                "group " + group,
                brokers.admin().listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata());
    }

    static OffsetAndMetadata signed(long emptyFrom, long offset) {
        return new OffsetAndMetadata(offset, SIGNATURE + emptyFrom);
    }

    /** Where another program, such as the Kafka Connect sink that this route replaces, left the group. */
    Optional<Long> leftByOthers(TopicPartition partition) {
        return entry(partition).filter(entry -> !isSigned(entry)).map(OffsetAndMetadata::offset);
    }

    /** How far this route has ever got with all its sinks. */
    Optional<Long> reached(TopicPartition partition) {
        return entry(partition).filter(GroupOffsets::isSigned).map(OffsetAndMetadata::offset);
    }

    /** The position, moved over offsets that are known to hold no record. */
    long pastEmpty(TopicPartition partition, long position) {
        return entry(partition)
                .filter(entry ->
                        isSigned(entry) && Long.parseLong(entry.metadata().substring(SIGNATURE.length())) <= position)
                .map(entry -> Math.max(position, entry.offset()))
                .orElse(position);
    }

    private Optional<OffsetAndMetadata> entry(TopicPartition partition) {
        return Optional.ofNullable(committed.get(partition));
    }

    private static boolean isSigned(OffsetAndMetadata entry) {
        return entry.metadata().matches(SIGNATURE + "\\d{1,18}");
    }
}
