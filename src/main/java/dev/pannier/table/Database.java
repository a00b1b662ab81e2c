package dev.pannier.table;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.PannierException;
import dev.pannier.run.Failures;
import dev.pannier.run.Secrets;
import dev.pannier.run.TransientException;
import dev.pannier.run.UnavailableException;
import dev.pannier.table.dialect.Dialect;
import dev.pannier.table.dialect.Product;
import dev.pannier.table.dialect.SqlErrors;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Opens connections to one database, within a bounded time. It holds none itself, and is thread-safe. */
public final class Database {
    /** Where the jars of other JDBC drivers go, unless another folder is named. */
    public static final String DRIVERS_FOLDER = "drivers";

    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(20);

    private final String name;
    private final Opener opener;
    private final Duration connectTimeout;

    @FunctionalInterface
    private interface Opener {
        Connection open(Dialect.Access access, Duration timeout) throws SQLException;
    }

    private Database(String name, Opener opener, Duration connectTimeout) {
        this.name = name;
        this.opener = opener;
        this.connectTimeout = connectTimeout;
    }

    public static Database at(String url, @Nullable String user, @Nullable String password) {
        return at(url, user, password, Path.of(DRIVERS_FOLDER));
    }

    public static Database at(String url, @Nullable String user, @Nullable String password, Path driversFolder) {
        Secrets.registerWithin(url);
        if (password != null) {
            Secrets.register(password);
        }
        String stripped = url.strip();
        if (!stripped.matches("(?s)jdbc:[^:]+:.*")) {
            throw new ConfigurationException("url must be a JDBC URL, such as jdbc:postgresql://host:5432/database"
                    + " or jdbc:sqlite:warehouse.db");
        }
        Opener opener = (access, timeout) -> {
            Properties settings = new Properties();
            if (user != null) {
                settings.setProperty("user", user);
            }
            if (password != null) {
                settings.setProperty("password", password);
            }
            return Product.ofUrl(stripped)
                    .dialect()
                    .connect(
                            stripped,
                            settings,
                            access,
                            timeout,
                            (actualUrl, actualSettings) ->
                                    Drivers.find(actualUrl, driversFolder).connect(actualUrl, actualSettings));
        };
        return new Database(withoutSettings(stripped), opener, CONNECT_TIMEOUT);
    }

    /** The name stands for the data source in messages and positions, so it must be the same in every process. */
    public static Database of(DataSource source, String name) {
        return new Database(name, (_, _) -> source.getConnection(), CONNECT_TIMEOUT);
    }

    public Database withConnectTimeout(Duration timeout) {
        return new Database(name, opener, timeout);
    }

    /** Where the database is, without credentials or tuning settings: fit for messages and identities. */
    public String describe() {
        return name;
    }

    /** A connection in auto-commit mode that creates nothing: a SQLite file that is missing reads as empty. */
    public Connection connect() {
        return connect(Dialect.Access.READ);
    }

    /** As {@link #connect}, but a missing SQLite file is created with its folder, and the file is put in WAL mode. */
    public Connection connectToWrite() {
        return connect(Dialect.Access.WRITE);
    }

    /** The failure in the user's terms: a {@link TransientException} if trying again may work. */
    public PannierException failure(String doing, SQLException cause) {
        String message = doing + " in " + name + ": " + SqlErrors.describe(cause);
        return SqlErrors.isTransient(cause)
                ? new TransientException(message, cause)
                : new PannierException(message, cause);
    }

    /** Drivers and pools differ in what their own time-outs cover, so the wait is bounded from outside as well. */
    private Connection connect(Dialect.Access access) {
        CompletableFuture<Connection> opened = new CompletableFuture<>();
        Thread.ofPlatform().daemon().name("pannier-connect").start(() -> open(access, opened));
        try {
            return opened.orTimeout(connectTimeout.toMillis(), TimeUnit.MILLISECONDS)
                    .get();
        } catch (InterruptedException e) {
            opened.cancel(false);
            Thread.currentThread().interrupt();
            throw new PannierException("the run was stopped", e);
        } catch (ExecutionException e) {
            throw notConnected(e);
        }
    }

    private void open(Dialect.Access access, CompletableFuture<Connection> opened) {
        try {
            Connection connection = opener.open(access, connectTimeout.plusSeconds(1));
            if (connection == null) {
                throw new ConfigurationException("the driver does not understand the URL " + name);
            }
            if (!opened.complete(connection)) {
                connection.close();
            }
        } catch (SQLException | RuntimeException | LinkageError e) {
            opened.completeExceptionally(e);
        }
    }

    private PannierException notConnected(ExecutionException failure) {
        String prefix = "cannot connect to " + name + ": ";
        return switch (failure.getCause()) {
            case PannierException own -> own;
            case TimeoutException _ ->
                new UnavailableException(
                        prefix + "no answer within " + connectTimeout.toSeconds()
                                + " s. Check the host and port, or raise connectTimeout",
                        failure);
            case SQLException sql
            when SqlErrors.isTransient(sql) -> new TransientException(prefix + SqlErrors.describe(sql), sql);
            case SQLException sql -> new UnavailableException(prefix + SqlErrors.describe(sql), sql);
            case null, default -> new UnavailableException(prefix + Failures.describe(failure), failure);
        };
    }

    /** Keeps only the settings that say which database or schema is meant. */
    private static String withoutSettings(String url) {
        String[] parts = Secrets.hideInUrl(url)
                .replaceFirst("(://|:thin:)[^@?;]*@", "$1")
                .split("[?&;]");
        StringBuilder kept = new StringBuilder(parts[0]);
        for (int i = 1; i < parts.length; i++) {
            if (parts[i].matches("(?i)(database|databaseName|serverName|instanceName|schema|currentSchema)=.*")) {
                kept.append(';').append(parts[i]);
            }
        }
        return kept.toString();
    }
}
