package dev.pannier.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.run.Advance;
import dev.pannier.run.Attempt;
import dev.pannier.run.Count;
import dev.pannier.run.Ledger;
import dev.pannier.run.LoadReport;
import dev.pannier.run.Mark;
import dev.pannier.run.Outcome;
import dev.pannier.run.OvertakenException;
import dev.pannier.run.RouteBusyException;
import dev.pannier.run.Run;
import dev.pannier.run.RunReport;
import dev.pannier.run.StateStore;
import dev.pannier.run.StreamKey;
import dev.pannier.testing.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the state store does on every database. */
abstract class StateStoreContract {
    static final StreamKey STREAM = new StreamKey("注文", "table orders", "files out/😀");

    String url;
    JdbcStateStore store;
    private final List<JdbcStateStore> opened = new CopyOnWriteArrayList<>();

    abstract String newDatabase();

    JdbcStateStore open(String takeOverAfter) {
        Map<String, String> properties = Map.of("pannier.state.url", url, "pannier.state.takeOverAfter", takeOverAfter);
        return JdbcStateStore.of(null, name -> Optional.ofNullable(properties.get(name)));
    }

    JdbcStateStore node() {
        JdbcStateStore node = open("10s");
        opened.add(node);
        return node;
    }

    @BeforeEach
    void openStore() {
        url = newDatabase();
        store = node();
    }

    @AfterEach
    void closeStores() {
        opened.forEach(JdbcStateStore::close);
    }

    @Test
    void keepsOneMemoForEachSourceOfARoute() {
        store.memo("route", "a").write("first");
        store.memo("route", "a").write("注文\n");
        store.memo("route", "b").write("other");
        store.memo("route", "b").erase();

        assertThat(node().memo("route", "a").read()).contains("注文\n");
        assertThat(store.memo("route", "b").read()).isEmpty();
        assertThat(store.positions().list()).isEmpty();
    }

    static Attempt begin(StateStore state, String id) {
        state.read(STREAM);
        return state.begin(STREAM, id, Set.of("-"));
    }

    Advance advance(String attemptId, String position) {
        Map<String, Mark> marks = store.read(STREAM).marks();
        long sequence = marks.isEmpty() ? 1 : marks.get("-").sequence() + 1;
        return new Advance(STREAM, marks, Map.of("-", new Mark(sequence, attemptId, position)));
    }

    Map<String, String> ledger() {
        Map<String, String> entries = new HashMap<>();
        begin(store, "look").ledger().forEach(entries::put);
        return entries;
    }

    @Test
    void aLedgerChangesOnlyWithTheCommitAndComparesKeysExactly() {
        Map<String, String> entries =
                new HashMap<>(Map.of("a", "1", "A", "2", "a ", "3", "長".repeat(3000), "😀".repeat(40_000)));
        IntStream.range(0, 1200).forEach(i -> entries.put("key" + i, "value" + i));
        Attempt first = begin(store, "first");
        entries.forEach(first.ledger()::put);
        first.prepare();
        assertThat(ledger()).isEmpty();

        first.commit(advance("first", "7"), Optional.empty());
        assertThat(ledger()).isEqualTo(entries);

        Attempt second = begin(store, "second");
        Ledger ledger = second.ledger();
        assertThat(ledger.get(entries.keySet())).isEqualTo(entries);
        ledger.remove("a");
        ledger.put("A", "changed");
        second.commit(advance("second", "8"), Optional.empty());
        assertThat(ledger.get(List.of("a", "A", "a "))).isEqualTo(Map.of("A", "changed", "a ", "3"));
        assertThat(store.unfinished(STREAM)).isEmpty();
    }

    @Test
    void ofSeveralNodesOnANewDatabaseExactlyOneCommits() {
        List<JdbcStateStore> nodes = List.of(node(), node(), node(), node());
        List<Attempt> attempts = new CopyOnWriteArrayList<>();
        inParallel(i -> attempts.add(begin(nodes.get(i), "node" + i)));

        long winners = inParallel(i -> {
            Attempt attempt = attempts.get(i);
            try {
                attempt.commit(
                        new Advance(STREAM, Map.of(), Map.of("-", new Mark(1, attempt.id(), ""))), Optional.empty());
                return true;
            } catch (OvertakenException e) {
                return false;
            }
        });

        assertThat(winners).isEqualTo(1);
    }

    private static long inParallel(IntPredicate work) {
        List<CompletableFuture<Boolean>> results = IntStream.range(0, 4)
                .mapToObj(i -> CompletableFuture.supplyAsync(() -> work.test(i), task -> new Thread(task).start()))
                .toList();
        return results.stream().filter(CompletableFuture::join).count();
    }

    @Test
    void anAbandonedAttemptCannotCommitAndACommittedOneCannotBeAbandoned() {
        Attempt stalled = begin(store, "stalled");
        stalled.noteLeftover("part-1");
        Attempt found = node().unfinished(STREAM).get(0);
        assertThat(found.leftovers()).containsExactly("part-1");
        assertThat(found.abandon()).isTrue();
        assertThatThrownBy(() -> stalled.commit(advance("stalled", "1"), Optional.of("rename")))
                .isInstanceOf(OvertakenException.class);
        found.forget();

        Attempt next = begin(store, "next");
        Advance advance = advance("next", "2");
        next.commit(advance, Optional.of("rename"));
        next.commit(advance, Optional.of("rename"));
        Attempt committed = node().unfinished(STREAM).get(0);
        assertThat(committed.abandon()).isFalse();
        assertThat(committed.intent()).contains("rename");
    }

    @Test
    void aResetOutlastsTheSettlingOfAnEarlierCommitAndEndsWithTheNext() {
        Attempt killed = begin(store, "killed");
        killed.ledger().put("sent", "yes");
        killed.prepare();
        store.positions().reset(store.positions().list());

        store.unfinished(STREAM).get(0).settle(Map.of("-", new Mark(1, "killed", "9")));
        assertThat(store.read(STREAM).rewind()).contains(Map.of());
        assertThat(ledger()).isEmpty();

        store.positions().rewind(store.positions().list(), Map.of("-", "a=b\n5 %"));
        assertThat(store.read(STREAM).rewind()).contains(Map.of("-", "a=b\n5 %"));
        begin(store, "next").commit(advance("next", "10"), Optional.empty());
        assertThat(store.read(STREAM))
                .isEqualTo(new StateStore.Stored(Map.of("-", new Mark(2, "next", "10")), false, Optional.empty()));
    }

    @Test
    void aRouteIsRunByOneNodeAtATime() {
        try (JdbcStateStore holder = open("200ms");
                JdbcStateStore rival = open("5s")) {
            StateStore.Lock lock = holder.lock("orders");
            assertThatThrownBy(() -> rival.lock("orders")).isInstanceOf(RouteBusyException.class);
            rival.lock("Orders").close();
            lock.close();
            rival.lock("orders").close();
        }
    }

    @Test
    void theLockOfANodeThatFallsSilentIsTakenOver() {
        JdbcStateStore dead = open("10s");
        dead.lock("orders");
        dead.close();

        try (JdbcStateStore rival = open("100ms")) {
            rival.lock("orders").close();
        }

        assertThat(new Sql(url).number("select count(*) from pannier_locks")).isZero();
    }

    @Test
    void historyKeepsOneIdlePollAndNoControlCharacters() {
        History history = store.history();
        List<Outcome> outcomes = List.of(Outcome.DONE, Outcome.IDLE, Outcome.FAILED, Outcome.IDLE, Outcome.IDLE);
        for (int i = 0; i < outcomes.size(); i++) {
            history.ended(report("orders", i, outcomes.get(i)));
        }
        history.ended(report("other", 9, Outcome.DONE));

        List<String> seen = new ArrayList<>();
        history.latest(Optional.of("orders"), 10)
                .forEach(run -> seen.add(run.runId() + " " + run.outcome() + " " + run.written() + " " + run.error()));
        assertThat(seen)
                .containsExactly(
                        "run4 IDLE 3 Optional.empty", "run2 FAILED 0 Optional[ab cd]", "run0 DONE 3 Optional.empty");
        assertThat(history.latest(Optional.empty(), 1).get(0).route()).isEqualTo("other");
    }

    static RunReport report(String route, int number, Outcome outcome) {
        Instant start = Instant.now().plusSeconds(number);
        return new RunReport(
                new Run("run" + number, route, start, Map.of(), false),
                "table orders",
                start,
                Duration.ofMillis(5),
                outcome,
                List.of(new LoadReport("out", outcome, Map.of(Count.WRITTEN, 3L), List.of(), List.of())),
                outcome.succeeded() ? Optional.empty() : Optional.of("ab\0cd"),
                Optional.empty());
    }

    @Test
    void aNewerFormatIsRefused() {
        store.read(STREAM);
        new Sql(url).execute("update pannier_format set version = 2");

        assertThatThrownBy(() -> node().read(STREAM)).hasMessageContaining("has format 2");
    }
}
