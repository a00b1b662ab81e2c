package dev.pannier.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.run.Feed;
import dev.pannier.run.Outcome;
import dev.pannier.run.Repeat;
import dev.pannier.run.RunListener;
import dev.pannier.run.RunReport;
import dev.pannier.run.Sink;
import dev.pannier.run.Source;
import dev.pannier.run.Step;
import dev.pannier.testing.Loads;
import dev.pannier.testing.TestSink;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the file source promises on every store. */
abstract class FileSourceContract {
    protected final TestSink append = new TestSink("append", Repeat.DUPLICATES);
    protected final TestSink upsert = new TestSink("upsert", Repeat.HARMLESS);
    protected Area area;
    protected Loads loads;

    abstract Area newArea(Path folder);

    @BeforeEach
    void open(@TempDir Path folder, @TempDir Path state) {
        area = newArea(folder);
        loads = new Loads(state);
    }

    @AfterEach
    void close() {
        loads.close();
    }

    protected FeedBuilder feed(String path) {
        return new FeedBuilder(area, path);
    }

    protected void put(String name, Object... ids) throws IOException {
        area.put(name, Stream.of(ids).map(id -> id + "\n").collect(Collectors.joining("", "id\n", "")));
    }

    /** The ids that one firing brings, none of whose runs may fail. */
    protected List<Integer> poll(Feed feed, TestSink sink) {
        assertThat(errors(feed, sink)).isEmpty();
        return drain(sink);
    }

    protected List<String> errors(Feed feed, Sink... sinks) {
        return loads.fire(feed, sinks).stream()
                .flatMap(report -> report.error().stream())
                .toList();
    }

    protected static List<Integer> drain(TestSink sink) {
        List<Integer> ids =
                sink.rows().stream().map(row -> ((Long) row.get(0)).intValue()).toList();
        sink.rows().clear();
        return ids;
    }

    @Test
    void readsAFileAFolderOrAGlobInNameOrder() throws IOException {
        put("in/b_2.csv", 2);
        put("in/a [1].csv", 1);
        put("in/b_3/c.csv", 3);
        put("in/2024-03-01/d.csv", 4);
        for (String clutter :
                List.of(".a.csv", ".git/b.csv", "_SUCCESS", "b_4.csv.part", "~$b.csv", "_temporary/0/e.csv")) {
            put("in/" + clutter, 9);
        }

        assertThat(poll(feed("in/a [1].csv").build(), upsert)).containsExactly(1);
        assertThat(poll(feed("in").build(), upsert)).containsExactly(1, 2);
        assertThat(poll(feed("in/").build(), upsert)).containsExactly(1, 2);
        assertThat(poll(feed("in/*/*.csv").build(), upsert)).containsExactly(4, 3);
        assertThat(poll(feed("in/**/*.csv").build(), upsert)).containsExactly(4, 1, 2, 3);
        assertThat(poll(feed("in/b_**").build(), upsert)).containsExactly(2, 3);
        assertThat(poll(feed("in/{run:yyyy-MM-dd}/*").build(), upsert)).containsExactly(4);
        assertThat(poll(feed("in/**").after("a [1].csv").build(), upsert)).containsExactly(2, 3);
        assertThat(poll(feed("in/**").after(area.location("in/b_2.csv")).build(), upsert))
                .containsExactly(3);
    }

    @Test
    void failsWhenAWholeInputMatchesNothing() throws IOException {
        put("in/a.csv", 1);

        assertThat(errors(feed("in/*.tsv").build(), upsert))
                .singleElement()
                .asString()
                .contains("no file matches", "in/*.tsv");
        assertThatThrownBy(() -> feed("in/b.csv").build().inspect(Instant.EPOCH))
                .hasMessageContaining("no file matches");
        assertThat(poll(feed("in/*.tsv").inbox().build(), upsert)).isEmpty();
    }

    @Test
    void doesNotAppendTheSameFilesTwiceUnlessAsked() throws IOException {
        put("in/a.csv", 1);
        put("in/b.csv", 2);
        poll(feed("in").build(), append);
        put("in/a.csv", 1);

        RunReport again = loads.fire(feed("in").build(), append).get(0);
        assertThat(again.outcome()).isEqualTo(Outcome.IDLE);
        assertThat(again.loads().get(0).notes()).singleElement().asString().startsWith("2 files already loaded");

        put("in/b.csv", 3);
        assertThat(poll(feed("in").build(), append)).containsExactly(3);
        assertThat(poll(feed("in").repeat().build(), append)).containsExactly(1, 3);
    }

    @Test
    void knowsNewFilesByIdentityAndNotByTheGreatestName() throws IOException {
        put("in/m.csv", 1);
        assertThat(poll(feed("in").inbox().build(), append)).containsExactly(1);
        put("in/a.csv", 2);
        put("in/m.csv", 1);

        assertThat(poll(feed("in").inbox().build(), append)).containsExactly(2);
        assertThat(poll(feed("in").inbox().build(), append)).isEmpty();
    }

    @Test
    void reloadsAChangedFileOnlyWhereThatIsHarmless() throws IOException {
        Feed feed = feed("in").inbox().build();
        Sink parts = area.sink("out/{part}.csv", Area.FAIL);
        put("in/a.csv", 1);
        assertThat(errors(feed, upsert, append, parts)).isEmpty();
        put("in/a.csv", 1, 2);
        put("in/b.csv", 3);

        assertThat(poll(feed, upsert)).containsExactly(1, 1, 2, 3);
        assertThat(errors(feed, parts)).isNotEmpty();
        assertThat(errors(feed, append)).last().asString().contains("a.csv has changed since it was loaded");
        assertThat(drain(append)).containsExactly(1, 3);
        assertThat(poll(feed("in").inbox().repeat().build(), append)).containsExactly(1, 2);
    }

    @Test
    void loadsAroundABadFileAndTakesItOnceCorrected() throws IOException {
        put("in/a.csv", 1);
        put("in/daily.csv", 2, "x");
        put("in/z.csv", 4);
        Feed feed = feed("in").inbox().build();

        assertThat(errors(feed, append)).isNotEmpty().allMatch(error -> error.contains("daily.csv, line 3"));
        assertThat(drain(append)).containsExactly(1, 4);
        assertThat(errors(feed, append)).hasSize(1);

        put("in/daily.csv", 2, 3);
        assertThat(poll(feed, append)).containsExactly(2, 3);
    }

    @Test
    void movesFilesAfterTheirRunAndOverwritesNone() throws IOException {
        Feed feed = feed("in/**").inbox().moveTo("in/done/{run:yyyy}", "in/bad").build();
        put("in/x/daily.csv", 1);
        put("in/oops.csv", "x");

        errors(feed, append);
        put("in/x/daily.csv", 2);

        assertThat(poll(feed, append)).containsExactly(1, 2);
        assertThat(area.names())
                .containsExactly("in/bad/oops.csv", "in/done/2024/x/daily.csv", "in/done/2024/x/daily~2.csv");
        assertThat(poll(feed, append)).isEmpty();
    }

    @Test
    void movesAFileThatAKilledRunLoadedWithoutLoadingItAgain() throws IOException {
        put("in/a.csv", 1);
        Sink parts = area.sink("out/{part}.csv", Area.FAIL);
        Feed feed = feed("in").inbox().moveTo("done", "bad").build();

        loads.dryRun(true).fire(feed, parts);
        loads.dryRun(false).crashAt(RunListener.Stage.COMMITTED).fire(feed, parts);
        assertThat(area.names()).containsExactly("in/a.csv");
        assertThat(errors(feed, parts)).isEmpty();

        assertThat(area.names()).hasSize(2).startsWith("done/a.csv");
        assertThat(area.ids()).containsExactly(1L, 1L);
    }

    @Test
    void setsAsideAllOfAWholeInputThatHasABadFile() throws IOException {
        put("in/a.csv", 1);
        put("in/b.csv", "x");

        assertThat(errors(feed("in").moveTo("done", "bad").build(), upsert)).hasSize(1);

        assertThat(area.names()).containsExactly("bad/a.csv", "bad/b.csv");
    }

    @Test
    void replacesATargetOnlyWhenAllOfAFailedInputHasComeBack() throws IOException {
        put("in/a.csv", 1);
        put("in/b.csv", "x");
        Feed feed = feed("in").moveTo("done", "bad").build();
        errors(feed, replacing());

        put("in/b.csv", 2);
        assertThat(errors(feed, replacing())).singleElement().asString().contains("in/b.csv", "bad/a.csv", "not whole");
        assertThat(area.names()).containsExactly("bad/a.csv", "bad/b.csv", "in/b.csv");

        put("in/a.csv", 1);
        assertThat(errors(feed, replacing())).isEmpty();
        assertThat(area.text("out.csv")).isEqualTo("id\n1\n2\n");
        put("in/b.csv", 3);
        assertThat(errors(feed, replacing())).isEmpty();
    }

    @Test
    void takesPartOfAFailedInputOnceTheOthersAreThrownAway() throws IOException {
        put("in/a.csv", 1);
        put("in/b.csv", "x");
        Feed feed = feed("in").moveTo("done", "bad").build();
        errors(feed, replacing());

        put("in/a.csv", 1);
        area.store().delete(area.location("bad/b.csv"));
        assertThat(errors(feed, replacing())).isEmpty();
        assertThat(area.text("out.csv")).isEqualTo("id\n1\n");
    }

    @Test
    void doesNotTakeAnInputThatWasSetAsideForAnEmptyOne() throws IOException {
        put("in/a.csv", "x");
        Feed feed = feed("in").allowEmpty().moveTo("done", "bad").build();
        errors(feed, replacing());

        assertThat(errors(feed, replacing())).singleElement().asString().contains("bad/a.csv");
        assertThat(area.names()).containsExactly("bad/a.csv");
    }

    /** A sink in which each run takes the place of the one before. */
    protected Sink replacing() {
        return area.sink("out.csv", Area.REPLACE);
    }

    @Test
    void waitsForEachFilesDoneFile() throws IOException {
        Feed feed =
                feed("in").inbox().doneFile("{base}.ok").moveTo("done", "bad").build();
        put("in/a.csv", 1);
        put("in/b.csv", 2);
        area.put("in/b.ok", "anything");

        assertThat(poll(feed, append)).containsExactly(2);
        assertThat(area.names()).containsExactly("done/b.csv", "done/b.ok", "in/a.csv");
    }

    @Test
    void waitsForAFoldersDoneFile() throws IOException {
        Feed feed = feed("in/**/*.csv").doneFile("_SUCCESS").build();
        put("in/day=1/a.csv", 1);

        assertThat(errors(feed, upsert)).singleElement().asString().contains("waiting for", "_SUCCESS");
        area.put("in/_SUCCESS", "");

        assertThat(poll(feed, upsert)).containsExactly(1);
    }

    @Test
    void failsARunWhoseFileChangesAndOffersEverySinkOneListing() throws IOException {
        put("in/a.csv", 1);
        Feed feed = feed("in").inbox().build();
        Source source = feed.fire(Instant.EPOCH).next().orElseThrow();
        assertThat(loads.report(source, List.of(writing("in/b.csv", 2)), List.of(append, upsert))
                        .error())
                .isEmpty();
        assertThat(drain(append)).isEqualTo(drain(upsert)).containsExactly(1);

        Source next = feed.fire(Instant.EPOCH).next().orElseThrow();
        assertThatThrownBy(() -> loads.run(next, append, writing("in/b.csv", 2, 3)))
                .hasMessageContaining("b.csv changed while it was being read");
        assertThat(poll(feed, append)).containsExactly(2, 3);
    }

    private Step writing(String name, Object... ids) {
        return (input, load) -> input.map(input.schema(), batch -> {
            try {
                put(name, ids);
                return batch;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
