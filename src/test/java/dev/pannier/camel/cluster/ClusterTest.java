package dev.pannier.camel.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pannier.state.JdbcStateStore;
import dev.pannier.testing.MariaDbServer;
import dev.pannier.testing.PostgresServer;
import dev.pannier.testing.Sql;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.quartz.SimpleScheduleBuilder;

class ClusterTest {
    private static final Duration WAIT = Duration.ofSeconds(60);

    private final Sql database = new Sql(PostgresServer.shared().newDatabase());
    private final List<AutoCloseable> open = new CopyOnWriteArrayList<>();

    @AfterEach
    void stopNodes() {
        open.parallelStream().forEach(ClusterTest::close);
    }

    private static void close(AutoCloseable closeable) {
        try {
            closeable.close();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    private AutoCloseable node(String url, String routeId, int seconds, Runnable run) {
        JdbcStateStore state = JdbcStateStore.of(
                Path.of("unused"),
                name -> Optional.ofNullable(Map.of("pannier.state.url", url).get(name)));
        Cluster cluster = new Cluster(state::connect, state.product());
        try {
            AutoCloseable following = cluster.follow(
                    new Cluster.Plan(
                            routeId, SimpleScheduleBuilder.repeatSecondlyForever(seconds), "every " + seconds, true),
                    run);
            AutoCloseable node = () -> {
                following.close();
                cluster.close();
            };
            open.add(node);
            return node;
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    @Test
    void nodesThatStartTogetherCreateTheTablesAndFireOnce() {
        firesOnce(database.url());
    }

    @Test
    void soTheyDoOnMariaDb() {
        firesOnce(MariaDbServer.shared().newDatabase());
    }

    private void firesOnce(String url) {
        AtomicInteger firings = new AtomicInteger();
        IntStream.range(0, 3)
                .mapToObj(i -> CompletableFuture.runAsync(
                        () -> node(url, "hourly", 3600, firings::incrementAndGet), work -> new Thread(work).start()))
                .toList()
                .forEach(CompletableFuture::join);

        await().atMost(WAIT).until(() -> firings.get() > 0);
        stopNodes();

        assertThat(firings).hasValue(1);
        assertThat(new Sql(url).number("select times_triggered from PANNIER_QRTZ_SIMPLE_TRIGGERS"))
                .isEqualTo(1);
    }

    @Test
    void aChangedScheduleReplacesTheStoredOne() {
        AtomicInteger firings = new AtomicInteger();
        AutoCloseable first = node(database.url(), "edited", 3600, firings::incrementAndGet);
        await().atMost(WAIT).until(() -> firings.get() == 1);
        close(first);

        node(database.url(), "edited", 7200, firings::incrementAndGet);

        await().atMost(WAIT).until(() -> firings.get() == 2);
        assertThat(database.rows("select repeat_interval from pannier_qrtz_simple_triggers"))
                .containsExactly("7200000");
    }

    @Test
    void takesOnlyWhatCreatesFromTheScriptForSqlServer() {
        List<String> statements = QuartzTables.statements("tables_sqlServer.sql");

        assertThat(statements)
                .filteredOn(sql -> sql.startsWith("CREATE TABLE [PANNIER_QRTZ_"))
                .hasSize(11);
        assertThat(statements).noneMatch(sql -> sql.contains("DROP ") || sql.contains("\nGO"));
    }
}
