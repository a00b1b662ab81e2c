package dev.pannier.topic;

import dev.pannier.rows.ConfigurationException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.TopicConfig;

/** What a topic that is created on demand gets. Whatever is empty is left to the broker's defaults. */
public record TopicShape(Optional<Integer> partitions, Optional<Integer> replicas, Optional<Duration> retention) {
    private static final Pattern LEGAL_NAME = Pattern.compile("(?!\\.\\.?$)[A-Za-z0-9._-]{1,249}");

    /** Kafka deletes whole segments only, so a record outlives its retention by up to one segment's time. */
    private static final int SEGMENTS_PER_RETENTION = 4;

    private static final Duration LONGEST_SEGMENT = Duration.ofDays(7);

    public TopicShape {
        if (partitions.orElse(1) < 1 || replicas.orElse(1) < 1 || replicas.orElse(1) > Short.MAX_VALUE) {
            throw new ConfigurationException("partitions and replicas must each be at least 1");
        }
        if (retention.isPresent() && retention.get().toSeconds() < 1) {
            throw new ConfigurationException(
                    "retention must be at least 1s; anything less would delete records before they can be read");
        }
    }

    static String checkName(String name) {
        if (!LEGAL_NAME.matcher(name).matches()) {
            throw new ConfigurationException("\"" + name + "\" cannot be a topic's name; Kafka allows up to 249"
                    + " of the letters a-z and A-Z, digits, '.', '_' and '-'");
        }
        return name;
    }

    NewTopic newTopic(String name) {
        Map<String, String> config = new HashMap<>();
        retention.ifPresent(time -> {
            config.put(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_DELETE);
            config.put(TopicConfig.RETENTION_MS_CONFIG, Long.toString(time.toMillis()));
            config.put(TopicConfig.SEGMENT_MS_CONFIG, Long.toString(segmentMillis(time)));
        });
        return new NewTopic(name, partitions, replicas.map(Integer::shortValue)).configs(config);
    }

    private static long segmentMillis(Duration retention) {
        return Math.min(retention.toMillis() / SEGMENTS_PER_RETENTION, LONGEST_SEGMENT.toMillis());
    }

    /** Says how an existing topic differs from this, if it does. */
    Optional<String> differences(Brokers.Topic topic, Function<String, Optional<String>> config) {
        List<String> found = new ArrayList<>();
        int actual = topic.partitions().size();
        partitions
                .filter(wanted -> wanted != actual)
                .ifPresent(wanted -> found.add("partitions=" + actual + ", not " + wanted));
        replicas.filter(wanted -> wanted != topic.replicas())
                .ifPresent(wanted -> found.add("replicas=" + topic.replicas() + ", not " + wanted));
        retention.ifPresent(time -> {
            config.apply(TopicConfig.RETENTION_MS_CONFIG)
                    .filter(millis -> Long.parseLong(millis) != time.toMillis())
                    .ifPresent(millis -> found.add("retention.ms=" + millis + ", not " + time.toMillis()));
            config.apply(TopicConfig.SEGMENT_MS_CONFIG)
                    .filter(millis -> Long.parseLong(millis) > time.toMillis())
                    .ifPresent(millis -> found.add("segment.ms=" + millis + ", not " + segmentMillis(time)));
            config.apply(TopicConfig.CLEANUP_POLICY_CONFIG)
                    .filter(policy -> !policy.contains(TopicConfig.CLEANUP_POLICY_DELETE))
                    .ifPresent(policy -> found.add("cleanup.policy=" + policy + ", not delete"));
        });
        return found.isEmpty()
                ? Optional.empty()
                : Optional.of("topic " + topic.name() + " exists and was left as it is, with "
                        + String.join(" and ", found) + "; change it with Kafka's own tools, or the route to match");
    }
}
