package dev.pannier.bench;

import dev.pannier.testing.Cli;
import dev.pannier.testing.PostgresServer;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** What jobs share: data, servers that start on first use, and the ways to run a contender. */
final class Bench implements AutoCloseable {
    static final String NO_METADATA = "-Daws.disableEc2Metadata=true";
    static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    /** The jars of a stock Camel application, so that it neither sees Pannier nor searches the tests' servers. */
    private static final String STOCK_JARS = ".*(/org/apache/(camel|httpcomponents|commons|kafka/kafka-clients)"
            + "|/software/amazon|/org/(springframework|slf4j|snakeyaml|postgresql|mariadb|reactivestreams)"
            + "|/com/fasterxml/jackson/core|/commons-(io|codec|logging)/|/jakarta/xml|lz4|snappy|zstd).*\\.jar";

    private final Path folder;
    private final int rows;
    private final Way way;
    private List<String> prefix = List.of();
    private final Map<Class<?>, AutoCloseable> servers = new HashMap<>();

    Bench(Path folder, int rows, Way way) throws IOException {
        this.way = way;
        this.folder = Files.createDirectories(folder);
        this.rows = rows;
    }

    Way way() {
        return way;
    }

    int rows() {
        return rows;
    }

    Purchases purchases(Purchases.Version version) {
        return purchases(version, rows);
    }

    Purchases purchases(Purchases.Version version, int count) {
        return new Purchases(folder.resolve("data"), count, version, false);
    }

    Purchases gzippedPurchases() {
        return new Purchases(folder.resolve("data"), rows, Purchases.Version.BASE, true);
    }

    /** A place for a job's own input, which is kept between benchmarks. */
    Path data(String name) throws IOException {
        return Files.createDirectories(folder.resolve("data")).resolve(name);
    }

    /** The working folder of every contender. */
    Path work() throws IOException {
        return Files.createDirectories(folder.resolve("work"));
    }

    /** Empties the working folder, and with it Pannier's state and any output. */
    void clearWork() throws IOException {
        FileUtils.cleanDirectory(work().toFile());
    }

    /** The one server of this class, started now if need be and stopped when the benchmark ends. */
    <T extends AutoCloseable> T server(Class<T> type, Callable<T> start) throws Exception {
        if (!servers.containsKey(type)) {
            servers.put(type, start.call());
        }
        return type.cast(servers.get(type));
    }

    /** A PostgreSQL that syncs its commits to disk, as one in production does. */
    PostgresServer postgres() throws Exception {
        return server(
                PostgresServer.class,
                () -> new PostgresServer(settings -> settings.setServerConfig("fsync", "on")
                        .setServerConfig("synchronous_commit", "on")
                        .setServerConfig("autovacuum", "off")
                        .setServerConfig("shared_buffers", "1GB")
                        .setServerConfig("max_wal_size", "8GB")));
    }

    /** Runs a route in a 128 MB heap; each property is {@code key=value}. */
    Timing pannier(String route, String... properties) throws Exception {
        return pannierFile("route.yaml", route, "-Xmx128m", properties);
    }

    Timing pannierFile(String fileName, String content, String heap, String... properties) throws Exception {
        Files.writeString(work().resolve(fileName), content);
        ProcessBuilder process = process(way.command(work(), fileName, heap, List.of(properties)));
        String extra = System.getenv().getOrDefault("JAVA_OPTS", "");
        process.environment().put("JAVA_OPTS", String.join(" ", heap, NO_METADATA, extra));
        process.environment().put("PANNIER_CACHE", folder.resolve("cache").toString());
        Timing timing = Timing.of(process);
        awaitClassArchive();
        return timing;
    }

    /** After a job's first run the launcher remakes its class archive in the background, which must not slow a peer. */
    private void awaitClassArchive() throws InterruptedException {
        while (ProcessHandle.allProcesses()
                .anyMatch(other -> other.info().commandLine().orElse("").contains(Way.SCRIPT.toString()))) {
            Thread.sleep(100);
        }
    }

    /**
     * Runs stock Camel on route files from the {@code bench} resources, after {@code once.yaml}, which calls {@code
     * direct:job} and exits with its outcome. It gets the JVM options that were fastest for it, and any heap it wants.
     */
    Timing stockCamel(List<String> routeFiles, String... properties) throws Exception {
        try {
            return Timing.of(stockCamelProcess(routeFiles, properties));
        } finally {
            Files.delete(work().resolve("application.properties"));
        }
    }

    /** The same process, not started, for routes that do not end. It can load the benchmark's own beans. */
    ProcessBuilder stockCamelProcess(List<String> routeFiles, String... properties) throws Exception {
        List<String> patterns = new ArrayList<>();
        for (String name : routeFiles) {
            try (InputStream route = Bench.class.getResourceAsStream("/bench/" + name)) {
                patterns.add("file:" + Files.write(work().resolve(name), route.readAllBytes()));
            }
        }
        Files.writeString(
                work().resolve("application.properties"),
                "camel.main.streamCachingEnabled=false\ncamel.main.routesIncludePattern=" + String.join(",", patterns)
                        + "\n" + String.join("\n", properties) + "\n");
        String jars = Arrays.stream(Cli.classPath().split(File.pathSeparator))
                .filter(entry -> entry.matches(STOCK_JARS))
                .collect(Collectors.joining(File.pathSeparator));
        String beans = Path.of("target", "test-classes").toAbsolutePath().toString();
        return javaProcess("-cp", String.join(File.pathSeparator, jars, beans, "."), "org.apache.camel.main.Main");
    }

    /** A peer's JVM. */
    ProcessBuilder javaProcess(String... args) throws IOException {
        List<String> command = new ArrayList<>(List.of(JAVA, "-XX:+UseParallelGC", NO_METADATA));
        command.addAll(List.of(args));
        return process(command);
    }

    /** Runs a class of the benchmark's own as a process, for a peer that is a Java library. */
    Timing java(Class<?> main, String... args) throws Exception {
        List<String> command = new ArrayList<>(List.of(JAVA, "-cp", Cli.classPath(), main.getName()));
        command.addAll(List.of(args));
        return Timing.of(process(command));
    }

    Timing program(String... command) throws Exception {
        return Timing.of(process(List.of(command)));
    }

    Timing onOneCore(Callable<Timing> work) throws Exception {
        prefix = List.of("taskset", "-c", "0");
        try {
            return work.call();
        } finally {
            prefix = List.of();
        }
    }

    /** The same loopback address, 20 ms away. */
    String distant(String url) throws Exception {
        return server(DistantLink.class, DistantLink::new).to(url);
    }

    /** Runs a native client, or a pipe of them. */
    Timing shell(String script) throws Exception {
        return new Timing(
                Timing.of(process(List.of("bash", "-eo", "pipefail", "-c", script)))
                        .seconds(),
                0);
    }

    private ProcessBuilder process(List<String> command) throws IOException {
        return new ProcessBuilder(
                        Stream.concat(prefix.stream(), command.stream()).toList())
                .directory(work().toFile());
    }

    @Override
    public void close() throws Exception {
        for (AutoCloseable server : servers.values()) {
            server.close();
        }
    }
}
