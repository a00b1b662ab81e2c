package dev.pannier.topic;

import static dev.pannier.topic.Topics.BROKER;
import static dev.pannier.topic.Topics.idRecords;
import static dev.pannier.topic.Topics.ids;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.run.Count;
import dev.pannier.run.Feed;
import dev.pannier.run.Outcome;
import dev.pannier.run.Repeat;
import dev.pannier.run.RunListener;
import dev.pannier.run.RunReport;
import dev.pannier.testing.KafkaBroker;
import dev.pannier.testing.Loads;
import dev.pannier.testing.TestSink;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TopicSourceTest {
    private static final RecordOptions PLAIN = Topics.reading(null, null);

    private final Topics topics = new Topics();
    private final String topic = BROKER.newTopic(2);
    private final String group = "pannier-" + topic;
    private final TestSink sink = new TestSink();
    private Loads loads;

    @BeforeEach
    void open(@TempDir Path state) {
        loads = topics.keep(new Loads(state)).route(topic);
    }

    @AfterEach
    void close() throws Exception {
        topics.close();
    }

    private void dropRecordsBefore(int partition, long offset) {
        KafkaBroker.get(BROKER.admin()
                .deleteRecords(Map.of(new TopicPartition(topic, partition), RecordsToDelete.beforeOffset(offset)))
                .all());
    }

    private KafkaProducer<String, String> transaction(List<String> values) {
        KafkaProducer<String, String> producer =
                topics.keep(BROKER.producer(Map.of("transactional.id", BROKER.newName())));
        producer.initTransactions();
        producer.beginTransaction();
        values.forEach(value -> producer.send(new ProducerRecord<>(topic, 0, null, value)));
        producer.flush();
        return producer;
    }

    private static String error(List<RunReport> reports) {
        return reports.get(reports.size() - 1).error().orElse("no error");
    }

    @Test
    void aCrashAfterTheFirstFlushRepeatsAndLosesNothing() {
        BROKER.send(topic, 0, idRecords(1, 50));
        BROKER.send(topic, 1, idRecords(51, 100));
        TopicFeed.Options options = Topics.options(topic, 30, PLAIN);
        String target = BROKER.newName();

        loads.crashAt(RunListener.Stage.COMMITTED).fire(topics.feed(options), topics.sink(target, RecordFormat.JSON));
        assertThat(BROKER.values(target)).hasSize(30);
        List<RunReport> reports = loads.fire(topics.feed(options), topics.sink(target, RecordFormat.JSON));

        assertThat(BROKER.values(target)).containsExactlyInAnyOrderElementsOf(idRecords(1, 100));
        assertThat(reports)
                .extracting(report -> report.loads().get(0).count(Count.LAG))
                .containsExactly(40L, 10L, 0L);
        assertThat(BROKER.committed(group)).isEqualTo(Map.of(0, 50L, 1, 50L));
    }

    @Test
    void eachSinkReadsFromItsOwnPosition() {
        TestSink late = new TestSink("late", Repeat.DUPLICATES);
        TopicFeed feed = topics.feed(topic);
        BROKER.send(topic, 0, idRecords(1, 3));
        loads.fire(feed, sink);
        BROKER.send(topic, 1, idRecords(4, 5));

        loads.fire(feed, sink, late);

        assertThat(ids(sink)).isEqualTo(ids(1, 5));
        assertThat(ids(late)).isEqualTo(ids(1, 5));
        assertThat(loads.fire(feed, sink, late)).extracting(RunReport::outcome).containsExactly(Outcome.IDLE);
    }

    @Test
    void readsOnlyCommittedRecords() {
        transaction(idRecords(101, 400)).abortTransaction();
        transaction(idRecords(1, 3)).commitTransaction();
        KafkaProducer<String, String> open = transaction(idRecords(4, 5));
        TopicFeed feed = topics.feed(Topics.options(topic, 10, PLAIN));

        assertThat(loads.fire(feed, sink)).hasSize(1);
        assertThat(ids(sink)).isEqualTo(ids(1, 3));

        open.commitTransaction();
        loads.fire(feed, sink);
        assertThat(ids(sink)).isEqualTo(ids(1, 5));
    }

    @Test
    void recordsLostToRetentionFailTheRunAndAreCounted() {
        BROKER.send(topic, 0, idRecords(1, 5));
        loads.fire(topics.feed(topic), sink);
        BROKER.send(topic, 0, idRecords(6, 20));
        dropRecordsBefore(0, 17);

        assertThat(error(loads.fire(topics.feed(topic), sink)))
                .contains("partition 0 dropped up to 12 records (offsets 5 to 16)", "skipLost");
        assertThat(ids(sink)).isEqualTo(ids(1, 5));

        TopicFeed skipping =
                topics.feed(new TopicFeed.Options(topic, Optional.empty(), Duration.ofHours(1), 100, true, PLAIN));
        assertThat(loads.fire(skipping, sink).get(0).loads().get(0).notes())
                .singleElement()
                .asString()
                .contains("12 records");
        assertThat(ids(sink)).endsWith("5", "18", "19", "20");
    }

    @Test
    void aLossIsNoticedEvenIfTheTopicWasEmptyUntilThen() {
        loads.fire(topics.feed(topic), sink);
        BROKER.send(topic, 1, idRecords(1, 4));
        dropRecordsBefore(1, 4);

        assertThat(error(loads.fire(topics.feed(topic), sink))).contains("partition 1 dropped up to 4 records");
    }

    @Test
    void theExpiryOfMarkersAndAbortedRecordsIsNoLoss() {
        transaction(idRecords(1, 3)).commitTransaction();
        transaction(idRecords(101, 105)).abortTransaction();
        TopicFeed feed = topics.feed(Topics.options(topic, 3, PLAIN));
        loads.fire(feed, sink);
        dropRecordsBefore(0, 10);
        assertThat(error(loads.fire(feed, sink))).isEqualTo("no error");
        BROKER.send(topic, 0, idRecords(4, 4));

        assertThat(error(loads.fire(feed, sink))).isEqualTo("no error");
        assertThat(ids(sink)).isEqualTo(ids(1, 4));
    }

    @Test
    void aNewRouteStartsAtTheEarliestRecordThatIsLeft() {
        BROKER.send(topic, 0, idRecords(1, 5));
        dropRecordsBefore(0, 2);

        loads.fire(topics.feed(topic), sink);

        assertThat(ids(sink)).isEqualTo(ids(3, 5));
    }

    @Test
    void takesOverFromAnotherProgramsGroup() {
        BROKER.send(topic, 0, idRecords(1, 3));
        KafkaBroker.get(BROKER.admin()
                .alterConsumerGroupOffsets(group, Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(3)))
                .all());
        loads.fire(topics.feed(topic), sink);
        BROKER.send(topic, 0, idRecords(4, 5));

        loads.fire(topics.feed(topic), sink);

        assertThat(ids(sink)).isEqualTo(ids(4, 5));
    }

    @Test
    void aTopicThatIsMadeAnewIsReadFromItsStart() {
        TopicFeed feed = topics.feed(topic);
        BROKER.send(topic, 0, idRecords(1, 2));
        loads.fire(feed, sink);
        KafkaBroker.get(BROKER.admin().deleteTopics(List.of(topic)).all());
        KafkaBroker.get(BROKER.admin()
                .createTopics(List.of(new NewTopic(topic, 1, (short) 1)))
                .all());
        BROKER.send(topic, 0, idRecords(3, 6));

        loads.fire(feed, sink);

        assertThat(ids(sink)).isEqualTo(ids(1, 6));
    }

    @Test
    void aDryRunReadsEverythingAndCommitsNoOffset() {
        BROKER.send(topic, 0, idRecords(1, 50));

        List<RunReport> reports = loads.dryRun(true).fire(topics.feed(Topics.options(topic, 10, PLAIN)), sink);

        assertThat(reports)
                .extracting(report -> report.loads().get(0).count(Count.WRITTEN))
                .containsExactly(50L);
        assertThat(BROKER.committed(group)).isEmpty();
    }

    @Test
    void aRecordThatCannotBeReadIsNamedByPartitionAndOffset() {
        BROKER.send(
                topic,
                1,
                List.of("{\"id\":1}", "{\"id\":", "[1]", "", "{\"id\":\"x\"}", "{\"id\":9} {}", "{\"id\":2}"));
        TopicFeed feed = topics.feed(topic, null, "id long");

        assertThat(error(loads.fire(feed, sink))).contains("topic " + topic + " partition 1, offset 1");
        assertThat(BROKER.committed(group)).isEmpty();

        RunReport report = loads.maxRejects("5").fire(feed, sink).get(0);
        assertThat(report.loads().get(0).count(Count.REJECTED)).isEqualTo(5);
        assertThat(ids(sink)).isEqualTo(ids(1, 2));
    }

    @Test
    void aColumnThatAppearsFarIntoARunIsKept() {
        BROKER.send(topic, 0, idRecords(1, 9000));
        BROKER.send(topic, 0, List.of("{\"id\":9001,\"note\":\"late\"}"));

        assertThat(error(loads.fire(topics.feed(topic), sink))).isEqualTo("no error");

        assertThat(sink.schema().names()).containsExactly("id", "note");
        assertThat(ids(sink)).isEqualTo(ids(1, 9001));
        assertThat(sink.rows().get(9000).get(1)).isEqualTo("late");
    }

    @Test
    void aMissingTopicIsNamedWithItsNeighbours() {
        assertThatThrownBy(() -> topics.feed(topic.toUpperCase(Locale.ROOT)).inspect(Instant.EPOCH))
                .hasMessageContainingAll("there is no topic", "Did you mean " + topic);
    }

    @Test
    void followingRunsAtOnceForFlushRows() throws IOException {
        Feed.Firing firing = topics.feed(Topics.options(topic, 4, PLAIN)).follow(topic);
        assertThat(runNext(firing).outcome()).isEqualTo(Outcome.IDLE);
        BROKER.send(topic, 0, idRecords(1, 9));

        runNext(firing);
        runNext(firing);

        assertThat(ids(sink)).isEqualTo(ids(1, 8));
        assertThat(BROKER.committed(group)).isEqualTo(Map.of(0, 8L, 1, 0L));
    }

    @Test
    void followingRunsForFlushEveryWhenTheTopicFallsSilent() throws IOException {
        TopicFeed feed =
                topics.feed(new TopicFeed.Options(topic, Optional.empty(), Duration.ofMillis(500), 100, false, PLAIN));
        Feed.Firing firing = feed.follow(topic);
        runNext(firing);
        BROKER.send(topic, 1, idRecords(1, 3));

        while (sink.rows().size() < 3) {
            runNext(firing);
        }
        feed.stop();

        assertThat(ids(sink)).isEqualTo(ids(1, 3));
        assertThat(firing.next()).isEmpty();
    }

    @Test
    void nodesThatShareAGroupMustShareTheirPositions() throws IOException {
        TopicFeed other = topics.feed(topic);
        Feed.Firing others = other.follow(topic);
        runNext(others);
        CompletableFuture<?> answering = CompletableFuture.runAsync(() -> Assertions.assertDoesNotThrow(others::next));

        RunReport report = runNext(topics.feed(topic).follow(topic));
        other.stop();
        answering.join();

        assertThat(report.error().orElseThrow()).contains("another process", "pannier.state.url");
    }

    private RunReport runNext(Feed.Firing firing) throws IOException {
        return loads.report(firing.next().orElseThrow(), List.of(), List.of(sink));
    }
}
