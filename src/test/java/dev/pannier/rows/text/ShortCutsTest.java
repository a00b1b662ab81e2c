package dev.pannier.rows.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.rows.Batches;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Schema;
import dev.pannier.testing.TestRows;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The ways that take several bytes or values at a time give what the JDK gives. */
class ShortCutsTest {
    private final Random random = new Random(7);

    /** One text in ten has a character replaced by a digit, or by something near a digit in ASCII. */
    private void assertColumnReadsAs(String type, Supplier<String> texts, Function<String, Object> jdk) {
        List<List<Object>> rows = Stream.generate(texts)
                .limit(20_000)
                .map(text -> {
                    char[] changed = text.toCharArray();
                    if (random.nextInt(10) == 0) {
                        changed[random.nextInt(changed.length)] = "0369?!p°".charAt(random.nextInt(8));
                    }
                    return TestRows.row(new String(changed));
                })
                .toList();
        Batches input = TestRows.batches(Schema.of(new Column("c", ColumnType.UNTYPED)), rows);

        List<List<Object>> read =
                TestRows.rows(Conversion.convert(input, ColumnsOption.parse("c " + type), ZoneOffset.UTC, bad -> {}));

        assertThat(read)
                .isEqualTo(rows.stream()
                        .flatMap(row -> {
                            try {
                                return Stream.of(TestRows.row(jdk.apply((String) row.get(0))));
                            } catch (NumberFormatException | DateTimeException e) {
                                return Stream.empty();
                            }
                        })
                        .toList());
    }

    @Test
    void readsWholeNumbers() {
        assertColumnReadsAs("long", () -> Long.toString(random.nextLong() >>> random.nextInt(28, 64)), Long::valueOf);
    }

    @Test
    void readsDatesThatRepeat() {
        assertColumnReadsAs(
                "date", () -> LocalDate.ofEpochDay(random.nextInt(6000)).toString(), LocalDate::parse);
    }

    @Test
    void readsTimestamps() {
        assertColumnReadsAs(
                "timestamp",
                () -> LocalDateTime.ofEpochSecond(random.nextInt(), 0, ZoneOffset.UTC)
                        .format(DateTimeFormatter.ISO_LOCAL_DATE_TIME),
                LocalDateTime::parse);
    }
}
