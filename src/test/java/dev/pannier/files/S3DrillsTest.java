package dev.pannier.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.files.FaultyProxy.Fate;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Schema;
import dev.pannier.run.LoadReport;
import dev.pannier.testing.Loads;
import dev.pannier.testing.TestRows;
import dev.pannier.testing.TestSink;
import dev.pannier.testing.TestSource;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An S3 that misbehaves: each run ends in success or one clear message, with nothing lost and nothing left open. */
class S3DrillsTest {
    private static final Schema SCHEMA =
            Schema.of(new Column("id", ColumnType.LONG), new Column("text", ColumnType.STRING));

    private FaultyProxy proxy;
    private Area area;
    private Loads loads;

    @BeforeEach
    void open(@TempDir Path state) throws IOException {
        proxy = new FaultyProxy();
        area = new Area.Bucket(proxy, Duration.ofSeconds(30));
        loads = new Loads(state);
    }

    @AfterEach
    void close() throws IOException {
        loads.close();
        proxy.close();
    }

    /** About a kibibyte to a row. */
    private LoadReport write(int rows) {
        String text = "x".repeat(1024);
        List<List<Object>> values =
                LongStream.range(0, rows).mapToObj(id -> TestRows.row(id, text)).toList();
        return loads.run(TestSource.of(SCHEMA, values), area.sink("out.csv", Area.FAIL));
    }

    @Test
    void outlastsASpellOf503() throws IOException {
        // Four refusals use up the SDK's own tries.
        AtomicInteger partRefusals = new AtomicInteger(4);
        AtomicInteger publishRefusals = new AtomicInteger(1);
        proxy.decide(head -> (head.contains("partNumber=2") && partRefusals.getAndDecrement() > 0)
                        || (isCompletion(head) && publishRefusals.getAndDecrement() > 0)
                ? Fate.BUSY
                : Fate.PASS);

        write(12_000);

        assertThat(partRefusals).hasNegativeValue();
        assertThat(area.ids()).isEqualTo(LongStream.range(0, 12_000).boxed().toList());
        assertThat(area.staging()).isEmpty();
    }

    @Test
    void leavesNoObjectAndNoUploadWhenTheSecondPartFailsForGood() throws IOException {
        proxy.decide(head -> head.contains("partNumber=2") ? Fate.DENY : Fate.PASS);

        assertThatThrownBy(() -> write(12_000))
                .hasMessageContainingAll("cannot write s3://", "out.csv", "403 AccessDenied");

        assertThat(area.names()).isEmpty();
        assertThat(area.staging()).isEmpty();
    }

    @Test
    void findsOutThatAPublishWhoseAnswerWasLostHappened() throws IOException {
        AtomicInteger losses = new AtomicInteger(1);
        proxy.decide(head -> isCompletion(head) && losses.getAndDecrement() > 0 ? Fate.LOSE_ANSWER : Fate.PASS);

        write(2);

        assertThat(losses).hasNegativeValue();
        assertThat(area.ids()).containsExactly(0L, 1L);
    }

    @Test
    void finishesAPublishThatWasRefusedOnTheNextRun() throws IOException {
        proxy.decide(head -> isCompletion(head) ? Fate.DENY : Fate.PASS);
        assertThatThrownBy(() -> write(2)).hasMessageContainingAll("cannot publish", "the next run finishes");
        proxy.decide(head -> Fate.PASS);

        assertThat(write(2).notes()).containsExactly("1 identical file already there");
        assertThat(area.ids()).containsExactly(0L, 1L);
        assertThat(area.staging()).isEmpty();
    }

    @Test
    void givesUpOnAnEndpointThatAcceptsAndNeverAnswers() throws IOException {
        area = new Area.Bucket(proxy, Duration.ofMillis(200));
        proxy.decide(head -> Fate.NEVER_ANSWER);

        assertThatThrownBy(() -> write(2)).hasMessageContainingAll("out.csv", "did not answer in time", "timeout");
        assertThat(loads.fire(new FeedBuilder(area, "in/*.csv").build(), new TestSink())
                        .get(0)
                        .error()
                        .orElseThrow())
                .contains("cannot list", "did not answer in time");
        assertThat(area.names()).isEmpty();
    }

    private static boolean isCompletion(String head) {
        return head.startsWith("POST") && head.contains("uploadId=");
    }
}
