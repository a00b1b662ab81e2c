package dev.pannier.format;

import static dev.pannier.format.TestFiles.columns;
import static dev.pannier.format.TestFiles.rows;
import static dev.pannier.format.TestFiles.untyped;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.camel.files.FormatOptions;
import dev.pannier.format.TestFiles.Memory;
import dev.pannier.rows.Batches;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Schema;
import dev.pannier.rows.text.ColumnsOption;
import dev.pannier.testing.TestRows;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class RoundTripTest {
    private static final Schema SCHEMA = ColumnsOption.parse(RandomRows.COLUMNS);

    private static void assertReadsBack(String name, int count, Consumer<FormatOptions> options) {
        List<List<Object>> rows = RandomRows.of(name.hashCode(), count);
        Memory written = untyped().with(options).write(name, TestRows.batches(SCHEMA, rows));
        List<List<Object>> read =
                RandomRows.comparable(columns(RandomRows.COLUMNS).with(options).read(written));
        List<List<Object>> expected = RandomRows.comparable(rows);
        assertThat(read).hasSameSizeAs(expected);
        for (int i = 0; i < count; i++) {
            assertThat(read.get(i)).isEqualTo(expected.get(i));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.csv", "a.tsv", "a.jsonl", "a.parquet", "a.csv.gz", "a.csv.bz2", "a.jsonl.zst"})
    void whatAFormatWritesItReadsBack(String name) {
        assertReadsBack(name, 5000, options -> {});
        assertReadsBack(name, 0, options -> {});
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "NULL"})
    void aRowOfEmptyStringsIsNotBlank(String nullString) {
        TestFiles files = untyped().with(o -> o.setNullString(nullString.isEmpty() ? null : nullString));

        assertThat(files.read(files.write("a.csv", TestFiles.rows("a string, b string", List.of("", "")))))
                .containsExactly(List.of("", ""));
        assertThat(files.read(files.write("a.csv", TestFiles.rows("a string", List.of("")))))
                .containsExactly(List.of(""));
    }

    @Test
    void soDoesEachDialect() {
        assertReadsBack("a.csv", 1000, o -> o.setEscape("\\"));
        assertReadsBack("b.csv", 1000, o -> o.setNullString("NULL"));
        assertReadsBack("c.csv", 5000, o -> o.setCharset("UTF-16"));
        assertReadsBack("d.csv", 1000, o -> o.setDelimiter("-"));
        assertReadsBack("e.csv", 1000, o -> o.setDecimalMark(FormatOptions.Mark.COMMA));
        assertReadsBack("f.csv", 1000, o -> {
            o.setQuote("none");
            o.setEscape("\\");
            o.setNullString("\\N/A");
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.csv.gz", "a.parquet"})
    void theBytesDoNotDependOnWhereBatchesEnd(String name) {
        List<List<Object>> rows = RandomRows.of(1, 12_000);
        Batches uneven = Batches.of(
                SCHEMA,
                List.of(
                        TestRows.split(SCHEMA, "a", rows.subList(0, 7)),
                        TestRows.split(SCHEMA, "b", rows.subList(7, rows.size()))));
        assertThat(untyped().write(name, uneven).bytes())
                .isEqualTo(untyped().write(name, TestRows.batches(SCHEMA, rows)).bytes());
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.csv", "a.jsonl", "a.json", "a.parquet", "a.csv.gz", "a.csv.bz2", "a.csv.zst"})
    void damageGivesAClearErrorOrGoesUnnoticed(String name) {
        byte[] whole = untyped()
                .write(name.replaceAll("json$", "jsonl"), TestRows.batches(SCHEMA, RandomRows.of(2, 20)))
                .bytes();
        assertDamageIsReported(name, whole);
    }

    static void assertDamageIsReported(String name, byte[] whole) {
        Random random = new Random(3);
        int noticed = 0;
        for (int round = 0; round < 200; round++) {
            byte[] damaged = Arrays.copyOf(whole, round % 4 == 0 ? 1 + random.nextInt(whole.length - 1) : whole.length);
            damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
            try {
                untyped().read(new Memory(name, damaged));
            } catch (PannierException e) {
                assertThat(e).hasMessageContaining(name).hasMessageNotContaining("Exception");
                noticed++;
            }
        }
        assertThat(noticed).isGreaterThan(50);
    }
}
