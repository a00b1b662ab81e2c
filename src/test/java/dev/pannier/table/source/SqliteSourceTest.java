package dev.pannier.table.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqliteSourceTest extends PollingContract {
    @Override
    String newDatabase() {
        return "jdbc:sqlite:" + folder.resolve("shop.db") + "?synchronous=off";
    }

    @Override
    String translate(String sql) {
        return sql.replace("decimal(28,8)", "decimal_text(28,8)");
    }

    /** SQLite has one writer at a time, so the late row is simply written late. */
    @Override
    AutoCloseable uncommitted(String statement) {
        return () -> sql(statement);
    }

    @Test
    void valuesAreReadAsTheirColumnsAreDeclared() {
        assertThat(read("boolean", "1")).isEqualTo("true");
        assertThat(read("decimal(10,2)", "0.1 + 0.2")).isEqualTo("0.30");
        assertThat(read("numeric", "1.5")).isEqualTo("1.5");
        assertThat(read("", "'007'")).isEqualTo("007");
        assertThat(read("blob", "x'00ff'")).isEqualTo("00ff");
        assertThat(read("datetime", "'2024-03-01T09:15:00+09:00'")).isEqualTo("2024-03-01T00:15:00Z");
        assertThat(poll(feed("q", query("select count(*), null, 'a' || 'b', 1.5 from one"), ALL)))
                .containsExactly("2|null|ab|1.5");
    }

    @Test
    void aValueThatBeliesItsColumnIsABadRow() {
        assertThatThrownBy(() -> read("integer", "3.6")).hasMessageContaining("row 1, column v: \"3.6\"");
        assertThatThrownBy(() -> read("integer", "'abc'")).hasMessageContaining("\"abc\"");
        assertThatThrownBy(() -> read("timestamp", "1709284500")).hasMessageContaining("unixepoch");
    }

    @Test
    void textThatIsNotUtf8IsABadRowAndNeverMended() {
        assertThatThrownBy(() -> read("text", "cast(x'63616fe9' as text)"))
                .hasMessageContaining("column v")
                .hasMessageContaining("is not UTF-8");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16le", "UTF-16be"})
    void textIsReadInEveryEncodingOfTheFile(String encoding) {
        sql(
                "pragma encoding = '" + encoding + "'",
                "create table t (v text, day date)",
                "insert into t values ('金額😀', '2024-03-01'), ('', null)");

        assertThat(db.rows("pragma encoding")).containsExactly(encoding);
        assertThat(poll(feed("t", ALL))).containsExactly("金額😀|2024-03-01", "|null");
    }

    @Test
    void timesAreFoundWhicheverWayTheyAreWritten() {
        sql("create table t (id integer primary key, at text)");
        List<TableFeed> feeds = List.of(
                feed("t", cursor("at", Duration.ZERO)),
                feed("q", query("select * from t where at > :at"), cursor("at", Duration.ZERO)));
        List<String> times = List.of(
                "2024-03-01T09:00:01", "2024-03-01T09:00:02Z", "2024-03-01 09:00:03.5", "2024-03-01T02:00:04-07:00");
        for (int id = 0; id < times.size(); id++) {
            sql("insert into t values (" + id + ", '" + times.get(id) + "')");
            for (TableFeed feed : feeds) {
                assertThat(poll(feed)).containsExactly(id + "|" + times.get(id));
            }
        }
    }

    @Test
    void aParameterThatNothingSetsIsRefused() {
        sql(EVENTS);
        for (String parameter : List.of(":since", "?")) {
            assertThatThrownBy(() -> poll(feed("q", query("select * from t where id > " + parameter), cursor("id"))))
                    .hasMessageContaining("nothing sets");
        }
    }

    @Test
    void aRowStampedInThePresentSecondIsReadAfterThatSecondHasEnded() {
        sql(EVENTS, "insert into t values (1, current_timestamp, 'v')");

        assertThat(ids(feed("t", cursor("at")))).containsExactly(1);

        assertThat(Instant.now().getEpochSecond()).isGreaterThan(db.number("select unixepoch(at) from t"));
    }

    @Test
    void manyRowsAreComparedThroughTheDisk() {
        sql(
                "create table t (id text primary key, v int)",
                "with recursive n(i) as (select 1 union all select i + 1 from n where i < 40000)"
                        + " insert into t select printf('%0100d', i), i from n");
        TableFeed feed = feed("t", new ReadMode.Changed(List.of(), true));
        assertThat(poll(feed)).hasSize(40_000);

        sql("update t set v = -v where v % 10000 = 1", "delete from t where v > 3000");
        assertThat(poll(feed)).hasSize(37_001);
        assertThat(poll(feed)).isEmpty();
    }
}
