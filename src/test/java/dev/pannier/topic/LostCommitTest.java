package dev.pannier.topic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Schema;
import dev.pannier.run.Outcome;
import dev.pannier.run.UnknownOutcomeException;
import dev.pannier.testing.KafkaBroker;
import dev.pannier.testing.Loads;
import dev.pannier.testing.TcpProxy;
import dev.pannier.testing.TestSource;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.common.protocol.ApiKeys;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The topic sink when the line to a real broker drops around the commit of its transaction. */
@Tag("slow")
class LostCommitTest {
    private static final Schema SCHEMA = Schema.of(new Column("id", ColumnType.LONG));

    private static TcpProxy proxy;
    private static KafkaBroker broker;

    private final String topic = broker.newTopic(1);
    private final List<List<Object>> log = new ArrayList<>(List.of(List.of(1L)));
    private final TestSource source = TestSource.growing(SCHEMA, log);
    private Loads loads;
    private TopicSink sink;

    @BeforeAll
    static void startBroker() {
        broker = KafkaBroker.behind(TcpProxy::new);
        proxy = broker.proxy();
    }

    @AfterAll
    static void stopBroker() throws IOException {
        broker.close();
        proxy.close();
    }

    @BeforeEach
    void sendTheFirstRow(@TempDir Path state) {
        Map<String, Object> producer = broker.clientSettings();
        producer.put("max.block.ms", 3000);
        TopicShape anyShape = new TopicShape(Optional.empty(), Optional.empty(), Optional.empty());
        sink = new TopicSink(
                new ClientSettings(producer, broker.clientSettings(), Duration.ofSeconds(60)),
                new TopicSink.Options(topic, RecordFormat.JSON, List.of(), anyShape, TopicSink.POSITIONS_TOPIC));
        loads = new Loads(state);
        loads.run(source, sink);
        log.add(List.of(2L));
    }

    @AfterEach
    void mendTheLine() {
        proxy.loseRepliesTo(request -> false);
        proxy.loseRequests(request -> false);
        sink.close();
        loads.close();
    }

    private void assertEachRowLandedOnce() {
        assertThat(loads.run(source, sink).outcome()).isEqualTo(Outcome.IDLE);
        assertThat(broker.values(topic)).containsExactly("{\"id\":1}", "{\"id\":2}");
    }

    @Test
    void repeatsACommitWhoseReplyIsLostOnce() {
        AtomicInteger commits = new AtomicInteger();
        proxy.loseRepliesTo(request -> KafkaBroker.is(ApiKeys.END_TXN, request) && commits.incrementAndGet() == 1);

        assertThat(loads.run(source, sink).outcome()).isEqualTo(Outcome.DONE);
        assertThat(commits).hasValueGreaterThan(1);
        assertEachRowLandedOnce();
    }

    @Test
    void findsItsPositionInTheTopicWhenEveryReplyIsLost() {
        int lostBefore = proxy.repliesLost();
        proxy.loseRepliesTo(request -> KafkaBroker.is(ApiKeys.END_TXN, request));

        assertThat(loads.run(source, sink).outcome()).isEqualTo(Outcome.DONE);
        assertThat(proxy.repliesLost()).isGreaterThan(lostBefore);
        assertEachRowLandedOnce();
    }

    @Test
    void abortsAndSendsAgainWhenTheCommitNeverArrived() {
        AtomicBoolean fenced = new AtomicBoolean();
        proxy.loseRequests(request -> {
            fenced.compareAndSet(false, KafkaBroker.is(ApiKeys.INIT_PRODUCER_ID, request));
            return KafkaBroker.is(ApiKeys.END_TXN, request) && !fenced.get();
        });

        assertThat(loads.run(source, sink).outcome()).isEqualTo(Outcome.DONE);
        assertThat(fenced).isTrue();
        assertEachRowLandedOnce();
    }

    @Test
    void saysThatItDoesNotKnowAndSendsNothingAgainWithoutAPosition() {
        proxy.loseRepliesTo(request -> KafkaBroker.is(ApiKeys.END_TXN, request));

        assertThatThrownBy(() -> loads.run(TestSource.of(SCHEMA, List.of(List.of(9L))), sink))
                .isInstanceOf(UnknownOutcomeException.class)
                .hasMessageContaining("may or may not");
        assertThat(broker.values(topic)).containsExactly("{\"id\":1}", "{\"id\":9}");
    }
}
