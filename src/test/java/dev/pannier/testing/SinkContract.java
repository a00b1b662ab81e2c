package dev.pannier.testing;

import static dev.pannier.testing.TestRows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.rows.Batches;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Split;
import dev.pannier.run.Count;
import dev.pannier.run.LoadReport;
import dev.pannier.run.Outcome;
import dev.pannier.run.Run;
import dev.pannier.run.RunListener;
import dev.pannier.run.Sink;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every sink promises. A subclass supplies a sink on a fresh target, and an independent way to read it. */
public abstract class SinkContract {
    protected static final Schema SCHEMA =
            Schema.of(new Column("id", ColumnType.LONG), new Column("name", ColumnType.STRING));

    @TempDir
    protected Path stateFolder;

    protected Loads loads;
    private Sink sink;

    /** A sink for {@link #SCHEMA} that adds each run's rows to this test's target, which starts out empty. */
    protected abstract Sink createSink() throws Exception;

    /** The ids that a reader of the target sees now, in any order, repeats included. */
    protected abstract List<Long> visibleIds() throws Exception;

    /** Whatever staging is still there: temporary files, open uploads, work tables. */
    protected abstract List<String> leftovers() throws Exception;

    @BeforeEach
    void openState() {
        loads = new Loads(stateFolder);
    }

    @AfterEach
    void closeState() {
        loads.close();
        if (sink != null) {
            sink.close();
        }
    }

    private Sink sink() throws Exception {
        if (sink == null) {
            sink = createSink();
        }
        return sink;
    }

    protected static List<List<Object>> numbered(long from, long to) {
        return ids(from, to).stream().map(id -> row(id, "name " + id)).toList();
    }

    protected static List<Long> ids(long from, long to) {
        return LongStream.rangeClosed(from, to).boxed().toList();
    }

    private List<Long> sortedIds() throws Exception {
        return visibleIds().stream().sorted().toList();
    }

    @Test
    void landsEveryRowOfEverySplit() throws Exception {
        List<Split> splits = List.of(
                TestRows.split(SCHEMA, "a", numbered(1, 9000)),
                TestRows.split(SCHEMA, "b", List.of()),
                TestRows.split(SCHEMA, "c", numbered(9001, 10_000)));

        LoadReport report = loads.run(TestSource.of(Batches.of(SCHEMA, splits)), sink());

        assertThat(report.count(Count.READ)).isEqualTo(10_000);
        assertThat(report.count(Count.WRITTEN)).isEqualTo(10_000);
        assertThat(sortedIds()).isEqualTo(ids(1, 10_000));
        assertThat(leftovers()).isEmpty();
    }

    @Test
    void showsNothingWhenTheSourceFailsPartWay() throws Exception {
        Split failing = () -> () -> {
            throw new PannierException("the source broke");
        };
        Batches batches = Batches.of(SCHEMA, List.of(TestRows.split(SCHEMA, "a", numbered(1, 9000)), failing));
        Sink target = sink();

        assertThatThrownBy(() -> loads.run(TestSource.of(batches), target)).hasMessageContaining("the source broke");

        assertThat(visibleIds()).isEmpty();
        assertThat(leftovers()).isEmpty();
    }

    @Test
    void showsNothingUntilTheCommit() throws Exception {
        List<List<Long>> seenWhenStaged = new ArrayList<>();
        loads.engine().addListener(new RunListener() {
            @Override
            public void reached(Run run, Stage stage) {
                try {
                    if (stage == Stage.STAGED) {
                        seenWhenStaged.add(visibleIds());
                    }
                } catch (Exception e) {
                    throw new IllegalStateException(e);
                }
            }
        });

        loads.run(TestSource.of(SCHEMA, numbered(1, 5000)), sink());

        assertThat(seenWhenStaged).containsExactly(List.of());
        assertThat(visibleIds()).hasSize(5000);
    }

    @Test
    void takesEachIncrementOnce() throws Exception {
        List<List<Object>> log = new ArrayList<>(numbered(1, 3));
        TestSource source = TestSource.growing(SCHEMA, log);

        loads.run(source, sink());
        assertThat(loads.run(source, sink()).outcome()).isEqualTo(Outcome.IDLE);
        log.addAll(numbered(4, 5));
        assertThat(loads.run(source, sink()).count(Count.WRITTEN)).isEqualTo(2);

        assertThat(sortedIds()).isEqualTo(ids(1, 5));
    }

    @Test
    void neverRepeatsRowsAfterACrashJustPastTheCommit() throws Exception {
        List<List<Object>> log = new ArrayList<>(numbered(1, 3));
        TestSource source = TestSource.growing(SCHEMA, log);
        Sink target = sink();

        loads.crashAt(RunListener.Stage.COMMITTED);
        assertThatThrownBy(() -> loads.run(source, target)).isInstanceOf(Loads.Crash.class);
        log.addAll(numbered(4, 5));
        loads.run(source, target);

        assertThat(sortedIds()).isEqualTo(ids(1, 5));
        assertThat(leftovers()).isEmpty();
    }

    @Test
    void changesNothingInADryRun() throws Exception {
        TestSource source = TestSource.growing(SCHEMA, numbered(1, 3));

        assertThat(loads.dryRun(true).run(source, sink()).count(Count.WRITTEN)).isEqualTo(3);
        assertThat(visibleIds()).isEmpty();
        assertThat(leftovers()).isEmpty();

        loads.dryRun(false).run(source, sink());
        assertThat(sortedIds()).isEqualTo(ids(1, 3));
    }
}
