package dev.pannier.table.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.rows.PannierException;
import dev.pannier.run.Outcome;
import dev.pannier.run.Repeat;
import dev.pannier.run.Run;
import dev.pannier.run.RunListener;
import dev.pannier.run.Source;
import dev.pannier.run.Step;
import dev.pannier.state.JdbcStateStore;
import dev.pannier.testing.TestSink;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** {@code read=new}, on every database. */
abstract class PollingContract extends ReadingContract {
    static final String EVENTS = "create table t (id int primary key, at timestamp(6), v varchar(9))";
    private static final LocalDateTime MORNING = LocalDateTime.of(2024, 3, 1, 9, 0);

    static String at(LocalDateTime time) {
        return DateTimeFormatter.ofPattern("''uuuu-MM-dd HH:mm:ss.SSSSSS''").format(time);
    }

    static String event(int id, long seconds) {
        return id + ", " + at(MORNING.plusSeconds(seconds)) + ", 'v'";
    }

    void insert(int id, long seconds) {
        sql("insert into t values (" + event(id, seconds) + ")");
    }

    /** Runs the statement in a transaction that stays open until the result is closed. */
    AutoCloseable uncommitted(String statement) throws SQLException {
        Connection connection = db.connect();
        connection.setAutoCommit(false);
        connection.createStatement().execute(statement);
        return () -> {
            connection.commit();
            connection.close();
        };
    }

    String position() {
        try (JdbcStateStore state = JdbcStateStore.local(folder.resolve("state"))) {
            return state.positions().list().get(0).positions().get(Source.ONLY_SLOT);
        }
    }

    @Test
    void aRowThatCommitsLateArrivesOnce() throws Exception {
        sql(EVENTS);
        List<TableFeed> feeds = List.of(
                feed("t", cursor("id")),
                feed("t", cursor("at")),
                feed("t", cursor("at, id")),
                feed("q", query("select * from t"), cursor("at")),
                feed("q", query("select * from t where at > :at"), cursor("at")),
                feed("q", query("select * from t where id > :cursor"), cursor("id")),
                feed("q", query("select * from t where at > :at or (at = :at and id > :id)"), cursor("at, id")));
        AutoCloseable slow = uncommitted("insert into t values (" + event(1, 1) + ")");
        insert(2, 2);
        feeds.forEach(feed -> assertThat(ids(feed)).containsExactly(2));

        slow.close();

        feeds.forEach(feed -> assertThat(ids(feed)).containsExactly(1));
        feeds.forEach(feed -> assertThat(ids(feed)).isEmpty());
    }

    @Test
    void rowsOfOneTimestampSurviveAKill() {
        sql(EVENTS);
        fill("t", 1, 3, i -> event(i, 0));
        TableFeed feed = feed("t", cursor("at"));
        loads.crashAt(RunListener.Stage.STAGED).fire(feed, sink);

        assertThat(ids(feed)).containsExactlyInAnyOrder(1, 2, 3);
        fill("t", 4, 5, i -> event(i, 0));
        assertThat(ids(feed)).containsExactlyInAnyOrder(4, 5);
    }

    @Test
    void aRowWithMicrosecondsIsSentOnceWithOrWithoutAnOverlap() {
        sql(EVENTS, "insert into t values (1, '2024-03-01 09:00:00.123456', 'v')");
        for (TableFeed feed : List.of(feed("t", cursor("at")), feed("t", cursor("AT", Duration.ZERO)))) {
            assertThat(List.of(ids(feed), ids(feed), ids(feed))).containsExactly(List.of(1), List.of(), List.of());
            assertThat(lastLoad.outcome()).isEqualTo(Outcome.IDLE);
        }
    }

    @Test
    void aCursorWrittenInAnyZoneNeedsNoSetting() {
        for (String zone : List.of("Asia/Seoul", "America/Denver")) {
            sql("drop table if exists t", EVENTS);
            TableFeed feed = feed("t", cursor("at", Duration.ZERO));
            loads.route(zone);
            for (int id = 1; id <= 3; id++) {
                LocalDateTime now = LocalDateTime.now(ZoneId.of(zone));
                sql("insert into t values (" + id + ", " + at(now.plusNanos(1000)) + ", 'v')");
                assertThat(ids(feed)).containsExactly(id);
            }
        }
    }

    @Test
    void aRowWithoutACursorValueIsSentOnceAndAgainWhenItGetsOne() {
        sql(EVENTS, "insert into t values (1, null, 'v')");
        TableFeed feed = feed("t", cursor("at", Duration.ZERO));
        assertThat(ids(feed)).containsExactly(1);
        for (int id = 2; id <= 4; id++) {
            insert(id, id);
            assertThat(ids(feed)).containsExactly(id);
        }

        sql("insert into t values (5, null, 'v')", "update t set at = '2024-03-02 00:00:00' where id = 1");

        assertThat(ids(feed)).containsExactly(5, 1);
        assertThat(ids(feed)).isEmpty();
    }

    @Test
    void aRowDatedInTheFutureHidesNoOther() {
        sql(EVENTS, "insert into t values (1, '2999-01-01 00:00:00', 'v')");
        TableFeed feed = feed("t", cursor("at", Duration.ZERO));
        assertThat(ids(feed)).containsExactly(1);
        for (int id = 2; id <= 4; id++) {
            insert(id, id);
            assertThat(ids(feed)).containsExactly(id);
        }
    }

    @Test
    void anEditThatLeavesTheCursorAloneReachesOnlyAnUpsert() {
        sql(EVENTS);
        insert(1, 1);
        TestSink upsert = new TestSink("upsert", Repeat.HARMLESS);
        List<TableFeed> feeds = List.of(
                feed("t", cursor("id")), feed("t", cursor("at")), feed("q", query("select * from t"), cursor("id")));
        feeds.forEach(this::poll);
        fire(feeds.get(1), upsert);

        sql("update t set v = 'edited'");

        feeds.forEach(feed -> assertThat(poll(feed)).isEmpty());
        fire(feeds.get(1), upsert);
        assertThat(upsert.rows()).extracting(row -> row.get(2)).containsExactly("v", "edited");
    }

    @Test
    void withoutKeysIdenticalRowsAreCounted() {
        sql("create table t (batch int, sold date)", "insert into t values (1, '2024-03-01'), (1, '2024-03-01')");
        List<TableFeed> feeds =
                List.of(feed("t", cursor("batch", Duration.ZERO)), feed("t", cursor("sold", Duration.ZERO)));
        feeds.forEach(feed -> assertThat(poll(feed)).hasSize(2));

        for (int i = 0; i < 3; i++) {
            sql("insert into t values (1, '2024-03-01')");
            feeds.forEach(feed -> assertThat(poll(feed)).hasSize(1));
        }
    }

    @Test
    void textCanBeTheCursor() {
        sql("create table t (id int, code varchar(9))");
        TableFeed feed = feed("t", cursor("code", Duration.ZERO));
        List<String> codes = List.of("a''; --", "b %", "c\\", "d");
        for (int id = 0; id < codes.size(); id++) {
            sql("insert into t values (" + id + ", '" + codes.get(id) + "')");
            assertThat(ids(feed)).containsExactly(id);
        }
    }

    @Test
    void aLargeFirstPollLeavesASmallOverlapThatStillCatchesLateRows() {
        sql(EVENTS);
        fill("t", 2, 1500, i -> event(i, i * 10L));
        fill("t", 1502, 4000, i -> event(i, i * 10L));
        TableFeed byId = feed("t", cursor("id"));
        TableFeed byTime = feed("t", cursor("at"));
        assertThat(ids(byId))
                .isEqualTo(IntStream.rangeClosed(2, 4000)
                        .filter(id -> id != 1501)
                        .boxed()
                        .toList());
        assertThat(position()).contains("full 3 1499", "full 1503 3999");
        assertThat(poll(byTime)).hasSize(3998);

        insert(1, 39_000);
        insert(1501, 39_001);
        insert(4001, 40_001);

        assertThat(ids(byId)).containsExactly(1, 1501, 4001);
        assertThat(ids(byTime)).containsExactly(1, 1501, 4001);
        assertThat(ids(byId)).isEmpty();
        assertThat(ids(byTime)).isEmpty();
    }

    @Test
    void aQuietTablesLargeOverlapIsClosedOnceTheLookBackHasPassed() {
        sql(EVENTS);
        fill("t", 1, 3000, i -> event(i, 7));
        TableFeed feed = feed("t", cursor("at", Duration.ZERO));
        assertThat(poll(feed)).hasSize(3000);

        assertThat(poll(feed)).isEmpty();
        assertThat(position()).contains("floor 2024-03-01+09:00:07.000000001");
        assertThat(poll(feed)).isEmpty();
        assertThat(lastLoad.outcome()).isEqualTo(Outcome.IDLE);
    }

    @Test
    void theFirstRunCanStartAfterAGivenRow() {
        sql(EVENTS);
        fill("t", 1, 4, i -> event(i, i < 4 ? 0 : 5));

        assertThat(ids(feed("t", cursorAfter("id", "3")))).containsExactly(4);
        assertThat(ids(feed("t", cursorAfter("at", "2024-03-01T09:00:00.000000Z"))))
                .containsExactly(4);
        TableFeed both = feed("t", cursorAfter("id, at", "2, 2024-03-01 09:00:00"));
        assertThat(ids(both)).containsExactly(3, 4);
        assertThat(ids(both)).isEmpty();
    }

    @Test
    void aRewindSendsRowsAgainOnce() {
        sql(EVENTS);
        fill("t", 1, 3, i -> event(i, i));
        TableFeed feed = feed("t", cursor("id"));
        poll(feed);
        try (JdbcStateStore state = JdbcStateStore.local(folder.resolve("state"))) {
            state.positions().rewind(state.positions().list(), Map.of(Source.ONLY_SLOT, "1"));
            assertThat(ids(feed)).containsExactly(2, 3);
            assertThat(ids(feed)).isEmpty();

            state.positions().reset(state.positions().list());
            assertThat(ids(feed)).containsExactly(1, 2, 3);
            assertThat(ids(feed)).isEmpty();
        }
    }

    @Test
    void aFailedRunDoesNotMoveThePositionAndAnEditedSourceHasItsOwn() throws IOException {
        sql(EVENTS);
        insert(1, 1);
        TableFeed feed = feed("t", cursor("id"));
        Step failing = (input, load) -> input.map(input.schema(), batch -> {
            throw new PannierException("no");
        });
        Source source = feed.fire(Instant.now()).next().orElseThrow();
        assertThatThrownBy(() -> loads.run(source, sink, failing)).hasMessage("no");

        assertThat(ids(feed)).containsExactly(1);
        assertThat(ids(feed("t", selection(null, "id", null), cursor("id")))).isEmpty();
        assertThat(ids(feed("t", selection(null, "", "id > 0"), cursor("id")))).containsExactly(1);
    }

    @Test
    void severalSinksGetTheSameRowsFromOneReadAndCatchUpAlone() {
        sql(EVENTS);
        insert(1, 1);
        TestSink second = new TestSink("second", Repeat.DUPLICATES);
        TableFeed feed = feed("t", cursor("at"));
        int[] next = {2};
        loads.engine().addListener(new RunListener() {
            @Override
            public void reached(Run run, Stage stage) {
                if (stage == Stage.SETTLED && next[0] == 2) {
                    insert(next[0]++, 2);
                }
            }
        });
        fire(feed, sink, second);
        assertThat(second.rows()).hasSize(1).isEqualTo(sink.rows());

        fire(feed, sink);
        insert(3, 3);
        fire(feed, sink, second);

        assertThat(second.rows()).hasSize(3).isEqualTo(sink.rows());
    }
}
