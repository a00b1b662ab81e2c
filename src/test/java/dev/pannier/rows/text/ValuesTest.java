package dev.pannier.rows.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.pannier.rows.BadValueException;
import dev.pannier.rows.Batches;
import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Rejects;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.Vector;
import dev.pannier.testing.TestRows;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest {
    private static Column column(String type) {
        return ColumnsOption.parse("c " + type).column(0);
    }

    private static Vector parse(Column column, String text) {
        Vector one = Vector.of(column.type(), 1);
        byte[] bytes = ("<" + text + ">").getBytes(UTF_8);
        ValueParser.of(column.type(), column.spelling()).parse(bytes, 1, bytes.length - 1, one);
        return one;
    }

    private static String print(Column column, Object value) {
        Vector one = Vector.of(column.type(), 1);
        one.add(value);
        ByteBuilder text = new ByteBuilder(0);
        ValuePrinter.of(column.type(), column.spelling()).print(one, 0, text);
        return text.toString();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            long|-9223372036854775808|-9223372036854775808
            long|1,234,567|1234567
            long|12,34,567|1234567
            long|1'234|1234
            long|(12)|-12
            long|−１２|-12
            long|3.00|3
            long|` `|
            decimal|1.234,5|1234.5
            decimal|0,125|0.125
            decimal|1.5e3|1500
            decimal(28,8)|12345678901234567890.12345678|12345678901234567890.12345678
            double|-0.0|-0.0
            double|-inf|-Infinity
            double|1e21|1.0E21
            boolean|Yes|true
            boolean|0|false
            bytes|\\x00ff|AP8=
            json|{"a": [1.50, "\\u00e9"]}|{"a":[1.50,"é"]}
            date|2024년 3월 1일|2024-03-01
            date|13/04/2024|2024-04-13
            date|4/13/2024|2024-04-13
            date|Fri, 1st March 2024|2024-03-01
            date|01-MAR-2024|2024-03-01
            date 'dd/MM/yy'|1/3/69|1969-03-01
            date 'yyyy-MM'|2024-03|2024-03-01
            date 'yyyyMMdd'|` 20240301 `|2024-03-01
            timestamp 'excelDay'|45352.3854166667|2024-03-01 09:15:00
            time|9:05 PM|21:05:00
            timestamp|2024/3/1 9:15|2024-03-01 09:15:00
            timestamp|2024. 3. 1. 오후 12:15:00|2024-03-01 12:15:00
            timestamp|20240301091500|2024-03-01 09:15:00
            timestamp|1988-05-08 02:30:00|1988-05-08 02:30:00
            timestamp 'HH:mm'|07:08|1970-01-01 07:08:00
            timestamp 'yyyy-MM-dd HH:mm:ss.SSSSSS'|2024-03-01 09:15:00.5|2024-03-01 09:15:00.5
            instant|2024-03-01 09:15:00+09|2024-03-01T00:15:00Z
            instant|Fri, 01 Mar 2024 09:15:00 GMT|2024-03-01T09:15:00Z
            instant zone 'Asia/Seoul'|2024-03-01 09:15:00|2024-03-01T00:15:00Z
            instant 'yyyyMMdd' zone 'Asia/Seoul'|20240301|2024-02-29T15:00:00Z
            instant 'epochMilli'|-1|1969-12-31T23:59:59.999Z
            """)
    void spellings(String type, String text, String usual) {
        assertThat(ValuePrinter.text(parse(column(type), text), 0)).isEqualTo(usual);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            long|9223372036854775808|too large
            long|3.6|never rounded
            long|1.23457E+15|exponent
            long|1,23,4|not a whole number
            long|-|not a whole number
            long|10²|not a whole number
            decimal|$5|currency
            decimal|1e9999|exponent
            decimal(4,2)|1.234|never rounded
            double|1e400|outside the range
            double|1d|not a number
            json|{} 1|more than one
            date|2023-02-29|not a real date
            date|0000-00-00|not a real date
            date|03.04.2024|dateOrder
            date|45352|excelDay
            long|Total|row of totals
            date|1/2/24|two digits
            date|2024-03-01 09:00:00|time of day
            date 'yyyyMMdd'|2024031|pattern
            date 'yyyyMMdd'|20240230|pattern
            time|24:00:00|not a real
            timestamp|2024-03-01T09:15:00Z|has a time zone
            instant zone 'Europe/Berlin'|2024-03-31 02:30:00|never happened
            instant zone 'Europe/Berlin'|2024-10-27 02:30:00|happened twice
            """)
    void badValues(String type, String text, String reason) {
        assertThatThrownBy(() -> parse(column(type), text))
                .isInstanceOf(BadValueException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void anIsoTimestampWithAnyOneCharacterChangedIsReadAsTheJdkReadsIt() {
        Random random = new Random(2);
        Column column = column("timestamp");
        for (int i = 0; i < 20_000; i++) {
            LocalDateTime time = LocalDateTime.ofEpochSecond(random.nextLong(-1L << 30, 1L << 32), 0, ZoneOffset.UTC);
            char[] text = DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).toCharArray();
            assertThat(print(column, time)).isEqualTo(new String(text).replace('T', ' '));
            int at = 1 + random.nextInt(text.length - 2);
            text[at] = "0123456789;?@)x\u00fa".charAt(random.nextInt(16));
            String changed = new String(text);
            if (catchThrowable(() -> LocalDateTime.parse(changed)) == null) {
                assertThat(parse(column, changed).get(0)).isEqualTo(LocalDateTime.parse(changed));
            } else {
                assertThatThrownBy(() -> parse(column, changed), changed).isInstanceOf(BadValueException.class);
            }
        }
    }

    @Test
    void numbersAgreeWithTheJdk() {
        Random random = new Random(1);
        Column whole = column("long");
        Column decimal = column("decimal");
        Column floating = column("double");
        for (int i = 0; i < 20_000; i++) {
            long digits = random.nextLong() >> random.nextInt(64);
            BigDecimal number = BigDecimal.valueOf(digits, random.nextInt(22));
            String text = number.toPlainString();
            assertThat(parse(whole, Long.toString(digits)).get(0)).isEqualTo(digits);
            assertThat(parse(decimal, text).get(0)).isEqualTo(number);
            assertThat(print(decimal, number)).isEqualTo(text);
            assertThat(parse(floating, text).get(0)).isEqualTo(Double.parseDouble(text));
            assertThat(Double.parseDouble(print(floating, Double.parseDouble(text))))
                    .isEqualTo(Double.parseDouble(text));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"uuuuMMddHHmmssSSS", "dd.MM.uuuu'T'HH:mm:ss.SSSSSS", "uuuu年MM月dd日 HH:mm:ss.SSS"})
    void timesAgreeWithTheJdk(String pattern) {
        Random random = new Random(pattern.hashCode());
        Column fixed = new Column("c", ColumnType.TIMESTAMP, new Spelling(pattern, null));
        Column instant = column("instant");
        Column date = column("date");
        DateTimeFormatter jdk = DateTimeFormatter.ofPattern(pattern);
        for (int i = 0; i < 3000; i++) {
            LocalDateTime time = LocalDateTime.ofEpochSecond(
                    random.nextLong(-62_135_596_800L, 253_402_300_800L),
                    random.nextInt(1000) * 1_000_000,
                    ZoneOffset.UTC);
            OffsetDateTime zoned = time.atOffset(ZoneOffset.ofTotalSeconds(random.nextInt(-48, 48) * 900));
            assertThat(print(fixed, time)).isEqualTo(jdk.format(time));
            assertThat(parse(fixed, jdk.format(time)).get(0)).isEqualTo(time);
            assertThat(print(date, time.toLocalDate()))
                    .isEqualTo(time.toLocalDate().toString());
            assertThat(parse(instant, DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(zoned))
                            .get(0))
                    .isEqualTo(zoned.toInstant());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            instant|2024-02-29T15:00:00Z|date|2024-03-01
            instant|2024-03-01T00:15:00Z|timestamp|2024-03-01 09:15:00
            date|2024-03-01|instant|2024-02-29T15:00:00Z
            date|2024-03-01|timestamp|2024-03-01 00:00:00
            date|2024-03-01|json|"2024-03-01"
            long|20240301|date|2024-03-01
            long|1|boolean|true
            decimal(9,3)|1.000|long|1
            decimal(9,3)|0.1|double|0.1
            double|0.1|decimal(5,2)|0.10
            double|1.5|long|!never rounded
            long|9007199254740993|double|!never rounded
            long|2|boolean|!not a boolean
            timestamp|2024-03-01 09:15:00|date|!time of day
            """)
    void conversionsAreExactOrFail(String from, String text, String to, String result) {
        Batches input = TestRows.batches(
                Schema.of(column(from)),
                List.of(TestRows.row(parse(column(from), text).get(0))));
        Batches output =
                Conversion.convert(input, Schema.of(column(to)), ZoneId.of("Asia/Seoul"), Rejects.NONE_ALLOWED);
        if (result.startsWith("!")) {
            assertThatThrownBy(() -> TestRows.rows(output)).hasMessageContaining(result.substring(1));
        } else {
            assertThat(print(column(to), TestRows.rows(output).get(0).get(0))).isEqualTo(result);
        }
    }
}
