package dev.pannier.testing;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;

/** A real PostgreSQL on loopback. */
public final class PostgresServer implements AutoCloseable {
    private static PostgresServer shared;

    private final EmbeddedPostgres server;
    private final AtomicInteger databases = new AtomicInteger();

    /** Starts a server of the caller's own, as for a benchmark or a restart drill. */
    public PostgresServer(UnaryOperator<EmbeddedPostgres.Builder> settings) {
        try {
            server = settings.apply(EmbeddedPostgres.builder()
                            .setServerConfig("listen_addresses", "127.0.0.1")
                            .setLocaleConfig("encoding", "UTF8")
                            .setLocaleConfig("locale", "C")
                            .setPGStartupWait(Duration.ofMinutes(1)))
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The one server of this JVM, which stops with it. */
    public static synchronized PostgresServer shared() {
        if (shared == null) {
            shared = new PostgresServer(UnaryOperator.identity());
        }
        return shared;
    }

    public int port() {
        return server.getPort();
    }

    /** The JDBC URL, user included, of a new empty database. */
    public String newDatabase() {
        String name = "test" + databases.incrementAndGet();
        try (Connection connection = server.getPostgresDatabase().getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("create database " + name);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        return "jdbc:postgresql://127.0.0.1:" + port() + "/" + name + "?user=postgres";
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
