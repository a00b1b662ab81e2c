package dev.pannier.rows.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.Vector;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The quick ways with a trailing offset must agree with java.time. */
class OffsetPatternTest {
    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '~',
            value = {
                "yyyy-MM-dd HH:mm:ss.SSSSSS xx, UTC",
                "yyyy-MM-dd HH:mm:ss.SSSSSS xx, America/St_Johns",
                "yyyy-MM-dd'T'HH:mm:ss.SSSSSSxxx, Asia/Kathmandu",
                "yyyy-MM-dd HH:mm:ss.SSSSSS xxx, -03:30",
                "yyyy-MM-dd HH:mm:ss.SSSSSS z, UTC"
            })
    void printsAndReadsAsJavaTimeDoes(String pattern, String zone) {
        Spelling spelling = new Spelling(pattern, ZoneId.of(zone));
        ValuePrinter printer = ValuePrinter.of(ColumnType.INSTANT, spelling);
        ValueParser parser = ValueParser.of(ColumnType.INSTANT, new Spelling(pattern, ZoneId.of("Asia/Seoul")));
        Vector values = Vector.of(ColumnType.INSTANT, 400);
        Random random = new Random(1);
        for (int i = 0; i < 200; i++) {
            Instant instant = Instant.ofEpochSecond(random.nextInt(2_000_000_000), random.nextInt(1_000_000) * 1000L);
            values.add(instant);
            ByteBuilder text = new ByteBuilder(16);

            printer.print(values, 2 * i, text);
            parser.parse(text.array(), 0, text.length(), values);

            assertThat(text)
                    .hasToString(DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH)
                            .format(instant.atZone(spelling.zone())));
            assertThat(values.get(2 * i + 1)).isEqualTo(instant);
        }
    }
}
