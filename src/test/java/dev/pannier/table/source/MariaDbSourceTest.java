package dev.pannier.table.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.run.Count;
import dev.pannier.testing.MariaDbServer;
import dev.pannier.testing.Sql;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class MariaDbSourceTest extends PollingContract {
    @Override
    String newDatabase() {
        return MariaDbServer.shared().newDatabase();
    }

    @Override
    String translate(String sql) {
        return sql.replace("timestamp(6)", "datetime(6)")
                .replace("\\", "\\\\")
                .replaceAll("varchar\\(\\d+\\)", "$0 character set utf8mb4");
    }

    @Test
    void itsOwnTypesArriveExactly() {
        assertThat(read("tinyint(1)", "5")).isEqualTo("5");
        assertThat(read("int unsigned", "4294967295")).isEqualTo("4294967295");
        assertThat(read("float", "1.2345678")).isEqualTo("1.2345678");
        assertThat(read("year", "2024")).isEqualTo("2024");
        assertThat(read("bit(1)", "1")).isEqualTo("true");
        assertThat(read("bit(16)", "258")).isEqualTo("0102");
        assertThat(read("blob", "x'00ff'")).isEqualTo("00ff");
        assertThat(read("enum('a')", "'a'")).isEqualTo("a");
        assertThat(read("json", "'{\"a\":1}'")).isEqualTo("{\"a\":1}");
        assertThatThrownBy(() -> read("time", "'838:59:59'")).hasMessageContaining("\"838:59:59\"");
    }

    @Test
    void anUnsignedBigintKeepsItsDigitsAlsoAsTheCursor() {
        sql("create table t (id bigint unsigned primary key)");
        TableFeed feed = feed("t", cursor("id", Duration.ZERO));
        for (String id : List.of("18446744073709551612", "18446744073709551613", "18446744073709551614")) {
            sql("insert into t values (" + id + ")");
            assertThat(poll(feed)).containsExactly(id);
        }
        assertThat(poll(feed)).isEmpty();
    }

    @Test
    void zeroDatesAreBadRowsAndNullOnlyOnRequest() {
        sql(
                "set sql_mode = ''",
                "create table t (d date)",
                "insert into t values ('0000-00-00'), ('2020-05-00'), ('0007-03-02')");
        assertThatThrownBy(() -> poll(feed("t", ALL))).hasMessageContainingAll("\"0000-00-00\"", "zeroDates=null");

        loads.maxRejects("2");
        assertThat(poll(feed("t", ALL))).containsExactly("0007-03-02");
        assertThat(lastLoad.count(Count.REJECTED)).isEqualTo(2);

        Selection lenient =
                new Selection(Optional.empty(), List.of(), Optional.empty(), Selection.ZeroDates.NULL, ZoneOffset.UTC);
        assertThat(poll(feed("t", lenient, ALL))).containsExactly("null", "null", "0007-03-02");
    }

    @Test
    void aTimestampIsTheSameInstantWhateverTheSessionsZone() {
        db = new Sql(db.url() + "&sessionVariables=time_zone='-07:00'&forceConnectionTimeZoneToSession=false");
        sql("create table t (id int primary key, at timestamp(3) null)");
        List<TableFeed> feeds = List.of(
                feed("t", cursor("at", Duration.ZERO)),
                feed("q", query("select * from t where at > :at"), cursor("at", Duration.ZERO)));
        for (int id = 1; id <= 4; id++) {
            sql("insert into t values (" + id + ", '2024-03-01 02:00:0" + id + ".5')");
            for (TableFeed feed : feeds) {
                assertThat(poll(feed)).containsExactly(id + "|2024-03-01T09:00:0" + id + ".500Z");
            }
        }

        sql("set sql_mode = ''", "insert into t values (5, '0000-00-00 00:00:00')");
        assertThatThrownBy(() -> poll(feeds.get(0))).hasMessageContaining("zeroDates=null");
    }

    @Test
    void theOverlapStaysOpenWhileAnOlderTransactionRuns() throws Exception {
        sql(EVENTS);
        TableFeed feed = feed("t", cursor("id", Duration.ZERO));
        AutoCloseable slow = uncommitted("insert into t values (" + event(1, 1) + ")");
        Thread.sleep(200); // InnoDB renews its list of transactions only after 100 ms without a look.
        for (int id = 2; id <= 5; id++) {
            insert(id, id);
            assertThat(ids(feed)).containsExactly(id);
        }

        slow.close();

        assertThat(ids(feed)).containsExactly(1);
    }
}
