package dev.pannier.topic;

import static dev.pannier.testing.TestRows.row;
import static dev.pannier.topic.Topics.BROKER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.pannier.rows.Rejects;
import dev.pannier.run.Advance;
import dev.pannier.run.Count;
import dev.pannier.run.Extent;
import dev.pannier.run.Load;
import dev.pannier.run.LoadReport;
import dev.pannier.run.Mark;
import dev.pannier.run.OvertakenException;
import dev.pannier.run.Run;
import dev.pannier.run.RunListener;
import dev.pannier.run.Sink;
import dev.pannier.run.Staged;
import dev.pannier.run.StreamKey;
import dev.pannier.run.Tally;
import dev.pannier.testing.KafkaBroker;
import dev.pannier.testing.Loads;
import dev.pannier.testing.SinkContract;
import dev.pannier.testing.TestRows;
import dev.pannier.testing.TestSink;
import dev.pannier.testing.TestSource;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TopicSinkTest extends SinkContract {
    private final Topics topics = new Topics();
    private final String topic = BROKER.newName();

    @AfterEach
    void close() throws Exception {
        topics.close();
    }

    @Override
    protected Sink createSink() {
        return topics.sink(topic, RecordFormat.JSON, "id");
    }

    @Override
    protected List<Long> visibleIds() {
        return BROKER.records(topic).stream()
                .map(record -> Long.valueOf(record.key()))
                .toList();
    }

    /** Reading the topic to its end is what shows that no transaction was left open. */
    @Override
    protected List<String> leftovers() {
        BROKER.records(topic);
        return List.of();
    }

    private static TopicShape shape(Integer partitions, Integer replicas, Duration retention) {
        return new TopicShape(
                Optional.ofNullable(partitions), Optional.ofNullable(replicas), Optional.ofNullable(retention));
    }

    private String config(String name) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        return KafkaBroker.get(BROKER.admin().describeConfigs(List.of(resource)).all())
                .get(resource)
                .get(name)
                .value();
    }

    private void whenStaged(Runnable once) {
        AtomicBoolean done = new AtomicBoolean();
        loads.engine().addListener(new RunListener() {
            @Override
            public void reached(Run run, Stage stage) {
                if (stage == Stage.STAGED && !done.getAndSet(true)) {
                    once.run();
                }
            }
        });
    }

    @Test
    void aDryRunCreatesNoTopic() {
        loads.dryRun(true).run(TestSource.growing(SCHEMA, numbered(1, 3)), createSink());

        assertThat(BROKER.topics()).doesNotContain(topic);
    }

    @Test
    void aSlowSourceHoldsNoTransactionOpen() {
        Sink sink = createSink();
        loads.run(TestSource.of(SCHEMA, numbered(1, 1)), sink);
        List<String> states = new ArrayList<>();
        String id = "pannier-test-" + topic;
        whenStaged(() -> states.add(
                KafkaBroker.get(BROKER.admin().describeTransactions(List.of(id)).description(id))
                        .state()
                        .toString()));

        loads.run(TestSource.of(SCHEMA, numbered(2, 9000)), sink);

        assertThat(states).singleElement().asString().endsWith("Commit");
        assertThat(visibleIds()).isEqualTo(ids(1, 9000));
    }

    @Test
    void aStalledNodeCannotCommitWhatAnotherHasSent(@TempDir Path otherState) {
        String input = BROKER.newTopic(1);
        Sink stalled = createSink();
        BROKER.send(input, 0, Topics.idRecords(1, 2));
        loads.fire(topics.feed(input), stalled);
        BROKER.send(input, 0, Topics.idRecords(3, 4));
        whenStaged(() -> {
            try (Loads other = new Loads(otherState)) {
                other.fire(topics.feed(input), createSink());
            }
        });

        assertThat(loads.fire(topics.feed(input), stalled).get(0).failure())
                .containsInstanceOf(OvertakenException.class);

        BROKER.send(input, 0, Topics.idRecords(5, 5));
        loads.fire(topics.feed(input), stalled);
        assertThat(visibleIds()).isEqualTo(ids(1, 5));
    }

    @Test
    void positionsAreComparedAcrossTransactionalIds() throws IOException {
        StreamKey stream = new StreamKey("test", "source", "sink");
        Mark mark = new Mark(1, "attempt", "5");
        Sink stale = createSink();
        commit(stale, 1, new Advance(stream, Map.of(), Map.of("0", mark)));
        commit(createSink(), 2, new Advance(stream, Map.of(), Map.of("1", mark)));

        // Slot 0 keeps this node's producer alive, so only the order of the positions topic can stop it.
        assertThatThrownBy(() -> commit(stale, 3, new Advance(stream, Map.of(), Map.of("0", mark))))
                .isInstanceOf(OvertakenException.class);
        assertThat(visibleIds()).containsExactly(1L, 2L);
    }

    private void commit(Sink sink, long id, Advance advance) throws IOException {
        Run run = loads.engine().newRun("test", Instant.EPOCH, Map.of(), false);
        Load load = new Load(run, Extent.INCREMENT, "range", new Tally(), Rejects.NONE_ALLOWED);
        ((Staged.Transaction) sink.stage(TestRows.batches(SCHEMA, numbered(id, id)), load, leftover -> {}))
                .commit(Optional.of(advance));
    }

    @Test
    void aTransactionThatADeadNodeLeftInThePositionsIsAborted() {
        List<List<Object>> log = new ArrayList<>(numbered(1, 2));
        TestSource source = TestSource.growing(SCHEMA, log);
        loads.run(source, createSink());
        KafkaProducer<String, String> dead = topics.keep(BROKER.producer(Map.of("transactional.id", "dead-node")));
        dead.initTransactions();
        dead.beginTransaction();
        dead.send(new ProducerRecord<>(topic, "99", "{}"));
        dead.send(new ProducerRecord<>(TopicSink.POSITIONS_TOPIC, "stream/0", "stale"));
        dead.flush();
        log.addAll(numbered(3, 3));

        loads.run(source, createSink());

        assertThatThrownBy(dead::commitTransaction).isInstanceOf(KafkaException.class);
        assertThat(visibleIds()).isEqualTo(ids(1, 3));
    }

    @Test
    void aTopicThatIsMadeAnewGetsEverythingAgain() {
        TestSource source = TestSource.growing(SCHEMA, numbered(1, 3));
        Sink sink = createSink();
        loads.run(source, sink);
        KafkaBroker.get(BROKER.admin().deleteTopics(List.of(topic)).all());
        await().until(() -> !BROKER.topics().contains(topic));

        loads.run(source, sink);

        assertThat(visibleIds()).isEqualTo(ids(1, 3));
    }

    @Test
    void aRowTooLargeIsNamedAndNothingIsSent() {
        String small = BROKER.newTopic(1, Map.of("max.message.bytes", "1000"));
        List<List<Object>> rows = new ArrayList<>(numbered(1, 200));
        rows.add(row(201L, "x".repeat(2000)));
        rows.add(row(202L, "x".repeat(800)));
        Sink sink = topics.sink(small, RecordFormat.JSON);

        assertThatThrownBy(() -> loads.run(TestSource.of(SCHEMA, rows), sink))
                .hasMessageContainingAll("line 201", "1000", "max.message.bytes");
        assertThat(BROKER.values(small)).isEmpty();

        assertThat(loads.maxRejects("1").run(TestSource.of(SCHEMA, rows), sink).count(Count.REJECTED))
                .isEqualTo(1);
        assertThat(BROKER.values(small)).hasSize(201);
    }

    @Test
    void aRowLargerThanKafkasDefaultFitsATopicThatAllowsIt() {
        String large = BROKER.newTopic(1, Map.of("max.message.bytes", "5000000"));

        loads.run(
                TestSource.of(SCHEMA, List.of(row(1L, "x".repeat(3_000_000)))), topics.sink(large, RecordFormat.JSON));

        TestSink out = new TestSink();
        loads.fire(topics.feed(large), out);
        assertThat((String) out.rows().get(0).get(1)).hasSize(3_000_000);
    }

    @Test
    void retentionTakesEffectWhileRecordsTrickleIn() {
        Sink sink = topics.sink(topic, RecordFormat.JSON, shape(1, 1, Duration.ofSeconds(1)), "id");
        AtomicLong next = new AtomicLong(1);

        await().atMost(Duration.ofSeconds(60)).until(() -> {
            loads.run(TestSource.of(SCHEMA, numbered(next.get(), next.getAndIncrement())), sink);
            return !visibleIds().contains(1L);
        });

        assertThat(config("retention.ms")).isEqualTo("1000");
        assertThat(config("segment.ms")).isEqualTo("250");
    }

    @Test
    void anExistingTopicIsLeftAsItIsAndTheDifferenceIsTold() {
        loads.run(TestSource.of(SCHEMA, numbered(1, 1)), topics.sink(topic, RecordFormat.JSON, shape(3, null, null)));

        LoadReport report = loads.run(
                TestSource.of(SCHEMA, numbered(2, 2)),
                topics.sink(topic, RecordFormat.JSON, shape(2, null, Duration.ofHours(2))));

        assertThat(report.notes())
                .singleElement()
                .asString()
                .contains("partitions=3, not 2", "retention.ms=604800000, not 7200000", "segment.ms=");
        assertThat(BROKER.ends(topic)).hasSize(3);
        assertThat(config("retention.ms")).isEqualTo("604800000");
    }

    @Test
    void checkFindsWhatCannotWorkAndCreatesNothing() throws IOException {
        Run run = loads.engine().newRun("test", Instant.EPOCH, Map.of(), true);

        createSink().check(run, Optional.of(SCHEMA));

        assertThatThrownBy(() ->
                        topics.sink(topic, RecordFormat.JSON, shape(1, 3, null)).check(run, Optional.empty()))
                .hasMessageContainingAll("creating topic " + topic, "replication factor");
        assertThatThrownBy(() -> topics.sink(topic, RecordFormat.JSON, "idd").check(run, Optional.of(SCHEMA)))
                .hasMessageContaining("Did you mean id?");
        assertThat(BROKER.topics()).doesNotContain(topic);
    }

    @Test
    void aNameTakesTheSourcesVariables() {
        TopicSink sink = topics.sink("shop.{table}", RecordFormat.JSON);

        assertThat(sink.describe(new Run("1", "test", Instant.EPOCH, Map.of("table", "orders"), false)))
                .isEqualTo("topic shop.orders");
        assertThatThrownBy(() ->
                        sink.check(new Run("1", "test", Instant.EPOCH, Map.of("table", "注文"), false), Optional.empty()))
                .hasMessageContaining("cannot be a topic's name");
        assertThatThrownBy(() -> loads.run(TestSource.of(SCHEMA, numbered(1, 1)), sink))
                .hasMessageContaining("uses {table}, which this source does not offer");
    }
}
