package dev.pannier.crash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pannier.run.RunListener.Stage;
import dev.pannier.testing.Cli;
import dev.pannier.testing.PostgresServer;
import dev.pannier.testing.TcpProxy;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/**
 * Runs routes that read a changing {@link Shop} in a real process, and kills it again and again: with every route held at
 * a stage of its commit, or at a random moment after connections were cut or a commit's reply was lost. In the end each
 * sink must equal the source. Routes read from {@code {{shop}}}.
 */
public final class CrashDrill implements AutoCloseable {
    public static final List<Stage> TRANSACTION =
            List.of(Stage.RECOVERED, Stage.STAGED, Stage.PREPARED, Stage.COMMITTED, Stage.SETTLED);
    public static final List<Stage> PUBLICATION =
            List.of(Stage.RECOVERED, Stage.STAGED, Stage.COMMITTED, Stage.PUBLISHED, Stage.SETTLED);

    /** A long drill stops killing after this time, and checks what it has. */
    private static final Duration TIME_LIMIT = Duration.ofMinutes(Long.getLong("crash.minutes", 10));

    private final Path folder;
    private final Random random;
    private final Shop shop;
    private final TcpProxy source = new TcpProxy(PostgresServer.shared().port());
    private final Map<TcpProxy, String> commitReplies = new LinkedHashMap<>();
    private final Map<String, List<Stage>> routes = new LinkedHashMap<>();
    private final Map<String, String> properties = new HashMap<>();
    private final Map<String, Runnable> upsets = new LinkedHashMap<>();
    private final List<Check> checks = new ArrayList<>();
    private final StringBuilder yaml = new StringBuilder();
    private final Map<String, Integer> tally = new TreeMap<>();

    private record Check(String sink, String query, Callable<List<String>> rows) {}

    public CrashDrill(Path folder, long seed) {
        this.folder = folder;
        random = new Random(seed);
        shop = new Shop(seed);
        property("shop", source.inFrontOf(shop.sql().url()));
    }

    public CrashDrill property(String name, String value) {
        properties.put(name, value);
        return this;
    }

    /** A proxy for a sink's server, whose reply to a commit holds this text. */
    public TcpProxy proxy(int serverPort, String commitReply) {
        TcpProxy proxy = new TcpProxy(serverPort);
        commitReplies.put(proxy, commitReply);
        return proxy;
    }

    /** Adds a scheduled route, given as the YAML of its {@code from:}, that passes these stages whenever it has rows. */
    public CrashDrill route(String id, List<Stage> stages, String from) {
        routes.put(id, stages);
        return feeder(id, from);
    }

    /** Adds a route that others read from. It is killed with them, but never held at a stage, which would starve them. */
    public CrashDrill feeder(String id, String from) {
        yaml.append("- route:\n    id: ").append(id).append("\n    from:\n").append(from.indent(6));
        return this;
    }

    /** Adds something that happens whenever connections are cut, such as a server's restart. */
    public CrashDrill upset(String name, Runnable action) {
        upsets.put(name, action);
        return this;
    }

    /** In the end the sink must have the rows of this query on the shop, each as its values joined by {@code |}. */
    public CrashDrill expect(String sink, String query, Callable<List<String>> rows) {
        checks.add(new Check(sink, query, rows));
        return this;
    }

    /** Carries out the drill, and returns what happened in it. */
    public Map<String, Integer> run(int kills) throws Exception {
        Instant end = Instant.now().plus(TIME_LIMIT);
        for (int kill = 0; kill < kills && Instant.now().isBefore(end); kill++) {
            int turn = kill % 8;
            if (turn % 3 == 1) {
                killAtRandom(turn / 3);
            } else {
                killAtStage(turn - (turn + 1) / 3);
            }
            count("kills");
        }
        shop.stop();
        Cli.Result last = cli().run("run", "routes.yaml", "--once");
        assertThat(last.exitCode()).as(last.err()).isZero();
        for (Check check : checks) {
            List<String> expected = shop.sql().rows(check.query());
            assertThat(surplus(check.rows().call(), expected))
                    .as("how often more (or less) than the source %s has a row", check.sink())
                    .isEmpty();
            tally.put(check.sink() + ": rows, equal to the source", expected.size());
        }
        return tally;
    }

    private static Map<String, Integer> surplus(List<String> actual, List<String> expected) {
        Map<String, Integer> surplus = new TreeMap<>();
        actual.forEach(row -> surplus.merge(row, 1, Integer::sum));
        expected.forEach(row -> surplus.merge(row, -1, Integer::sum));
        surplus.values().removeIf(count -> count == 0);
        return surplus;
    }

    /** Each route passes its own list of stages from another place, so that every mix of them comes about. */
    private void killAtStage(int turn) {
        Cli cli = cli();
        int offset = 0;
        for (Map.Entry<String, List<Stage>> route : routes.entrySet()) {
            Stage stage =
                    route.getValue().get((turn + offset++) % route.getValue().size());
            cli.jvmOption("-D" + StageStopper.STOP_AT + route.getKey() + "=" + stage);
            count(route.getKey() + ": kills at " + stage);
        }
        try (Cli.Running process = cli.start("run", "routes.yaml")) {
            awaitAll(process, "stopped");
        }
    }

    private void killAtRandom(int fault) throws InterruptedException {
        try (Cli.Running process = cli().start("run", "routes.yaml")) {
            awaitAll(process, fault == 0 ? "started" : "ended");
            if (fault == 1) {
                loseCommitReplies(process);
            } else if (fault == 2) {
                cutConnections();
            }
            Thread.sleep(random.nextInt(fault == 0 ? 1500 : 1000));
            process.process().destroyForcibly().onExit().join();
            String log = process.err();
            for (String route : routes.keySet()) {
                boolean running = log.lastIndexOf(StageStopper.news(route, "started"))
                        > log.lastIndexOf(StageStopper.news(route, "ended"));
                count(route + ": kills at a random moment " + (running ? "of a run" : "between runs"));
            }
        }
    }

    private void loseCommitReplies(Cli.Running process) {
        Map<TcpProxy, Integer> before =
                commitReplies.keySet().stream().collect(Collectors.toMap(proxy -> proxy, TcpProxy::repliesLost));
        commitReplies.forEach(TcpProxy::loseReply);
        before.forEach((proxy, lost) -> {
            awaitThat(process, () -> proxy.repliesLost() > lost);
            count("replies to a commit lost");
        });
    }

    private void cutConnections() throws InterruptedException {
        List<TcpProxy> proxies = new ArrayList<>(commitReplies.keySet());
        proxies.add(source);
        for (int i = 0; i < 2 * proxies.size(); i++) {
            Thread.sleep(random.nextInt(100));
            if (proxies.get(i % proxies.size()).cut()) {
                count("cuts of open connections");
            }
        }
        upsets.forEach((name, action) -> {
            action.run();
            count(name);
        });
    }

    private void awaitAll(Cli.Running process, String event) {
        awaitThat(process, () -> {
            String log = process.err();
            return routes.keySet().stream().allMatch(route -> log.contains(StageStopper.news(route, event)));
        });
    }

    private static void awaitThat(Cli.Running process, BooleanSupplier condition) {
        try {
            await().atMost(TIME_LIMIT)
                    .pollInterval(Duration.ofMillis(50))
                    .failFast(() -> !process.process().isAlive())
                    .until(condition::getAsBoolean);
        } catch (RuntimeException e) {
            throw new AssertionError(process.err(), e);
        }
    }

    private Cli cli() {
        Cli cli = new Cli(folder).jvmOption("-D" + StageStopper.ENABLED + "=true");
        // A killed JVM would leave its native libraries in the system's temporary folder.
        cli.file("tmp/.keep", "").jvmOption("-Djava.io.tmpdir=" + folder.resolve("tmp"));
        String settings = properties.entrySet().stream()
                .map(property -> property.getKey() + "=" + property.getValue() + "\n")
                .collect(Collectors.joining());
        return cli.file("routes.yaml", yaml.toString()).file("application.properties", settings);
    }

    private void count(String event) {
        tally.merge(event, 1, Integer::sum);
    }

    @Override
    public void close() throws Exception {
        shop.stop();
        source.close();
        for (TcpProxy proxy : commitReplies.keySet()) {
            proxy.close();
        }
    }
}
