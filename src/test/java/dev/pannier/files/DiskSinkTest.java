package dev.pannier.files;

import static dev.pannier.testing.TestRows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.camel.files.FormatOptions;
import dev.pannier.rows.Batch;
import dev.pannier.rows.Batches;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.LongVector;
import dev.pannier.rows.Schema;
import dev.pannier.rows.TimestampVector;
import dev.pannier.run.Count;
import dev.pannier.run.LoadReport;
import dev.pannier.run.Run;
import dev.pannier.testing.TestRows;
import dev.pannier.testing.TestSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Also covers how rows are shared out among files, which is the same on every store. */
class DiskSinkTest extends FileSinkContract {
    @Override
    Area newArea(Path folder) {
        return new Area.Disk(folder);
    }

    @Test
    void keepsAReplacedFilePrivate() throws IOException {
        area.put("a.csv", "old");
        Path file = Files.setPosixFilePermissions(
                Path.of(area.location("a.csv")), PosixFilePermissions.fromString("rw-------"));

        loads.run(TestSource.of(SCHEMA, numbered(1, 1)), area.sink("a.csv", Area.REPLACE));

        assertThat(area.ids()).containsExactly(1L);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
    }

    @Test
    void rollsByRows() throws IOException {
        loads.run(
                TestSource.of(SCHEMA, numbered(1, 10_000)),
                area.sink("{part}.csv", new FileSink.Options(IfExists.FAIL, 5000, 0, Optional.empty())));

        assertThat(area.names()).containsExactly("00000.csv", "00001.csv");
        assertThat(area.text("00001.csv")).startsWith("id,name\n5001,");
        assertThat(area.ids()).isEqualTo(ids(1, 10_000));
    }

    @Test
    void rollsWithTheRowThatReachesTheSize() throws IOException {
        loads.run(
                TestSource.of(SCHEMA, numbered(1, 10_000)),
                area.sink("{part}.csv", new FileSink.Options(IfExists.FAIL, 0, 20_000, Optional.empty())));

        assertThat(area.names()).hasSize(8);
        for (String name : area.names().subList(0, 7)) {
            assertThat(area.text(name).length()).isBetween(20_000, 20_015);
        }
        assertThat(area.ids()).isEqualTo(ids(1, 10_000));
    }

    @Test
    void keepsOrderAndBytesWhenMostValuesAreSpilled() throws IOException {
        Random random = new Random(7);
        Schema schema = Schema.of(SCHEMA.column(0), SCHEMA.column(1), new Column("padding", ColumnType.STRING));
        String padding = "x".repeat(400);
        List<List<Object>> rows = ids(1, 50_000).stream()
                .map(id -> row(id, "v" + (id > 20_000 && id % 4 == 0 ? 199 : 100 + random.nextInt(99)), padding))
                .toList();

        loads.run(TestSource.of(schema, rows), area.sink("{column:name}.csv", Area.FAIL));
        LoadReport again = loads.run(TestSource.of(schema, rows), area.sink("{column:name}.csv", Area.FAIL));

        assertThat(again.notes()).containsExactly("100 identical files already there");
        assertThat(area.ids())
                .isEqualTo(rows.stream()
                        .sorted(Comparator.comparing(row -> (String) row.get(1)))
                        .map(row -> row.get(0))
                        .toList());
    }

    @Test
    void showsInstantsInTheZoneAndTimestampsAsTheyAre() throws IOException {
        Schema schema = Schema.of(
                SCHEMA.column(0), new Column("at", ColumnType.INSTANT), new Column("local", ColumnType.TIMESTAMP));
        LocalDateTime skippedInSeoul = LocalDateTime.parse("1988-05-08T02:30:00");
        List<List<Object>> rows = List.of(
                row(1L, Instant.parse("2024-02-29T18:29:59Z"), skippedInSeoul),
                row(2L, Instant.parse("2024-02-29T18:30:00Z"), skippedInSeoul),
                row(3L, null, skippedInSeoul));
        ZoneId india = ZoneId.of("Asia/Kolkata");
        String template = area.location("{column:at:yyyy-MM-dd/HH}/{column:local:HH}.csv");

        loads.run(
                TestSource.of(schema, rows),
                new FileSink(area.store(), template, india, new FormatOptions().writer(india), Area.FAIL));

        assertThat(area.names()).containsExactly("2024-02-29/23/02.csv", "2024-03-01/00/02.csv", "__NULL__/02.csv");
    }

    @Test
    void readsTextAsATimeAndRejectsWhatIsNone() throws IOException {
        List<List<Object>> rows = List.of(row(1L, "2024-03-01 09:15:00"), row(2L, "soon"), row(3L, "2024-04-02"));

        LoadReport report = loads.maxRejects("1")
                .run(TestSource.of(SCHEMA, rows), area.sink("{column:name:yyyy-MM}.csv", Area.FAIL));

        assertThat(area.names()).containsExactly("2024-03.csv", "2024-04.csv");
        assertThat(report.count(Count.REJECTED)).isEqualTo(1);
    }

    @Test
    void filesRecordsByTheirOwnTimeAndMarksDeletes() throws IOException {
        Batch plain = TestRows.batch(SCHEMA, "orders", 0, numbered(1, 2));
        TimestampVector times = new TimestampVector(ColumnType.INSTANT, 2);
        times.add(Instant.parse("2024-03-01T09:59:59Z"));
        times.add(Instant.parse("2024-03-01T10:00:00Z"));
        LongVector deletes = new LongVector(ColumnType.BOOLEAN, 2);
        deletes.add(false);
        deletes.add(true);
        Queue<Batch> batches = new ArrayDeque<>(List.of(
                new Batch(plain.columns(), plain.origin().withTimes(times).withDeletes(deletes))));

        loads.run(
                TestSource.of(Batches.of(SCHEMA, List.of(() -> batches::poll)).carryingDeletes()),
                area.sink("{record:HH}.csv", Area.FAIL));

        assertThat(area.text("09.csv")).isEqualTo("id,name,_deleted\n1,name 1,false\n");
        assertThat(area.text("10.csv")).isEqualTo("id,name,_deleted\n2,name 2,true\n");
    }

    @Test
    void checksThePathAgainstTheColumns() throws IOException {
        Run run = loads.engine().newRun("test", Instant.EPOCH, Map.of(), true);
        area.put("taken", "");

        area.sink("out/{table}/{column:name}/{part}.csv", Area.FAIL).check(run, Optional.of(SCHEMA));
        assertThatThrownBy(() -> area.sink("{column:nmae}.csv", Area.FAIL).check(run, Optional.of(SCHEMA)))
                .hasMessageContaining("Did you mean name?");
        assertThatThrownBy(() -> area.sink("{column:id:yyyy}.csv", Area.FAIL).check(run, Optional.of(SCHEMA)))
                .hasMessageContaining("which a long does not have");
        assertThatThrownBy(() -> area.sink("taken/a.csv", Area.FAIL).check(run, Optional.empty()))
                .hasMessageContaining("is a file, not a folder");
        assertThat(area.names()).containsExactly("taken");
    }
}
