package dev.pannier.run;

import static dev.pannier.testing.TestRows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.rows.Batches;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Schema;
import dev.pannier.testing.Loads;
import dev.pannier.testing.TestRows;
import dev.pannier.testing.TestSink;
import dev.pannier.testing.TestSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The protocol's decisions at outcomes that a real server gives only by luck. */
class CommitProtocolTest {
    private static final Schema IDS = Schema.of(new Column("id", ColumnType.LONG));

    @TempDir
    Path folder;

    private final List<List<Object>> log = new ArrayList<>(List.of(row(1L), row(2L)));
    private final TestSource source = TestSource.growing(IDS, log);
    private final ScriptedSink sink = new ScriptedSink();
    private Loads loads;

    private enum Mishap {
        REPLY_LOST,
        REQUEST_LOST,
        REPLY_LOST_AND_SERVER_GONE,
        AFTER_COMMIT_FAILS
    }

    /** An appending sink that keeps its own positions, and suffers the queued mishaps at its next commits. */
    private static final class ScriptedSink implements Sink {
        private final List<List<Object>> rows = new ArrayList<>();
        private final Map<String, Mark> marks = new HashMap<>();
        private final Deque<Mishap> mishaps = new ArrayDeque<>();
        private boolean reachable = true;

        @Override
        public String describe(Run run) {
            return "scripted";
        }

        @Override
        public String identity(Run run) {
            return "scripted";
        }

        @Override
        public Repeat repeat() {
            return Repeat.DUPLICATES;
        }

        @Override
        public Optional<Positions> positions(Run run) {
            return Optional.of(stream -> {
                if (!reachable) {
                    throw new IOException("connection refused");
                }
                return Map.copyOf(marks);
            });
        }

        @Override
        public void check(Run run, Optional<Schema> columns) {}

        @Override
        public Staged stage(Batches input, Load load, Consumer<String> leftovers) {
            List<List<Object>> staged = TestRows.rows(input);
            load.tally().add(Count.WRITTEN, staged.size());
            Mishap mishap = mishaps.poll();
            return new Staged.Transaction() {
                @Override
                public void commit(Optional<Advance> advance) {
                    if (mishap != Mishap.REQUEST_LOST) {
                        advance.ifPresent(ScriptedSink.this::compareAndSet);
                        rows.addAll(staged);
                    }
                    reachable = mishap != Mishap.REPLY_LOST_AND_SERVER_GONE;
                    if (mishap != null && mishap != Mishap.AFTER_COMMIT_FAILS) {
                        throw new UnknownOutcomeException("no answer", new IOException());
                    }
                }

                @Override
                public void afterCommit() {
                    if (mishap == Mishap.AFTER_COMMIT_FAILS) {
                        throw new PannierException("analyze failed");
                    }
                }

                @Override
                public void abort() {}
            };
        }

        private void compareAndSet(Advance advance) {
            if (!advance.next().keySet().stream()
                    .allMatch(slot ->
                            Objects.equals(marks.get(slot), advance.expected().get(slot)))) {
                throw new OvertakenException();
            }
            marks.putAll(advance.next());
        }
    }

    @BeforeEach
    void open() {
        loads = new Loads(folder.resolve("state"));
    }

    @AfterEach
    void close() {
        loads.close();
    }

    @Test
    void aLostReplyIsASuccessOnceTheSinkShowsTheCommit() {
        sink.mishaps.add(Mishap.REPLY_LOST);

        assertThat(loads.run(source, sink).outcome()).isEqualTo(Outcome.DONE);
        assertThat(loads.run(source, sink).outcome()).isEqualTo(Outcome.IDLE);
        assertThat(sink.rows).isEqualTo(log);
    }

    @Test
    void aLostCommitIsTriedAgain() {
        sink.mishaps.add(Mishap.REQUEST_LOST);

        assertThat(loads.run(source, sink).count(Count.READ)).isEqualTo(2);
        assertThat(sink.rows).isEqualTo(log);
    }

    @Test
    void anUnknownOutcomeIsSettledByTheNextRun() {
        sink.mishaps.add(Mishap.REPLY_LOST_AND_SERVER_GONE);
        assertThat(loads.report(source, List.of(), List.of(sink)).outcome()).isEqualTo(Outcome.UNKNOWN);

        sink.reachable = true;
        log.add(row(3L));

        assertThat(loads.run(source, sink).count(Count.WRITTEN)).isEqualTo(1);
        assertThat(sink.rows).isEqualTo(log);
    }

    @Test
    void aFailureAfterTheCommitFailsTheRunButKeepsThePosition() {
        sink.mishaps.add(Mishap.AFTER_COMMIT_FAILS);

        RunReport report = loads.report(source, List.of(), List.of(sink));

        assertThat(report.error().orElseThrow()).contains("the rows were committed", "analyze failed");
        assertThat(loads.run(source, sink).outcome()).isEqualTo(Outcome.IDLE);
    }

    @Test
    void lostStateIsRefusedRatherThanGuessed() {
        loads.run(source, sink);

        try (Loads elsewhere = new Loads(folder.resolve("other"))) {
            assertThatThrownBy(() -> elsewhere.run(source, sink)).hasMessageContaining("state reset test");
        }
        assertThat(sink.rows).isEqualTo(log);
    }

    @Test
    void aTargetMadeAnewIsLoadedFromTheStart() {
        loads.run(source, sink);
        sink.rows.clear();
        sink.marks.clear();

        loads.run(source, sink);

        assertThat(sink.rows).isEqualTo(log);
    }

    @Test
    void aStepThatLosesRowsPublishesNothing() {
        Step leaky = (input, load) -> input.map(IDS, batch -> batch.filter(row -> row > 0));

        assertThatThrownBy(() -> loads.run(source, sink, leaky)).hasMessageContaining("2 rows were read but 1");
        assertThat(sink.rows).isEmpty();
    }

    @Test
    void aRerunAfterOneSinkFailedRepeatsNothingInTheOther() {
        TestSink first = new TestSink();
        sink.reachable = false;
        assertThat(loads.report(source, List.of(), List.of(first, sink)).outcome())
                .isEqualTo(Outcome.FAILED);

        sink.reachable = true;
        log.add(row(3L));
        loads.report(source, List.of(), List.of(first, sink));

        assertThat(first.rows()).isEqualTo(log);
        assertThat(sink.rows).isEqualTo(log);
    }

    @Test
    void aPercentageOfRejectsIsJudgedOnAllTheRows() {
        Step rejectFirst = (input, load) -> input.map(IDS, batch -> {
            load.rejects().reject(batch.badRow(0, "id", "1", "is unwelcome"));
            return batch.filter(row -> row > 0);
        });

        assertThatThrownBy(() -> loads.maxRejects("49%").run(source, sink, rejectFirst))
                .hasMessageContaining("maxRejects=49%")
                .hasMessageContaining("input, line 1, column id: \"1\" is unwelcome");
        assertThat(sink.rows).isEmpty();

        assertThat(loads.maxRejects("50%").run(source, sink, rejectFirst).count(Count.REJECTED))
                .isEqualTo(1);
        assertThat(sink.rows).containsExactly(row(2L));
    }
}
