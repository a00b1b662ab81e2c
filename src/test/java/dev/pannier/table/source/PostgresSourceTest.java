package dev.pannier.table.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.run.Count;
import dev.pannier.testing.PostgresServer;
import dev.pannier.testing.Sql;
import dev.pannier.testing.TcpProxy;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PostgresSourceTest extends PollingContract {
    @Override
    String newDatabase() {
        return PostgresServer.shared().newDatabase();
    }

    @Override
    String translate(String sql) {
        return sql.replace('`', '"');
    }

    @Test
    void itsOwnTypesArriveExactly() {
        sql("create type mood as enum ('calm')", "create domain price as numeric(5,2)");
        assertThat(read("boolean", "true")).isEqualTo("true");
        assertThat(read("real", "0.1")).isEqualTo("0.1");
        assertThat(read("float8", "'NaN'")).isEqualTo("NaN");
        assertThat(read("oid", "4294967295")).isEqualTo("4294967295");
        assertThat(read("price", "1.5")).isEqualTo("1.50");
        assertThat(read("numeric(3,-2)", "12345")).isEqualTo("12300");
        assertThat(read("char(3)", "'a'")).isEqualTo("a  ");
        assertThat(read("bytea", "'\\x00ff'")).isEqualTo("00ff");
        assertThat(read("timestamptz", "'2024-03-01 09:15:00.5+09'")).isEqualTo("2024-03-01T00:15:00.500Z");
        assertThat(read("jsonb", "'{\"a\":[1]}'")).isEqualTo("{\"a\": [1]}");
        assertThat(read("json", "'{\"a\":1}'")).isEqualTo("{\"a\":1}");
        assertThat(read("mood", "'calm'")).isEqualTo("calm");
        assertThat(read("int[]", "'{1,null}'")).isEqualTo("{1,NULL}");
        assertThat(read("timetz", "'01:00+09'")).isEqualTo("01:00:00+09");
        assertThat(read("interval", "'1 day'")).isEqualTo("1 day");
        assertThat(read("uuid", "'00000000-0000-0000-0000-00000000000a'")).endsWith("0000a");
    }

    @Test
    void numbersOfAnySizeKeepTheirDigitsAndScale() {
        Random random = new Random(4);
        List<String> numbers = Stream.generate(
                        () -> new BigDecimal(new BigInteger(random.nextInt(90), random), random.nextInt(34) - 8)
                                .multiply(BigDecimal.valueOf(random.nextBoolean() ? 1 : -1))
                                .toPlainString())
                .limit(3000)
                .toList();
        sql("create table t (v numeric)");
        fill("t", 0, numbers.size() - 1, numbers::get);

        assertThat(poll(feed("t", ALL))).isEqualTo(db.rows("select v::text from t"));
    }

    @Test
    void aValueThatNoTypeHoldsIsRejectedOnceAndSentWhenCorrected() {
        sql(
                "create table t (id int primary key, n numeric, until date)",
                "insert into t values (1, 'NaN', null), (2, 1, 'infinity'), (3, 1, null)");
        TableFeed feed = feed("t", cursor("id"));
        assertThatThrownBy(() -> poll(feed))
                .hasMessageStartingWith("table t, row 1, column n: \"NaN\" is not a decimal");

        loads.maxRejects("2");
        assertThat(ids(feed)).containsExactly(3);
        assertThat(lastLoad.count(Count.REJECTED)).isEqualTo(2);

        sql("update t set n = 5 where id = 1");
        assertThat(ids(feed)).containsExactly(1);
        assertThat(lastLoad.count(Count.REJECTED)).isZero();
    }

    @Test
    void aConnectionLostWhileReadingIsTriedAgain() throws IOException {
        sql("create table t as select i id, case i when 9000 then 'cut here' end v from generate_series(1, 9999) i");
        try (TcpProxy proxy = new TcpProxy(PostgresServer.shared().port())) {
            db = new Sql(proxy.inFrontOf(db.url()));
            proxy.loseReply("cut here");

            assertThat(ids(feed("t", ALL))).hasSize(9999).doesNotHaveDuplicates();
            assertThat(proxy.repliesLost()).isEqualTo(1);
        }
    }

    @Test
    void twoTablesThatDifferByCaseAreBothNamed() {
        sql("create table `Orders` (id int)", "create table `ORDERS` (id int)");

        assertThatThrownBy(() -> poll(feed("orders", ALL))).hasMessageContainingAll("\"Orders\"", "\"ORDERS\"");
    }

    @Test
    void aQuerySeesTheRoutesZoneAndNotTheJvms() {
        assertThat(poll(feed("q", query("select '2024-03-01 00:00Z'::timestamptz::timestamp, '{}'::jsonb ? 'a'"), ALL)))
                .containsExactly("2024-03-01T00:00|false");
    }

    @Test
    void theOverlapStaysOpenWhileAnOlderTransactionRunsEvenForAUserWithoutPrivileges() throws Exception {
        sql(EVENTS, "create user only_reads", "grant select on t to only_reads");
        Sql owner = db;
        db = new Sql(owner.url().replace("user=postgres", "user=only_reads"));
        TableFeed feed = feed("t", cursor("id", Duration.ZERO));
        db = owner;
        insert(1, 1);
        AutoCloseable slow = uncommitted("insert into t values (" + event(2, 2) + ")");
        assertThat(ids(feed)).containsExactly(1);
        for (int id = 3; id <= 6; id++) {
            insert(id, id);
            assertThat(ids(feed)).containsExactly(id);
        }

        slow.close();

        assertThat(ids(feed)).containsExactly(2);
        assertThat(position()).contains("floor 6");
    }
}
