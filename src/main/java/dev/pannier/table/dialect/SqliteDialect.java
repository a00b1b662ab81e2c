package dev.pannier.table.dialect;

import dev.pannier.rows.ColumnType;
import dev.pannier.rows.PannierException;
import dev.pannier.run.Failures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Properties;

/** SQLite. Dates and times are ISO text, and a column's declared type says how to read it. */
final class SqliteDialect extends PortableDialect {
    private static final String PREFIX = "jdbc:sqlite:";

    @Override
    public Product product() {
        return Product.SQLITE;
    }

    @Override
    public Connection connect(String url, Properties settings, Access access, Duration timeout, Connector connector)
            throws SQLException {
        String file = url.substring(PREFIX.length()).replaceFirst("^file:", "").replaceFirst("\\?.*", "");
        boolean onDisk = !file.isEmpty() && !file.startsWith(":") && !url.contains("mode=memory");
        if (onDisk && !Files.exists(Path.of(file))) {
            if (access == Access.READ) {
                return connector.connect(PREFIX + ":memory:", settings);
            }
            createFolder(Path.of(file));
        }
        boolean setsJournal = onDisk && access == Access.WRITE && !url.contains("journal_mode=");
        if (setsJournal) {
            settings.setProperty("journal_mode", "WAL");
        }
        if (!url.contains("busy_timeout=")) {
            settings.setProperty("busy_timeout", Long.toString(timeout.toMillis()));
        }
        return connector.connect(url, settings);
    }

    private static void createFolder(Path file) {
        Path folder = file.toAbsolutePath().getParent();
        try {
            if (folder != null && !Files.isDirectory(folder)) {
                Files.createDirectories(folder);
            }
        } catch (IOException e) {
            throw new PannierException("cannot create the folder for " + file + ": " + Failures.describe(e), e);
        }
    }

    @Override
    public List<String> searchPath(Connection connection) {
        return List.of("main");
    }

    /** Follows SQLite's rules of affinity, after the names that say more than an affinity does. */
    @Override
    ColumnType type(int jdbcType, String typeName, int precision, int scale) {
        return switch (typeName) {
            case "boolean", "bool" -> ColumnType.BOOLEAN;
            case "date" -> ColumnType.DATE;
            case "time" -> ColumnType.TIME;
            case "datetime", "timestamp" -> ColumnType.TIMESTAMP;
            case "timestamptz", "timestamp with time zone" -> ColumnType.INSTANT;
            case "json", "jsonb", "json_text" -> ColumnType.JSON;
            case "decimal", "numeric", "decimal_text" -> decimal(precision, scale);
            case "", "any" -> ColumnType.UNTYPED;
            default -> {
                if (typeName.contains("int")) {
                    yield ColumnType.LONG;
                } else if (typeName.matches(".*(blob|binary|bytea).*")) {
                    yield ColumnType.BYTES;
                }
                yield typeName.matches(".*(real|floa|doub).*") ? ColumnType.DOUBLE : ColumnType.STRING;
            }
        };
    }
}
