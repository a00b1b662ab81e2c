package dev.pannier.table.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.run.Count;
import dev.pannier.run.Outcome;
import dev.pannier.run.RunReport;
import dev.pannier.table.Database;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Whole reads and {@code read=changed}, on every database. */
abstract class ReadingContract extends SourceFixture {
    static final ReadMode CHANGED = new ReadMode.Changed(List.of(), false);

    /** One value as a column of this type holds it. */
    String read(String type, String literal) {
        sql("drop table if exists one", "create table one (v " + type + ")");
        sql("insert into one values (" + literal + ")", "insert into one values (null)");
        List<String> rows = poll(feed("one", ALL));
        assertThat(rows).hasSize(2).endsWith("null");
        return rows.get(0);
    }

    @Test
    void commonTypesArriveExactly() {
        assertThat(read("bigint", "-9223372036854775807")).isEqualTo("-9223372036854775807");
        assertThat(read("smallint", "-3")).isEqualTo("-3");
        assertThat(read("double precision", "0.30000000000000004")).isEqualTo("0.30000000000000004");
        assertThat(read("decimal(28,8)", "'0.00000007'")).isEqualTo("0.00000007");
        assertThat(read("decimal(28,8)", "'12345678901234567890.12345678'")).isEqualTo("12345678901234567890.12345678");
        assertThat(read("varchar(20)", "' 髙😀,\"'")).isEqualTo(" 髙😀,\"");
        assertThat(read("varchar(20)", "''")).isEmpty();
        assertThat(read("date", "'0007-03-02'")).isEqualTo("0007-03-02");
        assertThat(read("date", "'1582-10-10'")).isEqualTo("1582-10-10");
        assertThat(read("time(6)", "'23:59:59.999999'")).isEqualTo("23:59:59.999999");
        assertThat(read("timestamp(6)", "'1969-12-31 23:59:59.000001'")).isEqualTo("1969-12-31T23:59:59.000001");
    }

    @Test
    void aTimeThatTheJvmsZoneSkippedStaysAsItIs() {
        assertThat(read("timestamp(6)", "'1988-05-08 02:30:00'")).isEqualTo("1988-05-08T02:30");
    }

    @Test
    void reservedWordsAndOtherScriptsAreNamesLikeAnyOther() {
        sql(
                "create table `order` (`group` int primary key, `from` varchar(9), `unit price` int, `金額` int)",
                "insert into `order` values (1, 'a', 2, 3)");

        assertThat(poll(feed("order", ALL))).containsExactly("1|a|2|3");
        assertThat(sink.schema().names()).containsExactly("group", "from", "unit price", "金額");
        assertThat(poll(feed("order", selection(null, "金額, FROM", null), cursor("unit price"))))
                .containsExactly("3|a");
        assertThat(poll(feed("order", CHANGED))).containsExactly("1|a|2|3");
    }

    @Test
    void aTableIsFoundWhateverItsCaseAndAMissingOneIsAnError() {
        sql("create table `ORDERS` (id int)", "insert into `ORDERS` values (1)");

        assertThat(ids(feed("orders", ALL))).containsExactly(1);
        assertThatThrownBy(() -> poll(feed("oders", cursor("id")))).hasMessageContainingAll("no table oders", "ORDERS");
    }

    @Test
    void columnsAConditionOrAQueryChooseWhatIsRead() {
        sql("create table t (id int, name varchar(9), born date)");
        fill("t", 1, 4, i -> i + ", 'n" + i + "', '2024-03-0" + i + "'");

        assertThat(poll(feed("t", selection(null, "name, id", "id = 1 or id = 3 -- odd"), ALL)))
                .containsExactly("n1|1", "n3|3");
        assertThat(poll(feed("late", query("select born, ':x?' as y from t where id > 2 order by id desc;"), ALL)))
                .containsExactly("2024-03-04|:x?", "2024-03-03|:x?");
        assertThat(poll(feed("t", selection(null, "", "id > 9"), ALL))).isEmpty();
        assertThat(sink.schema().size()).isEqualTo(3);
    }

    @Test
    void aQueryCannotChangeAnything() {
        sql("create table t (id int)", "insert into t values (1)");

        assertThatThrownBy(() -> poll(feed("t", query("delete from t"), ALL))).hasMessageContaining("cannot read");
        assertThatThrownBy(() -> poll(feed("t", query("select 1; delete from t"), ALL)))
                .isInstanceOf(ConfigurationException.class);
        assertThat(db.number("select count(*) from t")).isEqualTo(1);
    }

    @Test
    void inspectingTellsTheColumnsAndFindsMistakes() {
        sql("create table t (id int, note varchar(9))");

        assertThat(feed("t", cursor("ID")).inspect(Instant.now()).orElseThrow().toString())
                .isEqualToIgnoringCase("id long, note string");
        assertThatThrownBy(() -> feed("t", cursor("idd")).inspect(Instant.now()))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("cursor names the column \"idd\"");
        assertThatThrownBy(() -> feed("t", CHANGED).inspect(Instant.now())).hasMessageContaining("in keys");
        assertThatThrownBy(() -> feed("t", cursorAfter("id", "soon")).inspect(Instant.now()))
                .hasMessageContaining("\"soon\" is not a long");
        assertThatThrownBy(() -> feed("t", selection(null, "", "nope = 1"), ALL).inspect(Instant.now()))
                .hasMessageContaining("cannot read table t");
    }

    @Test
    void aPatternGivesARunForEachTableParentsFirst() {
        sql(
                "create table `s_z` (id int primary key)",
                "create table `s_a` (id int, foreign key (id) references `s_z` (id))",
                "create table `s_old` (id int)",
                "create table `s_x, y` (id int)",
                "create table `pannier_runs` (id int)",
                "create view `s_view` as select id from `s_z`");
        TableFeed all = new TableFeed(Database.at(db.url(), null, null), "*", List.of("*_OLD"), EVERYTHING, ALL);

        assertThat(tables(all)).containsExactly("s_z", "s_a", "s_x, y");
        assertThat(tables(feed("s_view, S_Z*", ALL))).containsExactly("s_view", "s_z");
        assertThatThrownBy(() -> tables(feed("t*", ALL))).hasMessageContaining("matches t*");
    }

    private List<String> tables(TableFeed feed) {
        List<RunReport> runs = loads.fire(feed, sink);
        assertThat(runs).allMatch(run -> run.outcome() == Outcome.DONE);
        return runs.stream().map(run -> run.run().variables().get("table")).toList();
    }

    @Test
    void onlyInsertedAndChangedRowsAreSent() {
        sql("create table t (id int primary key, v varchar(9))");
        fill("t", 1, 8371, i -> i + ", 'v'");
        TableFeed feed = feed("t", CHANGED);

        assertThat(poll(feed)).hasSize(8371);
        assertThat(poll(feed)).isEmpty();
        assertThat(lastLoad.outcome()).isEqualTo(Outcome.IDLE);

        sql("update t set v = null where id = 7", "update t set v = '' where id = 8", "delete from t where id = 9");
        sql("insert into t values (0, 'new')", "alter table t add extra int");
        assertThat(poll(feed)).containsExactlyInAnyOrder("0|new|null", "7|null|null", "8||null");
        assertThat(poll(feed)).isEmpty();

        sql("update t set v = 'v' where id = 7");
        assertThat(poll(feed)).containsExactly("7|v|null");
    }

    @Test
    void deletesAreSentOnRequestAsTheirKeys() {
        sql("create table t (v int, shop varchar(300), sold date)");
        String shop = "x".repeat(300);
        sql("insert into t values (1, '" + shop + "', '2024-03-01'), (2, 'b', '2024-03-01')");
        TableFeed feed = feed("t", new ReadMode.Changed(List.of("sold", "shop"), true));
        poll(feed);

        sql("delete from t where v = 1", "update t set v = 3");
        assertThat(poll(feed)).containsExactly("null|" + shop + "|2024-03-01", "3|b|2024-03-01");
        assertThat(lastLoad.count(Count.READ)).isEqualTo(2);
        assertThat(poll(feed)).isEmpty();

        sql("insert into t values (4, 'b', '2024-03-01')");
        assertThatThrownBy(() -> poll(feed)).hasMessageContainingAll("two rows have", "2024-03-01");
    }
}
