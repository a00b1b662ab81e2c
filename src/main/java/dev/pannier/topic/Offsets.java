package dev.pannier.topic;

import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;

/** An offset for each of some partitions of one topic, in the partitions' order. */
final class Offsets {
    private final Map<TopicPartition, Long> offsets = new TreeMap<>(Comparator.comparingInt(TopicPartition::partition));

    Set<TopicPartition> partitions() {
        return offsets.keySet();
    }

    /** Zero for a partition that is not here. */
    long of(TopicPartition partition) {
        return offsets.getOrDefault(partition, 0L);
    }

    void set(TopicPartition partition, long offset) {
        offsets.put(partition, offset);
    }

    /** How many offsets of this partition lie from here up to {@code ends}. */
    long countUpTo(Offsets ends, TopicPartition partition) {
        return Math.max(0, ends.of(partition) - of(partition));
    }

    long countUpTo(Offsets ends) {
        return ends.partitions().stream()
                .mapToLong(partition -> countUpTo(ends, partition))
                .sum();
    }

    /** These offsets moved toward {@code ends} by at most {@code count} in all, each in proportion to its backlog. */
    Offsets advance(Offsets ends, long count) {
        Offsets moved = new Offsets();
        long backlogLeft = countUpTo(ends);
        long countLeft = Math.min(count, backlogLeft);
        for (TopicPartition partition : partitions()) {
            long backlog = countUpTo(ends, partition);
            long share = backlog == backlogLeft
                    ? countLeft
                    : Math.min(backlog, Math.round((double) countLeft * backlog / backlogLeft));
            moved.set(partition, Math.min(of(partition) + share, ends.of(partition)));
            backlogLeft -= backlog;
            countLeft -= share;
        }
        return moved;
    }
}
