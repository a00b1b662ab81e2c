package dev.pannier.transform.sql;

import static dev.pannier.transform.Passage.untyped;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.rows.Batches;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Schema;
import dev.pannier.testing.TestRows;
import dev.pannier.transform.Passage;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectTest {
    private static Passage select(String sql, Batches input) {
        return Passage.of(input, new Select(sql, ZoneId.of("Asia/Seoul")));
    }

    @Test
    void renamesReordersAndCasts() {
        Passage result = select(
                "金額 AS \"unit \"\"price\"\"\", CAST(ID AS long), `order`::date, '007' AS agent, trim(金額) tidy",
                untyped("id|order|金額", "007|2024-03-01| 1.50"));

        assertThat(result.schema())
                .hasToString("unit \"price\" string, id long, order date, agent string, tidy string");
        assertThat(result.schema().columns())
                .extracting(column -> column.type().untyped())
                .containsExactly(true, false, false, false, true);
        assertThat(result.lines()).containsExactly(" 1.50|7|2024-03-01|007|1.50");
    }

    @Test
    void commonNamesNeedNoQuotes() {
        String names =
                "date|time|timestamp|year|month|day|hour|second|value|key|type|name|comment|text|status|user|count|size"
                        + "|position|index|level|number|data|source|zone|file|path|open|close|first|last|version|action";
        for (String name : names.split("\\|")) {
            Passage result = Passage.of(
                    untyped(name, "7"),
                    new Where(name + " > 1 AND 7 = " + name, ZoneOffset.UTC),
                    new Select(name + ", abs(" + name + ") AS x, " + name + " + 1 AS y", ZoneOffset.UTC));

            assertThat(result.schema().names()).containsExactly(name, "x", "y");
            assertThat(result.lines()).containsExactly("7|7|8");
        }
    }

    @Test
    void aStarTakesExceptionsAndReplacements() {
        assertThat(select("* EXCEPT (b) REPLACE (upper(a) AS a), 1 AS one", untyped("a|b|c", "x|y|z"))
                        .lines())
                .containsExactly("X|z|1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            n * 3                                    | 0.30
            n / 8                                    | 0.0125
            7 / 2                                    | 3
            round(2 / (n * 30), 4)                   | 0.6667
            CAST('1.005' AS decimal(5,2))            | 1.01
            coalesce(CAST(NULL AS decimal(5,2)), 0)  | 0.00
            upper('straße é')                        | STRASSE É
            position('額' IN '金額')                  | 2
            regexp_substr('order-12', '-(\\d+)')     | 12
            sha256('abc')                            | ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad
            hmac_sha256('what do ya want for nothing?', 'Jefe') | 5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843
            run_time()                               | 2024-03-01T18:15:00Z
            current_date                             | 2024-03-02
            localtimestamp                           | 2024-03-02T03:15
            run_id()                                 | run-1
            source_line()                            | 1
            parse_date('01/03/2024', 'dd/MM/yyyy')   | 2024-03-01
            format_time(now(), 'yyyy/MM/dd HH')      | 2024/03/02 03
            from_epoch(n)                            | 1970-01-01T00:00:00.100Z
            hour(CAST('09:15:00' AS time))           | 9
            CAST(now() AS time)                      | 03:15
            """)
    void computes(String expression, String expected) {
        assertThat(select(expression + " AS result", untyped("n", "0.10")).lines())
                .containsExactly(expected);
    }

    @Test
    void eachChangesEveryColumnOfAType() {
        Passage result = Passage.of(
                untyped("a|n|value", " x |1| y"),
                new Select("a, n::long, value", ZoneOffset.UTC),
                new Each(List.of("string"), "trim(value)", ZoneOffset.UTC));

        assertThat(result.lines()).containsExactly("x|1|y");
    }

    @Test
    void knowsTheSourceFile() {
        Schema schema = Schema.of(new Column("id", ColumnType.LONG));
        Batches input = Batches.of(schema, List.of(TestRows.split(schema, "in/a.csv", List.of(TestRows.row(1L)))));

        assertThat(select("source_file() AS f, source_path() AS p", input).lines())
                .containsExactly("a.csv|in/a.csv");
    }

    @Test
    void overflowAndDivisionByZeroAreBadRows() {
        Passage result =
                select("a::long * 2 AS twice, a / b AS ratio", untyped("a|b", "9223372036854775807|1", "1|0", "3|2"));

        assertThat(result.lines()).containsExactly("6|1.5");
        assertThat(result.rejects())
                .satisfiesExactly(
                        bad -> assertThat(bad)
                                .contains("line 1", "\"9223372036854775807\" gives a result out of range"),
                        bad -> assertThat(bad).contains("line 2, column a", "division by zero"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            hmac_sha256(a, 'hunter2')                 | add AS and a name
            hmac_sha256(a, 'hunter2') + 1 AS b        | needs a number
            hmac_sha256(a 'hunter2' 'hunter2') AS b   | cannot be read
            *, upper(a) AS a                          | * REPLACE
            SELECT a FROM t                           | without SELECT or FROM
            """)
    void badSqlIsBadConfigurationAndShowsNoKey(String sql, String message) {
        assertThatThrownBy(() -> select(sql, untyped("a")))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
    }
}
