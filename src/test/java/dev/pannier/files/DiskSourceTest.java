package dev.pannier.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.pannier.camel.table.TableSinks;
import dev.pannier.rows.PannierException;
import dev.pannier.run.Feed;
import dev.pannier.run.RunReport;
import dev.pannier.run.Sink;
import dev.pannier.run.Step;
import dev.pannier.table.Database;
import dev.pannier.table.dialect.Queries;
import dev.pannier.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Also covers how an inbox gets past bad files, which is the same on every store. */
class DiskSourceTest extends FileSourceContract {
    @Override
    Area newArea(Path folder) {
        return new Area.Disk(folder);
    }

    @Test
    void loadsAHalfWrittenFileWithAnOldDateOnceAndComplete() throws IOException {
        put("in/a.csv", 1);
        Path file = Path.of(area.location("in/a.csv"));
        Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(1))));

        RunReport early = loads.fire(
                        feed("in").inbox().settle(Duration.ofHours(1)).build(), append)
                .get(0);
        assertThat(early.loads().get(0).notes()).containsExactly("1 file still being written");
        Files.writeString(file, "2\n", StandardOpenOption.APPEND);
        Feed feed = feed("in").inbox().settle(Duration.ofMillis(200)).build();

        assertThat(poll(feed, append)).containsExactly(1, 2);
        assertThat(poll(feed, append)).isEmpty();
    }

    @Test
    void trustsADoneFileOnlyForWhatWasWrittenBeforeIt() throws IOException {
        put("in/a.csv", 1);
        area.put("in/_SUCCESS", "");
        Instant done =
                area.store().find(area.location("in/_SUCCESS")).orElseThrow().changedAt();
        await().until(() -> {
            put("in/b.csv", 2);
            return area.store()
                    .find(area.location("in/b.csv"))
                    .orElseThrow()
                    .changedAt()
                    .isAfter(done);
        });

        assertThat(poll(
                        feed("in")
                                .inbox()
                                .doneFile("_SUCCESS")
                                .settle(Duration.ofHours(1))
                                .build(),
                        append))
                .containsExactly(1);
    }

    @Test
    void takesAMissingFolderForAMistakeEvenOnASchedule() {
        assertThat(errors(feed("inbx/*.csv").inbox().build(), append))
                .singleElement()
                .asString()
                .contains("there is no folder");
        assertThat(poll(feed("{run:yyyy}/*.csv").inbox().build(), append)).isEmpty();
    }

    @Test
    void readsALinkedFolderOnce() throws IOException {
        put("in/2024/a.csv", 1);
        Files.createSymbolicLink(Path.of(area.location("in/latest")), Path.of("2024"));
        Files.createSymbolicLink(Path.of(area.location("in/2024/up")), Path.of(".."));

        assertThat(poll(feed("in/**").build(), upsert)).containsExactly(1);
    }

    @Test
    void getsPastAFileThatTheFailureDoesNotNameWithOneRunPerFiring() throws IOException {
        for (int id = 1; id <= 8; id++) {
            put("in/" + id + ".csv", id);
        }
        Feed feed = feed("in").inbox().moveTo("done", "bad").build();
        Step refusingThree = (input, load) -> input.map(input.schema(), batch -> {
            if (batch.column(0).get(0).equals(3L)) {
                throw new PannierException("duplicate key");
            }
            return batch;
        });

        for (int poll = 0; poll < 8; poll++) {
            loads.report(feed.fire(Instant.EPOCH).next().orElseThrow(), List.of(refusingThree), List.of(append));
        }

        assertThat(drain(append)).containsExactly(1, 2, 4, 5, 6, 7, 8);
        assertThat(area.names()).filteredOn(name -> !name.startsWith("done/")).containsExactly("in/3.csv");
    }

    @Test
    void blamesNoFileForATargetThatIsDown() throws IOException {
        put("in/a.csv", 1);
        put("in/b.csv", 2);
        area.put("out", "in the way");
        Feed feed = feed("in").inbox().moveTo("done", "bad").build();

        assertThat(errors(feed, area.sink("out/{part}.csv", Area.FAIL))).hasSize(1);

        assertThat(poll(feed, append)).containsExactly(1, 2);
    }

    @Test
    void letsNoFileOvertakeAnotherWhileTheTargetIsLocked() throws IOException, SQLException {
        put("in/a.csv", 1);
        put("in/b.csv", 2);
        Sql sql = new Sql("jdbc:sqlite:" + area.location("db"))
                .execute("pragma journal_mode=wal", "create table t (id integer primary key)");
        Sink table = TableSinks.of(Database.at(sql.url(), null, null), "t", "mode=upsert", "lockTimeout=50ms");
        try (Connection other = sql.connect()) {
            Queries.execute(other, "begin immediate");
            assertThat(errors(feed("in").inbox().build(), table))
                    .singleElement()
                    .asString()
                    .contains("stayed locked");
        }
    }

    @Test
    void refusesToReadItsOwnOutput() throws IOException {
        put("in/a.csv", 1);
        Feed feed = feed("in").inbox().build();
        Sink beside = area.sink("in/{part}.csv", Area.FAIL);
        assertThat(errors(feed, beside)).isEmpty();

        assertThat(errors(feed, beside)).singleElement().asString().contains("own output");
        assertThat(errors(feed("in/a.csv").build(), area.sink("in/a.csv", Area.REPLACE)))
                .isEmpty();
        assertThat(area.ids()).containsExactly(1L, 1L);
    }

    @Test
    void neverTakesTheRestOfAnInterruptedMoveForAWholeInput() throws IOException {
        Feed feed = cutShort("done", 1);

        assertThat(poll(feed, upsert)).isEmpty();
        assertThat(area.names()).containsExactly("done/a.csv", "done/sub/b.csv", "out.csv");
        put("in/a.csv", 1);
        assertThat(poll(feed, upsert)).containsExactly(1);
    }

    @Test
    void neverTakesTheRestOfAFailedInputForAWholeOne() throws IOException {
        Feed feed = cutShort("bad", "x");

        assertThat(errors(feed, replacing())).singleElement().asString().contains("1 file", "failed", "cut short");
        assertThat(area.names()).containsExactly("bad/a.csv", "bad/sub/b.csv");
    }

    @Test
    void refusesToReplaceATargetWithTheRestOfOneInputAndTheStartOfAnother() throws IOException {
        Feed feed = cutShort("done", 1);
        put("in/c.csv", 3);

        assertThat(errors(feed, replacing())).singleElement().asString().contains("sub/b.csv", "done/a.csv");
        assertThat(area.text("out.csv")).isEqualTo("id\n1\n2\n");
        area.store().delete(area.location("in/sub/b.csv"));
        assertThat(errors(feed, replacing())).isEmpty();
        assertThat(area.text("out.csv")).isEqualTo("id\n3\n");
    }

    @Test
    void movesADoneFileThatWasLeftBehindBeforeItVouchesForAnotherDelivery() throws IOException {
        put("in/a.csv", 1);
        area.put("in/_SUCCESS", "");
        Path inTheWay = Files.createDirectories(Path.of(area.location("done/_SUCCESS")));
        Feed feed = feed("in").doneFile("_SUCCESS").moveTo("done", "bad").build();
        assertThat(errors(feed, replacing())).singleElement().asString().contains("the rows were loaded");

        Files.delete(inTheWay);
        assertThat(errors(feed, replacing())).isEmpty();
        assertThat(area.names()).containsExactly("done/_SUCCESS", "done/a.csv", "out.csv");
    }

    /** Leaves what a kill between two moves would: {@code a.csv} in the folder, and {@code sub/b.csv} in the inbox. */
    private Feed cutShort(String folder, Object firstId) throws IOException {
        put("in/a.csv", firstId);
        put("in/sub/b.csv", 2);
        Path inTheWay = Files.createDirectories(Path.of(area.location(folder + "/sub/b.csv")));
        assertThat(errors(feed("in/**").moveTo("done", "bad").build(), replacing()))
                .hasSize(1);
        Files.delete(inTheWay);
        assertThat(area.names()).contains(folder + "/a.csv", "in/sub/b.csv");
        return feed("in/**").moveTo("done", "bad").build();
    }

    @Test
    void refusesToMoveFilesOntoThemselves() {
        assertThatThrownBy(() -> feed("in/*.csv").moveTo("in", "bad").build())
                .hasMessageContaining("source's own folder");
    }
}
