package dev.pannier.topic;

import dev.pannier.rows.PannierException;
import dev.pannier.run.Failures;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** Questions to the cluster, each answered within the timeout or with a message for the user. Thread-safe. */
final class Brokers implements AutoCloseable {
    /** Kafka's default for {@code transaction.max.timeout.ms}. */
    private static final long USUAL_TRANSACTION_MILLIS = 15 * 60 * 1000;

    private final ClientSettings settings;
    private @Nullable Admin admin;

    /** A topic as it is now. Its id changes when it is deleted and made again. */
    record Topic(String name, String id, List<TopicPartition> partitions, int replicas) {}

    Brokers(ClientSettings settings) {
        this.settings = settings;
    }

    ClientSettings settings() {
        return settings;
    }

    synchronized Admin admin() {
        if (admin == null) {
            admin = settings.newAdmin();
        }
        return admin;
    }

    Optional<Topic> find(String name) {
        return answerUnless(
                        UnknownTopicOrPartitionException.class,
                        "topic " + name,
                        admin().describeTopics(List.of(name)).allTopicNames())
                .map(found -> found.get(name))
                .map(found -> new Topic(
                        name,
                        found.topicId().toString(),
                        IntStream.range(0, found.partitions().size())
                                .mapToObj(number -> new TopicPartition(name, number))
                                .toList(),
                        found.partitions().getFirst().replicas().size()));
    }

    Set<String> topicNames() {
        return answer("the list of topics", admin().listTopics().names());
    }

    void checkCanCreate(NewTopic wanted) {
        requestCreation(wanted, new CreateTopicsOptions().validateOnly(true));
    }

    private void requestCreation(NewTopic wanted, CreateTopicsOptions options) {
        answerUnless(
                TopicExistsException.class,
                "creating topic " + wanted.name(),
                admin().createTopics(List.of(wanted), options).all());
    }

    /** Creates the topic, unless another node just has, and waits until each partition's leader answers. */
    Topic create(NewTopic wanted) {
        requestCreation(wanted, new CreateTopicsOptions());
        Deadline deadline = new Deadline(settings.timeout());
        do {
            Optional<Topic> topic = find(wanted.name());
            if (topic.isPresent()) {
                ends(topic.get().partitions(), IsolationLevel.READ_UNCOMMITTED);
                return topic.get();
            }
        } while (deadline.pause());
        throw silence("creating topic " + wanted.name());
    }

    /** One of the topic's settings; empty if this user may not see them. */
    Function<String, Optional<String>> configOf(String topic) {
        return config(new ConfigResource(ConfigResource.Type.TOPIC, topic), "topic " + topic);
    }

    /** One of a broker's settings; empty if this user may not see them. */
    Function<String, Optional<String>> brokerConfig() {
        return config(
                new ConfigResource(
                        ConfigResource.Type.BROKER, nodes().getFirst().idString()),
                "the broker's settings");
    }

    long longestTransactionMillis() {
        return brokerConfig()
                .apply("transaction.max.timeout.ms")
                .map(limit -> Math.min(Long.parseLong(limit), USUAL_TRANSACTION_MILLIS))
                .orElse(USUAL_TRANSACTION_MILLIS);
    }

    List<Node> nodes() {
        return List.copyOf(
                answer("the list of brokers", admin().describeCluster().nodes()));
    }

    private Function<String, Optional<String>> config(ConfigResource resource, String subject) {
        Optional<Config> config = answerUnless(
                        AuthorizationException.class,
                        subject,
                        admin().describeConfigs(List.of(resource)).all())
                .map(all -> all.get(resource));
        return name -> config.map(entries -> entries.get(name)).map(ConfigEntry::value);
    }

    Offsets earliest(Collection<TopicPartition> partitions) {
        return offsets(partitions, OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED);
    }

    /** For committed records, a partition ends where its oldest open transaction begins. */
    Offsets ends(Collection<TopicPartition> partitions, IsolationLevel level) {
        return offsets(partitions, OffsetSpec.latest(), level);
    }

    private Offsets offsets(Collection<TopicPartition> partitions, OffsetSpec which, IsolationLevel level) {
        Offsets offsets = new Offsets();
        if (!partitions.isEmpty()) {
            Map<TopicPartition, OffsetSpec> wanted =
                    partitions.stream().collect(Collectors.toMap(partition -> partition, _ -> which));
            answer(
                            "topic " + partitions.iterator().next().topic(),
                            admin().listOffsets(wanted, new ListOffsetsOptions(level))
                                    .all())
                    .forEach((partition, info) -> offsets.set(partition, info.offset()));
        }
        return offsets;
    }

    /** Aborts whatever is open under these transactional ids, and keeps their present producers from committing. */
    void fence(Collection<String> transactionalIds) {
        if (!transactionalIds.isEmpty()) {
            answer(
                    "transaction " + transactionalIds.iterator().next(),
                    admin().fenceProducers(transactionalIds).all());
        }
    }

    <T> T answer(String subject, Future<T> question) {
        try {
            return question.get();
        } catch (ExecutionException e) {
            throw explain(subject, e);
        } catch (InterruptedException e) {
            throw explain(subject, new InterruptException(e));
        }
    }

    private <T> Optional<T> answerUnless(Class<? extends Exception> expected, String subject, Future<T> question) {
        try {
            return Optional.ofNullable(answer(subject, question));
        } catch (PannierException e) {
            if (Failures.find(e, expected).isEmpty()) {
                throw e;
            }
            return Optional.empty();
        }
    }

    PannierException silence(String subject) {
        return explain(subject, new TimeoutException());
    }

    /** Words a client's failure; {@code subject} is what it was busy with. */
    PannierException explain(String subject, Exception failure) {
        String cause = Failures.describe(failure).replaceAll("\\.$", "");
        String message;
        if (Failures.find(failure, InterruptException.class).isPresent()) {
            message = "the run was stopped";
        } else if (Failures.find(failure, AuthenticationException.class).isPresent()) {
            message = settings + " refused the login: " + cause
                    + "; check the TLS and SASL settings in camel.component.kafka.*";
        } else if (Failures.find(failure, AuthorizationException.class).isPresent()) {
            message = subject + ": " + cause + "; grant this user the rights listed in docs/kafka.md";
        } else if (Failures.find(failure, TimeoutException.class).isPresent()) {
            message = subject + ": " + settings + " gave no answer in "
                    + settings.timeout().toMillis() / 1000.0 + " s; check that it is up, and the address and"
                    + " security protocol in camel.component.kafka.*, or raise timeout";
        } else {
            message = subject + ": " + cause;
        }
        return new PannierException(message, failure);
    }

    @Override
    public synchronized void close() {
        if (admin != null) {
            admin.close(Duration.ZERO);
            admin = null;
        }
    }
}
