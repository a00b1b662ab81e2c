package dev.pannier.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pannier.camel.table.TableSinks;
import dev.pannier.rows.Batches;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Schema;
import dev.pannier.rows.text.ColumnsOption;
import dev.pannier.run.Extent;
import dev.pannier.run.LoadReport;
import dev.pannier.run.Outcome;
import dev.pannier.run.OvertakenException;
import dev.pannier.run.Run;
import dev.pannier.run.RunListener;
import dev.pannier.run.Sink;
import dev.pannier.run.Tally;
import dev.pannier.run.UnknownOutcomeException;
import dev.pannier.table.dialect.Catalog;
import dev.pannier.table.dialect.Patience;
import dev.pannier.table.dialect.Product;
import dev.pannier.table.dialect.Queries;
import dev.pannier.table.dialect.Session;
import dev.pannier.table.dialect.SqlErrors;
import dev.pannier.testing.Cli;
import dev.pannier.testing.Loads;
import dev.pannier.testing.TestSource;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

/** Scripts, turns, positions, dry runs, and connections that are lost. */
abstract class TransactionCases extends TableCases {
    private static final String HEADER = "id,name";
    private static final Schema SCHEMA = Schema.of(new Column("id", ColumnType.LONG));

    TransactionCases(TestDatabase db) {
        super(db);
    }

    @Test
    void runsScriptsInsideAndAfterTheTransaction() {
        createTable("1, 'a'");
        String before =
                "before=insert into t values (2, 'b;'); -- a note; here\n update t set name = 'x' where id = 1;";
        assertThat(failure(text(HEADER, "3,c"), "mode=append", before, "after=update missing set a = 1"))
                .contains("after statement");
        assertThat(failure(text(HEADER, "3,c"), "mode=append", "before=delete from t; COMMIT"))
                .contains("afterCommit");
        load(
                text(HEADER, "3,c"),
                "mode=upsert",
                before,
                "after=update t set name = 'd' where id = 3",
                "afterCommit=create index t_name on t (name)");
        assertThat(contents()).containsExactly("1|x", "2|b;", "3|d");
        assertThatThrownBy(
                        () -> load(text(HEADER, "4,e"), "mode=append", "afterCommit=create index t_name on t (name)"))
                .hasMessageContaining("the rows were committed");
        assertThat(contents()).hasSize(4);
    }

    @Test
    void makesASecondLoadWaitItsTurn() {
        createTable();
        List<CompletableFuture<LoadReport>> second = new ArrayList<>();
        try (Loads other = new Loads(folder.resolve("other"))) {
            whenStaged(() -> {
                assertThatThrownBy(() -> other.run(
                                TestSource.of(text(HEADER, "9,z")), sink("T", "mode=append", "lockTimeout=100ms")))
                        .hasMessageContainingAll("stayed locked", "lockTimeout");
                second.add(CompletableFuture.supplyAsync(
                        () -> other.run(TestSource.of(text(HEADER, "2,b")), sink("t", "mode=truncate"))));
            });
            load(text(HEADER, "1,a"), "mode=truncate");
            assertThat(counts(second.get(0).join())).isEqualTo("1 inserted, 1 deleted");
        }
        assertThat(contents()).containsExactly("2|b");
    }

    /** The load takes row 1, then the other transaction waits for it, and only then may the load go on to row 2. */
    @Test
    void triesAgainAfterLosingARealDeadlock() throws SQLException {
        assumeTrue(db.is(Product.POSTGRESQL) || db.is(Product.MYSQL), "the test must see who waits for a lock");
        createTable("1, 'a'", "2, 'b'", "3, 'gate'");
        sql.execute("create table heavy (id int)");
        AtomicInteger tries = new AtomicInteger();
        loads.engine().addListener(new RunListener() {
            @Override
            public void loading(Run run, String sink, Tally tally) {
                tries.incrementAndGet();
            }
        });
        try (Connection gate = sql.connect();
                Connection other = sql.connect()) {
            gate.setAutoCommit(false);
            Queries.execute(gate, "update t set name = 'shut' where id = 3");
            other.setAutoCommit(false);
            if (db.is(Product.MYSQL)) {
                // InnoDB spares a transaction that has written to a table which cannot roll back, and then the larger.
                Queries.execute(other, "create temporary table kept engine=MyISAM select 1 as id");
                Queries.execute(other, "insert into heavy values " + "(1),".repeat(500) + "(1)");
                Queries.execute(other, "insert into kept values (2)");
            } else {
                // PostgreSQL gives up the transaction that looks for the deadlock first.
                Queries.execute(other, "set deadlock_timeout = '5min'");
            }
            Queries.execute(other, "update t set name = 'other' where id = 2");

            CompletableFuture<LoadReport> load = CompletableFuture.supplyAsync(
                    () -> load(
                            text(HEADER, "2,loaded", "4,new"),
                            "mode=upsert",
                            "before=update t set name = 'first' where id = 1; update t set name = 'open' where id = 3"),
                    work -> new Thread(work).start());
            awaitWaiters(1);
            new Thread(new FutureTask<>(() -> {
                        Queries.execute(other, "update t set name = 'other' where id = 1");
                        other.commit();
                        return true;
                    }))
                    .start();
            awaitWaiters(2);
            gate.rollback();
            assertThat(counts(load.join())).isEqualTo("1 inserted, 1 updated");
        }
        assertThat(tries).hasValue(2);
        assertThat(contents()).containsExactly("1|first", "2|loaded", "3|open", "4|new");
    }

    /** InnoDB renews its list of transactions only after 100 ms without a look. */
    private void awaitWaiters(int count) {
        String waiters = db.is(Product.MYSQL)
                ? "select count(*) from information_schema.innodb_trx where trx_state = 'LOCK WAIT'"
                : "select count(*) from pg_locks where not granted";
        Awaitility.await()
                .atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(150))
                .until(() -> sql.number(waiters) >= count);
    }

    @Test
    void predictsEveryModeWithoutChangingAnything() throws IOException {
        loads.dryRun(true);
        Batches input = text(HEADER, "1,a", "2,x", "4,d");
        assertThat(counts(load(input, "mode=upsert", "create=true", "keys=id"))).isEqualTo("3 inserted");
        assertThat(counts(load(input, "mode=truncate", "create=true", "keys=id")))
                .isEqualTo("3 inserted");
        Run run = new Run("run", "route", Instant.EPOCH, Map.of(), true);
        sink("t", "mode=append", "create=true").check(run, Optional.of(input.schema()));
        assertThat(db.tableNames()).isEmpty();
        createTable("1, 'a'", "2, 'b'", "3, 'c'");
        assertThat(counts(load(input, "mode=upsert", "before=delete from t")))
                .isEqualTo("1 inserted, 1 updated, 1 unchanged");
        assertThat(counts(load(input, "mode=truncate"))).isEqualTo("1 inserted, 1 updated, 1 unchanged, 1 deleted");
        assertThat(counts(load(input, "mode=delete", "where=id <> 3"))).isEqualTo("3 inserted, 2 deleted");
        assertThat(failure(input, "mode=append")).contains("line 1", "already has");
        assertThatThrownBy(() ->
                        sink("t", "mode=append").check(run, Optional.of(ColumnsOption.parse("id date, name string"))))
                .hasMessageContaining("cannot go into");
        assertThat(contents()).containsExactly("1|a", "2|b", "3|c");
        assertThat(db.tableNames()).containsExactly("t");
    }

    @Test
    void keepsPositionsOnlyWhereARepeatWouldDuplicate() {
        TestSource source = TestSource.growing(SCHEMA, List.of(List.of(1L)));
        loads.run(source, sink("t", "mode=upsert", "create=true", "keys=id"));
        assertThat(db.tableNames()).doesNotContain("pannier_runs");
    }

    @Test
    void startsOverWhenTheTableHasBeenDropped() {
        TestSource source = TestSource.growing(SCHEMA, List.of(List.of(1L), List.of(2L)));
        Sink sink = sink("t", "mode=append", "create=true");
        loads.run(source, sink);
        sql.execute("drop table t");
        loads.run(source, sink);
        assertThat(loads.run(source, sink).outcome()).isEqualTo(Outcome.IDLE);
        assertThat(contents()).containsExactly("1", "2");
    }

    @Test
    void startsAnUpsertOverTooAlthoughItsPositionIsInTheState() {
        List<List<Object>> log = new ArrayList<>(List.of(List.of(1L)));
        TestSource source = TestSource.growing(SCHEMA, log);
        Sink sink = sink("t", "mode=upsert", "create=true", "keys=id");
        loads.run(source, sink);
        sql.execute("drop table t");
        log.add(List.of(2L));
        assertThat(counts(loads.run(source, sink))).isEqualTo("2 inserted");
        assertThat(loads.run(source, sink).outcome()).isEqualTo(Outcome.IDLE);
        assertThat(contents()).containsExactly("1", "2");
    }

    @Test
    void dropsALoadThatAnotherHasOvertaken() {
        sql.execute("create table t (id int)");
        TestSource source = TestSource.growing(SCHEMA, List.of(List.of(1L)));
        try (Loads other = new Loads(folder.resolve("other"))) {
            TestSource stalling = new TestSource(Extent.INCREMENT, reading -> {
                other.run(source, sink("t", "mode=append"));
                return source.open(reading);
            });
            assertThatThrownBy(() -> loads.run(stalling, sink("t", "mode=append")))
                    .isInstanceOf(OvertakenException.class);
        }
        assertThat(contents()).containsExactly("1");
    }

    @Test
    void asksWhatHappenedWhenTheAnswerToACommitIsLost() {
        sql.execute("create table t (id int)");
        List<List<Object>> log = new ArrayList<>(List.of(List.of(1L)));
        TestSource source = TestSource.growing(SCHEMA, log);
        AtomicReference<Boolean> commitsFirst = new AtomicReference<>();
        Sink sink = TableSinks.of(Database.of(losingACommit(commitsFirst), "unreliable"), "t", "mode=append");
        loads.run(source, sink);
        for (boolean committed : List.of(true, false)) {
            log.add(List.of(log.size() + 1L));
            whenStaged(() -> commitsFirst.set(committed));
            loads.run(source, sink);
        }
        assertThat(contents()).containsExactly("1", "2", "3");
        whenStaged(() -> commitsFirst.set(true));
        assertThatThrownBy(() -> loads.route("once").run(TestSource.of(text("id", "4")), sink))
                .isInstanceOf(UnknownOutcomeException.class);
        assertThat(contents()).hasSize(4);
    }

    /** Real connections. Once the reference is set, the next commit fails as if the line had dropped, before or after. */
    private DataSource losingACommit(AtomicReference<Boolean> commitsFirst) {
        ClassLoader loader = getClass().getClassLoader();
        return (DataSource) Proxy.newProxyInstance(
                loader, new Class<?>[] {DataSource.class}, (source, opening, none) -> {
                    Connection real = db.database.connectToWrite();
                    return Proxy.newProxyInstance(
                            loader, new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                                Boolean commits =
                                        method.getName().equals("commit") ? commitsFirst.getAndSet(null) : null;
                                try {
                                    Object result =
                                            Boolean.FALSE.equals(commits) ? null : method.invoke(real, arguments);
                                    if (commits != null) {
                                        throw new SQLException("connection reset", "08006");
                                    }
                                    return result;
                                } catch (InvocationTargetException e) {
                                    throw e.getCause();
                                }
                            });
                });
    }

    @Test
    void keepsTheOldRowsAfterAKill() {
        assumeTrue(!db.is(Product.OTHER), "the database may live in this process");
        assumeTrue(!db.is(Product.SQL_SERVER), "it stages the whole input before it touches the table");
        sql.execute("create table t (id int, name varchar(20))", "insert into t values (1, 'a'), (2, 'b'), (3, 'c')");
        Cli cli = new Cli(folder)
                .file("in.csv", HEADER + "\n" + String.join("\n", numbered(50_000, "n")))
                .file("route.yaml", """
                - route:
                    id: slow
                    from:
                      uri: files:in.csv
                      steps:
                        - to: rows:throttle?rowsPerSecond=500
                        - to: {uri: "table:t", parameters: {url: "{{url}}", mode: truncate}}
                """);
        try (Cli.Running running = cli.start("run", "route.yaml", "-p", "url=" + db.url)) {
            Awaitility.await()
                    .atMost(Duration.ofMinutes(1))
                    .until(() -> !running.process().isAlive() || isBeingLoaded());
            assertThat(running.process().isAlive()).as(running.err()).isTrue();
        }
        assertThat(contents()).hasSize(3);
        load(text(HEADER, "1,a"), "mode=truncate");
        assertThat(contents()).containsExactly("1|a");
    }

    private boolean isBeingLoaded() throws SQLException {
        try (Session session = Session.open(
                db.database.connect(), new Patience(Duration.ofMillis(300), Duration.ZERO), ZoneOffset.UTC)) {
            session.awaitTurn(
                    new Catalog(session.connection(), db.dialect).require("t").name());
            return false;
        } catch (SQLException e) {
            return SqlErrors.isLockTimeout(e);
        }
    }
}
