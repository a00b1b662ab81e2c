package dev.pannier.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.pannier.run.Attempt;
import dev.pannier.run.Outcome;
import dev.pannier.run.Repeat;
import dev.pannier.run.RouteBusyException;
import dev.pannier.run.StateStore;
import dev.pannier.run.StreamKey;
import dev.pannier.table.Database;
import dev.pannier.table.source.ReadMode;
import dev.pannier.table.source.Selection;
import dev.pannier.table.source.TableFeed;
import dev.pannier.testing.Loads;
import dev.pannier.testing.Sql;
import dev.pannier.testing.TestSink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.sqlite.SQLiteDataSource;

class LocalStateTest {
    @TempDir
    Path folder;

    /** The sample was written by the first release, after it had polled this shop. It must never be edited. */
    @Test
    void formatOneIsStillUnderstood() throws IOException {
        String dump = Files.readString(Path.of("src/test/resources/state/format-1.sql"));
        new Sql("jdbc:sqlite:" + folder.resolve("state.db") + "?synchronous=off").execute(dump.split(";\n"));
        Sql shop = new Sql("jdbc:sqlite:" + folder.resolve("shop.db") + "?synchronous=off")
                .execute(
                        "create table orders (id integer primary key, at timestamp, total decimal(9,2), note text)",
                        "insert into orders values (1, '2024-03-01 09:00:00', 1.5, '注文'),"
                                + " (2, '2024-03-01 09:00:01', 2, null), (3, null, 3, '')");

        try (JdbcStateStore store = JdbcStateStore.local(folder)) {
            assertThat(store.history().latest(Optional.of("new"), 9))
                    .extracting(History.Entry::outcome, History.Entry::written)
                    .containsExactly(tuple(Outcome.DONE, 3L));
            Attempt interrupted =
                    store.unfinished(new StreamKey("files", "in", "out")).get(0);
            assertThat(interrupted.intent()).contains("rename");
            assertThat(interrupted.leftovers()).containsExactly("hidden file");
            assertThat(interrupted.ledger().get(List.of("a.csv"))).containsEntry("a.csv", "loaded");
        }
        shop.execute(
                "insert into orders values (4, '2024-03-01 09:00:01', 4, 'late')", "delete from orders where id = 1");
        assertThat(poll(shop, "new", new ReadMode.New(List.of("at"), List.of(), Optional.empty(), Optional.empty())))
                .containsExactly(4L);
        assertThat(poll(shop, "changed", new ReadMode.Changed(List.of(), true))).containsExactly(1L, 4L);
    }

    private List<Object> poll(Sql shop, String route, ReadMode mode) {
        SQLiteDataSource source = new SQLiteDataSource();
        source.setUrl(shop.url());
        Selection all = new Selection(
                Optional.empty(), List.of(), Optional.empty(), Selection.ZeroDates.REJECT, ZoneOffset.UTC);
        TestSink sink = new TestSink("sink", Repeat.DUPLICATES);
        try (Loads loads = new Loads(folder)) {
            loads.route(route).fire(new TableFeed(Database.of(source, "shop"), "orders", List.of(), all, mode), sink);
        }
        return sink.rows().stream().map(row -> row.get(0)).toList();
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void everyFileIsPrivateAndARouteIsLockedOnce() throws IOException {
        Path state = folder.resolve("a b%20#/.pannier");
        try (JdbcStateStore store = JdbcStateStore.local(state);
                StateStore.Lock lock = store.lock("orders")) {
            store.read(StateStoreContract.STREAM);

            assertThatThrownBy(() -> JdbcStateStore.local(state).lock("orders")).isInstanceOf(RouteBusyException.class);
            try (Stream<Path> files = Files.walk(state)) {
                assertThat(files)
                        .contains(state.resolve("state.db-wal"))
                        .allSatisfy(
                                file -> assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                                        .endsWith("------"));
            }
        }
    }

    @Test
    void historyIsPrunedByNumberAndByAge() {
        Sql database = new Sql("jdbc:sqlite:" + folder.resolve("state.db"));
        try (JdbcStateStore store = JdbcStateStore.local(folder)) {
            store.history().ended(StateStoreContract.report("long gone", -500 * 86_400, Outcome.DONE));
            store.history().ended(StateStoreContract.report("quiet", -86_400, Outcome.DONE));
            store.history().ended(StateStoreContract.report("busy", 0, Outcome.DONE));
            database.execute("""
                    with recursive n(i) as (select 1 union all select i + 1 from n where i < 1200)
                    insert into pannier_history select route_key, 'earlier' || i, started - i, millis, outcome, 0, 0, 0,
                      route, source, sinks, null from pannier_history, n where route = 'busy'""");

            store.history().ended(StateStoreContract.report("busy", 1, Outcome.DONE));

            assertThat(database.rows("select route, count(*) from pannier_history group by route"))
                    .containsExactly("busy|" + History.RUNS_KEPT, "quiet|1");
        }
    }
}
