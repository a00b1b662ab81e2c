package dev.pannier.transform;

import static dev.pannier.transform.Passage.untyped;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.camel.files.FormatOptions;
import dev.pannier.files.DiskStore;
import dev.pannier.files.FileFeed;
import dev.pannier.format.FileReader;
import dev.pannier.rows.Batches;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Split;
import dev.pannier.run.Extent;
import dev.pannier.run.LoadReport;
import dev.pannier.run.Repeat;
import dev.pannier.run.Source;
import dev.pannier.run.Step;
import dev.pannier.testing.Loads;
import dev.pannier.testing.TestRows;
import dev.pannier.testing.TestSink;
import dev.pannier.testing.TestSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StepsTest {
    private static final Schema IDS = Schema.of(new Column("id", ColumnType.LONG));

    @TempDir
    Path folder;

    private static List<List<Object>> ids(int count) {
        return LongStream.range(0, count).mapToObj(id -> TestRows.row(id)).toList();
    }

    @Test
    void dropLeavesTheRestInOrder() {
        List<String> listed = NameLists.names("columns", "C, \"a,1\"");

        assertThat(Passage.of(untyped("a,1|b|c", "1|2|3"), new Drop(listed, false, false))
                        .lines())
                .containsExactly("2");
        assertThat(Passage.of(untyped("a,1|b|c", "1|2|3"), new Drop(listed, true, false))
                        .lines())
                .containsExactly("1|3");
        assertThat(Passage.of(untyped("b|c", "2|3"), new Drop(listed, false, true))
                        .lines())
                .containsExactly("2");
        assertThatThrownBy(() -> Passage.of(untyped("b|c"), new Drop(listed, false, false)))
                .hasMessageContaining("\"a,1\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            a|b|c d          ; a AS b, b AS a, c d as "x,y" ; ~~                                  ; b|a|x,y
            Unit Price|金額   ; ~~                           ; lower, replace('[^a-z]', '_')       ; unit_price|__
            C|c1|C1|c2|c|c3  ; ~~                           ; lower, unique                       ; c|c1|c1_2|c2|c_2|c3
            C|c|c_2          ; ~~                           ; lower, unique                       ; c|c_3|c_2
            abcdefX|abcdefY  ; ~~                           ; truncate(6), unique('-', 0, 2, 8)   ; abcdef|abcde-01
            """)
    void renames(String names, String columns, String rules, String expected) {
        assertThat(String.join(
                        "|",
                        Passage.of(untyped(names), new Rename(columns, rules))
                                .schema()
                                .names()))
                .isEqualTo(expected);
    }

    @Test
    void renamingTwoColumnsAlikeIsRefused() {
        assertThatThrownBy(() -> Passage.of(untyped("a|A"), new Rename("", "lower")))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("add the rule unique");
    }

    @Test
    void limitStopsReading() {
        Split unreadable = () -> {
            throw new IOException("read too far");
        };
        TestSink sink = new TestSink();
        try (Loads loads = new Loads(folder)) {
            LoadReport report = loads.run(
                    TestSource.of(Batches.of(IDS, List.of(TestRows.split(IDS, "first", ids(9000)), unreadable))),
                    sink,
                    new Limit(5000));

            assertThat(sink.rows()).isEqualTo(ids(5000));
            assertThat(report.notes()).containsExactly("stopped at the limit of 5000 rows");
        }
    }

    @Test
    void limitNeverMovesAPositionPastUnreadRows() {
        TestSink sink = new TestSink();
        try (Loads loads = new Loads(folder)) {
            assertThatThrownBy(() -> loads.run(TestSource.growing(IDS, ids(10)), sink, new Limit(3)))
                    .isInstanceOf(ConfigurationException.class);
            loads.run(TestSource.growing(IDS, ids(10)), sink);
        }

        assertThat(sink.rows()).isEqualTo(ids(10));
    }

    @Test
    void filesReadUnderALimitAreNeitherDoneWithNorMoved() throws IOException {
        Path file = Files.writeString(folder.resolve("in.csv"), "id\n1\n2\n3\n");
        TestSink sink = new TestSink("appending", Repeat.DUPLICATES);
        try (Loads loads = new Loads(folder.resolve("state"))) {
            loads.run(source(file, Optional.empty()), sink, new Limit(1));
            loads.run(source(file, Optional.empty()), sink, new Limit(1));
            assertThat(sink.rows()).hasSize(1);

            assertThatThrownBy(() -> loads.run(source(file, Optional.of(folder + "/done")), sink, new Limit(2)))
                    .isInstanceOf(ConfigurationException.class);
            sink.rows().clear();
            loads.run(source(file, Optional.empty()), sink);
            assertThat(sink.rows()).hasSize(3);
        }
    }

    private static Source source(Path file, Optional<String> moveTo) throws IOException {
        FileFeed.Options options = new FileFeed.Options(
                Extent.WHOLE,
                false,
                false,
                false,
                Duration.ZERO,
                Optional.empty(),
                Optional.empty(),
                moveTo,
                Optional.empty());
        FileReader csv = new FormatOptions().reader(ZoneOffset.UTC);
        return new FileFeed(new DiskStore(), file.toString(), ZoneOffset.UTC, csv, options)
                .fire(Instant.now())
                .next()
                .orElseThrow();
    }

    /** Only a lower bound is asserted, which no load on the machine can break. */
    @ParameterizedTest
    @CsvSource({"1000, 0", "0, 8000"})
    void throttlePassesEveryRowInPortions(long rows, long bytes) {
        List<Integer> sizes = new ArrayList<>();
        Step watch = (input, load) -> input.map(input.schema(), batch -> {
            sizes.add(batch.size());
            return batch;
        });
        long start = System.nanoTime();

        Passage result = Passage.of(IDS, ids(300), new Throttle(rows, bytes, Duration.ZERO), watch);

        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(290));
        assertThat(result.rows()).isEqualTo(ids(300));
        assertThat(sizes).allMatch(size -> size <= 101);
    }

    @Test
    void javaStepsSeeUntypedTextAsTheTypeTheyAskFor() {
        Passage result = Passage.of(
                untyped("id|day", "1|2024-03-01", "2|2024-03-02", "x|2024-03-03", "4|soon"),
                Steps.filter(row -> row.getLong("id") % 2 == 0),
                Steps.compute(
                        "day",
                        ColumnType.STRING,
                        row -> row.getDate("day").getDayOfWeek().name()));

        assertThat(result.lines()).containsExactly("2|SATURDAY");
        assertThat(result.filtered()).isEqualTo(1);
        assertThat(result.rejects())
                .satisfiesExactly(
                        bad -> assertThat(bad).startsWith("input, line 3, column id: \"x\""),
                        bad -> assertThat(bad).startsWith("input, line 4, column day: \"soon\""));
    }

    @Test
    void aJavaStepsFailureNamesTheRow() {
        assertThatThrownBy(() -> Passage.of(
                        untyped("id|name", "1|a", "2|"),
                        Steps.filter(row -> row.getString("name").isEmpty())))
                .hasMessageStartingWith("input, line 2: a Java step failed with java.lang.NullPointerException");
    }
}
