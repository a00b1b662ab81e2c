package dev.pannier.files;

import static dev.pannier.testing.TestRows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.rows.Batches;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Rejects;
import dev.pannier.run.Count;
import dev.pannier.run.Extent;
import dev.pannier.run.Load;
import dev.pannier.run.LoadReport;
import dev.pannier.run.Run;
import dev.pannier.run.RunListener;
import dev.pannier.run.Sink;
import dev.pannier.run.Staged;
import dev.pannier.run.Step;
import dev.pannier.run.Tally;
import dev.pannier.testing.Loads;
import dev.pannier.testing.SinkContract;
import dev.pannier.testing.TestRows;
import dev.pannier.testing.TestSource;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the file sink promises on every store. */
abstract class FileSinkContract extends SinkContract {
    protected Area area;

    abstract Area newArea(Path folder);

    @BeforeEach
    void createArea(@TempDir Path folder) {
        area = newArea(folder);
    }

    @Override
    protected Sink createSink() {
        return area.sink("out/{part}.csv", Area.FAIL);
    }

    @Override
    protected List<Long> visibleIds() throws IOException {
        return area.ids();
    }

    @Override
    protected List<String> leftovers() throws IOException {
        return area.staging();
    }

    /** One split of one row for each id. */
    private static TestSource splits(long... ids) {
        return TestSource.of(Batches.of(
                SCHEMA,
                LongStream.of(ids)
                        .mapToObj(id -> TestRows.split(SCHEMA, "in", numbered(id, id)))
                        .toList()));
    }

    @Test
    void writesOneFileInSourceOrderWithoutAPart() throws IOException {
        LoadReport report = loads.run(splits(3, 1, 2), area.sink("{run:yyyy/MM-dd}/all.csv", Area.FAIL));

        assertThat(area.names()).containsExactly("2024/03-01/all.csv");
        assertThat(area.text("2024/03-01/all.csv")).isEqualTo("id,name\n3,name 3\n1,name 1\n2,name 2\n");
        assertThat(report.outputs()).containsExactly(area.location("2024/03-01/all.csv"));
        assertThat(report.count(Count.BYTES_WRITTEN)).isEqualTo(35);
    }

    @Test
    void takesIdenticalOutputForSuccess() throws IOException {
        loads.run(splits(1, 2), area.sink("p{part:3}.00.csv", Area.FAIL));
        LoadReport again = loads.run(splits(1, 2), area.sink("p{part:3}.00.csv", Area.FAIL));

        assertThat(again.notes()).containsExactly("2 identical files already there");
        assertThat(area.names()).containsExactly("p000.00.csv", "p001.00.csv");
        assertThat(area.staging()).isEmpty();
    }

    @Test
    void publishesNothingIfOneFileWouldBeOverwritten() throws IOException {
        area.put("out/00001.csv", "id,name\n7,name 7\n");

        for (boolean dryRun : List.of(true, false)) {
            assertThatThrownBy(() -> loads.dryRun(dryRun).run(splits(1, 2, 3), createSink()))
                    .hasMessageContainingAll("out/00001.csv already exists", "ifExists=replace");
        }
        assertThat(area.ids()).containsExactly(7L);
        assertThat(area.staging()).isEmpty();
    }

    @Test
    void removesLeftoverPartsOnlyWhenReplacing() throws IOException {
        loads.run(splits(1, 2, 3), createSink());
        area.put("out/20240.csv", "id\n9\n");

        assertThatThrownBy(() -> loads.run(splits(1), createSink())).hasMessageContaining("00001.csv is left from");
        loads.run(splits(5), area.sink("out/{part}.csv", Area.REPLACE));

        assertThat(area.names()).containsExactly("out/00000.csv", "out/20240.csv");
        assertThat(area.ids()).containsExactly(5L, 9L);
    }

    @Test
    void writesAHeaderForAWholeInputWithoutRowsAndNothingForSuchAnIncrement() throws IOException {
        Step dropAll = (input, load) -> input.map(input.schema(), batch -> {
            load.tally().add(Count.FILTERED, batch.size());
            return batch.filter(row -> false);
        });
        FileSink.Options done = new FileSink.Options(IfExists.FAIL, 0, 0, Optional.of("_SUCCESS"));

        loads.run(TestSource.growing(SCHEMA, numbered(1, 3)), area.sink("new/{part}.csv", done), dropAll);
        loads.run(splits(), area.sink("all/{part}.csv", done));
        loads.run(splits(), area.sink("all.jsonl", Area.FAIL));

        assertThat(area.names()).containsExactly("all.jsonl", "all/00000.csv", "all/_SUCCESS");
        assertThat(area.text("all/00000.csv")).isEqualTo("id,name\n");
        assertThat(area.text("all.jsonl")).isEmpty();
    }

    @Test
    void neverLetsAnIncrementEraseOrPassForTheOneBefore() throws IOException {
        List<List<Object>> log = new ArrayList<>(numbered(1, 1));
        TestSource source = TestSource.growing(SCHEMA, log);
        loads.run(source, area.sink("a.csv", Area.FAIL));
        log.addAll(numbered(1, 1));

        assertThatThrownBy(() -> loads.run(source, area.sink("a.csv", Area.FAIL)))
                .hasMessageContaining("Put {part}");
        assertThatThrownBy(() -> loads.run(source, area.sink("a.csv", Area.REPLACE)))
                .isInstanceOf(ConfigurationException.class);
    }

    @Test
    void clearsAwayTheStagingOfAKilledRun() throws IOException {
        assertThatThrownBy(() -> loads.crashAt(RunListener.Stage.STAGED).run(splits(1, 2), createSink()))
                .isInstanceOf(Loads.Crash.class);
        assertThat(area.staging()).isNotEmpty();

        loads.run(splits(3), createSink());

        assertThat(area.ids()).containsExactly(3L);
        assertThat(area.staging()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"FAIL", "REPLACE"})
    void finishesAPublishThatWasCutShortAtAnyFile(IfExists ifExists) throws IOException {
        Sink sink = area.sink("out/{part}.csv", new FileSink.Options(ifExists, 0, 0, Optional.of("_SUCCESS")));
        Run run = loads.engine().newRun("test", Instant.EPOCH, Map.of(), false);
        Load load = new Load(run, Extent.WHOLE, "", new Tally(), Rejects.NONE_ALLOWED);
        Batches rows = Batches.of(
                SCHEMA,
                List.of(TestRows.split(SCHEMA, "a", numbered(1, 1)), TestRows.split(SCHEMA, "b", numbered(2, 2))));
        String intent = ((Staged.Publication) sink.stage(rows, load, leftover -> {})).intent();
        Intent.Placement first = Intent.decode(intent).placements().get(0);
        area.store().place(first.token(), first.location(), ifExists);

        sink.publish(intent);
        sink.publish(intent);

        assertThat(area.names()).containsExactly("out/00000.csv", "out/00001.csv", "out/_SUCCESS");
        assertThat(area.ids()).containsExactly(1L, 2L);
        assertThat(area.staging()).isEmpty();
    }

    @Test
    void reportsStagingThatIsGoneOnceAndThenGoesOn() throws IOException {
        assertThatThrownBy(() -> loads.crashAt(RunListener.Stage.COMMITTED).run(splits(1), createSink()))
                .isInstanceOf(Loads.Crash.class);
        area.removeStaging();

        assertThatThrownBy(() -> loads.run(splits(1), createSink()))
                .hasMessageContainingAll("out/00000.csv", "neither staged nor published", "Run again");
        loads.run(splits(1), createSink());

        assertThat(area.ids()).containsExactly(1L);
    }

    @Test
    void keepsItsStagingWhenAStrangerTakesTheNameAfterTheCommit() throws IOException {
        assertThatThrownBy(() -> loads.crashAt(RunListener.Stage.COMMITTED).run(splits(1), createSink()))
                .isInstanceOf(Loads.Crash.class);
        area.put("out/00000.csv", "id\n9\n");

        assertThatThrownBy(() -> loads.run(splits(1), createSink())).hasMessageContaining("move that away");
        assertThat(area.ids()).containsExactly(9L);
        area.store().delete(area.location("out/00000.csv"));
        loads.run(splits(1), createSink());

        assertThat(area.ids()).containsExactly(1L);
    }

    @Test
    void keepsEachValueInOneSegment() throws IOException {
        List<List<Object>> rows = List.of(
                row(1L, "../up"),
                row(2L, "a b+c&d"),
                row(3L, null),
                row(4L, ""),
                row(5L, "__NULL__"),
                row(6L, ".."),
                row(7L, "a b+c&d"));

        loads.run(TestSource.of(SCHEMA, rows), area.sink("{column:name}/x.csv", Area.FAIL));

        assertThat(area.names())
                .containsExactly(
                        "%2E%2E/x.csv",
                        "%2E.%2Fup/x.csv", "%5F_NULL__/x.csv", "__EMPTY__/x.csv", "__NULL__/x.csv", "a b+c&d/x.csv");
        assertThat(area.ids()).containsExactly(6L, 1L, 5L, 4L, 3L, 2L, 7L);
    }
}
