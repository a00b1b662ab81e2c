package dev.pannier.camel.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pannier.testing.Cli;
import dev.pannier.testing.KafkaBroker;
import dev.pannier.testing.PostgresServer;
import dev.pannier.testing.Sql;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Three processes run the same routes. One is killed and one is paused, each in the middle of a run. */
@DisabledOnOs(OS.WINDOWS)
@Tag("slow")
class SeveralNodesTest {
    private static final Duration WAIT = Duration.ofMinutes(3);
    private static final String ROUTES = """
            - route:
                id: poll
                from:
                  uri: table:orders?read=new&cursor=id&every=500ms
                  steps:
                    - to: rows:throttle?rowsPerSecond=100
                    - to: "topic:{{topic}}?key=id"
            - route:
                id: fan-out
                from:
                  uri: "topic:{{topic}}?flushEvery=1s"
                  steps:
                    - to: rows:throttle?rowsPerSecond=100
                    - to: "files:{{out}}/{part}.jsonl"
                    - to: table:copy?mode=append
                    - to: "topic:{{topic}}-copy"
            """;

    @TempDir
    Path dir;

    private final KafkaBroker broker = KafkaBroker.shared();
    private final String topic = broker.newTopic(6);
    private final Sql sql = new Sql(PostgresServer.shared().newDatabase())
            .execute("create table orders (id bigserial primary key)", "create table copy (id bigint)");
    private final List<Cli.Running> nodes = new ArrayList<>();

    @AfterEach
    void killNodes() {
        nodes.forEach(Cli.Running::close);
    }

    @Test
    void nothingIsLostAndNothingComesTwice() throws Exception {
        IntStream.range(0, 3).forEach(number -> nodes.add(startNode(number)));
        await().atMost(WAIT)
                .until(() -> nodes.stream().allMatch(node -> node.err().contains("fan-out: RECOVERED")));
        addOrders();
        awaitEverythingOnce();

        Cli.Running killed = pauseDuring("fan-out", nodes);
        killed.process().destroyForcibly();
        Cli.Running paused = pauseDuring(
                "poll", nodes.stream().filter(node -> node != killed).toList());
        addOrders();
        awaitEverythingOnce();

        int pausedAt = paused.err().length();
        paused.signal("CONT");
        await().atMost(WAIT).until(() -> paused.err().substring(pausedAt).matches("(?s).*poll: (?![A-Z]+\n).*"));
        addOrders();
        awaitEverythingOnce();
    }

    private Cli.Running startNode(int number) {
        return new Cli(dir.resolve("node" + number))
                .file("routes.yaml", ROUTES)
                .file(
                        "application.properties",
                        String.join(
                                "\n",
                                "pannier.state.url=" + sql.url(),
                                "pannier.state.takeOverAfter=3s",
                                "camel.component.table.url=" + sql.url(),
                                "camel.component.kafka.brokers=" + broker.address(),
                                "camel.component.kafka.sessionTimeoutMs=5000",
                                "topic=" + topic,
                                "out=" + dir.resolve("out")))
                .start("run", "routes.yaml", "--verbose");
    }

    private void addOrders() {
        sql.execute("insert into orders select nextval('orders_id_seq') from generate_series(1, 20)");
    }

    /** Stops a node that has begun to read rows for this route and has not committed them. */
    private Cli.Running pauseDuring(String route, List<Cli.Running> candidates) throws Exception {
        Instant deadline = Instant.now().plus(WAIT);
        for (int look = 0; Instant.now().isBefore(deadline); look++) {
            if (look % 20 == 0) {
                addOrders();
            }
            for (Cli.Running node : candidates) {
                if (isReading(node, route)) {
                    node.signal("STOP");
                    if (isReading(node, route)) {
                        return node;
                    }
                    node.signal("CONT");
                }
            }
            Thread.sleep(25);
        }
        throw new AssertionError(
                "no node ran " + route + ": " + candidates.get(0).err());
    }

    /** Only that route, since a node that is paused while it loads a table keeps the others from that table. */
    private static boolean isReading(Cli.Running node, String route) {
        String log = node.err();
        return lastNews(log, route).equals("RECOVERED")
                && (route.equals("fan-out") || !lastNews(log, "fan-out").matches("[A-Z]+"));
    }

    private static String lastNews(String log, String route) {
        return Pattern.compile(" " + route + ": (.*)")
                .matcher(log)
                .results()
                .reduce("", (last, next) -> next.group(1), (one, other) -> other);
    }

    private void awaitEverythingOnce() {
        List<String> ids = sql.rows("select id from orders");
        List<String> objects = ids.stream().map(id -> "{\"id\":" + id + "}").toList();
        await().atMost(WAIT)
                .pollInterval(Duration.ofMillis(300))
                .until(() -> sql.number("select count(distinct id) from copy") == ids.size());
        await().atMost(WAIT)
                .until(() -> Set.copyOf(broker.values(topic + "-copy")).size() == ids.size());

        assertThat(sql.rows("select id from copy")).containsExactlyInAnyOrderElementsOf(ids);
        assertThat(broker.values(topic)).containsExactlyInAnyOrderElementsOf(objects);
        assertThat(broker.values(topic + "-copy")).containsExactlyInAnyOrderElementsOf(objects);
        assertThat(fileLines()).containsExactlyInAnyOrderElementsOf(objects);
    }

    private List<String> fileLines() {
        List<String> lines = new ArrayList<>();
        try (var files = Files.newDirectoryStream(dir.resolve("out"), "p*.jsonl")) {
            for (Path file : files) {
                lines.addAll(Files.readAllLines(file));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return lines;
    }
}
