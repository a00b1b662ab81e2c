package dev.pannier.monitor;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.run.Engine;
import dev.pannier.run.Failures;
import dev.pannier.state.JdbcStateStore;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;

/** A read-only HTTP server for health checks, Prometheus and people. */
public final class Monitor implements AutoCloseable {
    private static final String TEXT = "text/plain; charset=utf-8";

    /** The page runs no script and fetches nothing, and the browser is told to allow neither. */
    private static final String CONTENT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool(
            Thread.ofPlatform().daemon().name("pannier-monitor").factory());
    private final Metrics metrics;
    private final StatusPage page;
    private final BooleanSupplier ready;

    private record Answer(int status, String type, String body) {}

    /** Starts serving, and watching the engine's runs. */
    public Monitor(
            InetSocketAddress address,
            Engine engine,
            JdbcStateStore state,
            List<WatchedRoute> routes,
            ZoneId zone,
            BooleanSupplier ready) {
        this.ready = ready;
        metrics = new Metrics(routes, state.history());
        page = new StatusPage(routes, state, zone, metrics::isRunning);
        engine.addListener(metrics);
        try {
            server = HttpServer.create(address, 0);
        } catch (IOException e) {
            throw new ConfigurationException(
                    "the monitor cannot listen on " + address.getHostString() + ":" + address.getPort() + ": "
                            + Failures.describe(e) + "; choose another pannier.monitor.port",
                    e);
        }
        server.createContext("/", this::handle);
        server.setExecutor(threads);
        server.start();
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Answer answer =
                    answer(exchange.getRequestMethod(), exchange.getRequestURI().getPath());
            exchange.getResponseHeaders().set("Content-Type", answer.type());
            exchange.getResponseHeaders().set("Content-Security-Policy", CONTENT_POLICY);
            exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
            exchange.getResponseHeaders().set("Cache-Control", "no-store");
            byte[] body = answer.body().getBytes(StandardCharsets.UTF_8);
            boolean headersOnly = exchange.getRequestMethod().equals("HEAD");
            exchange.sendResponseHeaders(answer.status(), headersOnly ? -1 : body.length);
            if (!headersOnly) {
                exchange.getResponseBody().write(body);
            }
        }
    }

    private Answer answer(String method, String path) {
        if (!method.equals("GET") && !method.equals("HEAD")) {
            return new Answer(HttpURLConnection.HTTP_BAD_METHOD, TEXT, "the monitor is read-only\n");
        }
        try {
            return switch (path) {
                case "/" -> new Answer(HttpURLConnection.HTTP_OK, "text/html; charset=utf-8", page.render());
                case "/metrics" -> new Answer(HttpURLConnection.HTTP_OK, TEXT + "; version=0.0.4", metrics.scrape());
                case "/health/live" -> new Answer(HttpURLConnection.HTTP_OK, TEXT, "live\n");
                case "/health/ready" ->
                    ready.getAsBoolean()
                            ? new Answer(HttpURLConnection.HTTP_OK, TEXT, "ready\n")
                            : new Answer(HttpURLConnection.HTTP_UNAVAILABLE, TEXT, "not ready\n");
                default ->
                    new Answer(
                            HttpURLConnection.HTTP_NOT_FOUND, TEXT, "try /, /metrics, /health/live or /health/ready\n");
            };
        } catch (RuntimeException e) {
            return new Answer(HttpURLConnection.HTTP_UNAVAILABLE, TEXT, Failures.describe(e) + "\n");
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdown();
    }
}
