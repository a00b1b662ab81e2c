package dev.pannier.transform.sql;

import static dev.pannier.transform.Passage.untyped;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.rows.Batch;
import dev.pannier.rows.Batches;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.LongVector;
import dev.pannier.rows.Schema;
import dev.pannier.testing.TestRows;
import dev.pannier.transform.Passage;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WhereTest {
    private static Passage where(String sql, Batches input) {
        return Passage.of(input, new Where(sql, ZoneOffset.UTC));
    }

    @Test
    void untypedTextMeetsANumberAsANumber() {
        Passage result = where(
                "account >= 20000",
                untyped("account", "9", "100000", "19999.99", "020000", "", "99999999999999999999999"));

        assertThat(result.lines()).containsExactly("100000", "020000", "99999999999999999999999");
        assertThat(result.filtered()).isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "day >= DATE '2024-03-01'",
                "day >= '2024-03-01'",
                "day >= current_date",
                "date(day) IN ('2024-03-01', '2024-10-01')"
            })
    void untypedTextMeetsADateAsADate(String sql) {
        assertThat(where(sql, untyped("day", "2024/2/29", "2024/10/1", "2024-03-01 09:00:00"))
                        .lines())
                .containsExactly("2024/10/1", "2024-03-01 09:00:00");
    }

    @Test
    void untypedTextWithAnOffsetMeetsADateInTheZone() {
        Batches input = untyped(
                "at", "2024-02-29T14:59:59Z", "2024-02-29T15:00:00Z", "2024-02-29 23:00:00", "2024-03-01 00:00:00");

        assertThat(Passage.of(input, new Where("at >= '2024-03-01'", ZoneId.of("Asia/Seoul")))
                        .lines())
                .containsExactly("2024-02-29T15:00:00Z", "2024-03-01 00:00:00");
    }

    @Test
    void untypedTextMeetsABooleanAsABoolean() {
        Passage result = where("paid", untyped("paid", "TRUE", "0", "banana"));

        assertThat(result.lines()).containsExactly("TRUE");
        assertThat(result.rejects()).singleElement().asString().startsWith("input, line 3, column paid: \"banana\"");
    }

    @Test
    void aBadValueIsRejectedAndNotAlsoFiltered() {
        Passage result = where("n > 1 OR n IS NOT NULL", untyped("n", "abc", "2", ""));

        assertThat(result.lines()).containsExactly("2");
        assertThat(result.rejects()).singleElement().asString().startsWith("input, line 1, column n: \"abc\"");
        assertThat(result.filtered()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "kind = 'n' AND value > 5",
                "(kind = 'n' AND value > 5) OR false",
                "NOT (kind IS DISTINCT FROM 'n' OR value <= 5)",
                "CASE WHEN kind = 'n' THEN value > 5 END",
                "TRY_CAST(value AS long) > 5"
            })
    void aGuardedValueIsNeverLookedAt(String sql) {
        Passage result = where(sql, untyped("kind|value", "n|7", "s|seven", "|none", "n|3"));

        assertThat(result.lines()).containsExactly("n|7");
        assertThat(result.rejects()).isEmpty();
    }

    @Test
    void deletesPass() {
        Schema schema = Schema.of(new Column("id", ColumnType.LONG), new Column("total", ColumnType.LONG));
        Batch plain = TestRows.batch(schema, "orders", 1, List.of(TestRows.row(1L, 5L), TestRows.row(2L, null)));
        LongVector flags = new LongVector(ColumnType.BOOLEAN, 2);
        flags.add(false);
        flags.add(true);
        Iterator<Batch> batches = List.of(
                        new Batch(plain.columns(), plain.origin().withDeletes(flags)))
                .iterator();
        Batches input = Batches.of(schema, List.of(() -> () -> batches.hasNext() ? batches.next() : null));

        assertThat(where("total > 10", input.carryingDeletes()).lines()).containsExactly("2|");
    }

    @Test
    void commentsBlankLinesAndPastedSpacesChangeNothing() {
        assertThat(where(
                                "n > 1 -- it's a note\n\n\n\nAND\u00a0\"unit price\" <> '//\n\n'",
                                untyped("n|unit price", "2|x", "2|//\n\n", "1|x"))
                        .lines())
                .containsExactly("2|x");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            a >                    | sql cannot be read
            a > 1 b                | at b (line 1, column 7)
            a > 1; drop table x    | at ; (line 1, column 6)
            WHERE a > 1            | without the word WHERE
            a = 'open              | quote
            a // 2 > 1             | not an operator
            acount > 1             | Did you mean account?
            a < account            | as text 9 would come after 10
            upper(a) > 1           | convert one of them with CAST
            length(a)              | needs a condition
            uper(a) = 'A'          | Did you mean upper?
            left(a) = 'A'          | gives left 1 arguments, but it takes 2
            a > DATE '2024-02-30'  | "2024-02-30"
            a IN (SELECT 1)        | cannot work out from one row
            sum(a) OVER () > 1     | cannot work out from one row
            a > ?                  | cannot work out from one row
            CAST(a AS money) > 1   | which is not a type
            """)
    void badSqlIsBadConfiguration(String sql, String message) {
        assertThatThrownBy(() -> where(sql, untyped("a|account")))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(message);
    }
}
