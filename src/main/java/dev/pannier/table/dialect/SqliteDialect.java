package dev.pannier.table.dialect;

import dev.pannier.rows.BytesVector;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.DecimalVector;
import dev.pannier.rows.DoubleVector;
import dev.pannier.rows.PannierException;
import dev.pannier.run.Failures;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteOpenMode;

/** SQLite. Dates and times are ISO text, and a column's declared type says how to read it. */
final class SqliteDialect extends PortableDialect {
    private static final String PREFIX = "jdbc:sqlite:";
    private static final Pattern DECLARED = Pattern.compile(
            "([^(]*?)\\s*(?:\\(\\s*(\\d{1,9})\\s*(?:,\\s*(\\d{1,9})\\s*)?\\).*|\\(.*)?", Pattern.DOTALL);
    private static final Pattern NUMBER = Pattern.compile("\\s*[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?\\s*");

    /** The driver holds a lock around every call, so SQLite need not take its own for each cell. */
    private static final int OPEN_MODE =
            SQLiteOpenMode.READWRITE.flag | SQLiteOpenMode.CREATE.flag | SQLiteOpenMode.NOMUTEX.flag;

    /** The digits that survive being stored as a double. */
    private static final int EXACT_DIGITS = 15;

    private static final Limit A_NUMBER = (values, row) ->
            Double.isNaN(((DoubleVector) values).getDouble(row)) ? "would be stored by SQLite as NULL" : null;

    private static final Limit EXACT_AS_NUMBER = (values, row) -> {
        BigDecimal value = ((DecimalVector) values).getDecimal(row);
        boolean isLong = value.scale() == 0 && value.unscaledValue().bitLength() < Long.SIZE;
        return isLong || significantDigits(value) <= EXACT_DIGITS
                ? null
                : "has more than the " + EXACT_DIGITS + " digits that SQLite keeps in a DECIMAL or NUMERIC column;"
                        + " declare the column DECIMAL_TEXT to keep them all";
    };

    private static final Limit STAYS_TEXT = (values, row) -> {
        String text = ((BytesVector) values).getString(row);
        return NUMBER.matcher(text).matches() && !text.matches("0|-?[1-9]\\d{0,17}")
                ? "would be turned into a number by SQLite; declare the column TEXT"
                : null;
    };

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
        // The driver would ask for the last row id after every insert.
        settings.setProperty("jdbc.get_generated_keys", "false");
        if (!url.contains("busy_timeout=")) {
            settings.setProperty("busy_timeout", Long.toString(timeout.toMillis()));
        }
        if (!url.contains("open_mode=")) {
            settings.setProperty("open_mode", Integer.toString(OPEN_MODE));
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

    @Override
    public Session session(Connection connection, Patience patience) {
        return new SqliteSession(connection, this, patience);
    }

    @Override
    public Table describe(Connection connection, TableName name) throws SQLException {
        List<String> primaryKey = Queries.list(
                connection,
                "SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk",
                row -> row.getString(1),
                name.name());
        List<Map.Entry<String, String>> indexed =
                Queries.list(connection, """
                SELECT i.name, coalesce(c.name, '') FROM pragma_index_list(?) i, pragma_index_info(i.name) c
                WHERE i."unique" AND NOT i.partial ORDER BY i.seq, c.seqno""", row -> Map.entry(row.getString(1), row.getString(2)), name.name());
        List<TableColumn> columns = Queries.list(connection, """
                SELECT c.name, c.type, NOT c."notnull", c.dflt_value, c.hidden,
                    c.pk > 0 AND NOT EXISTS (SELECT 1 FROM pragma_index_list(?1) WHERE origin = 'pk'),
                    (SELECT k.coll FROM pragma_index_list(?1) i, pragma_index_xinfo(i.name) k
                        WHERE i."unique" AND k.key AND k.cid = c.cid AND k.coll <> 'BINARY')
                FROM pragma_table_xinfo(?1) c WHERE c.hidden <> 1""", this::column, name.name());
        return new Table(name, columns, primaryKey, Queries.grouped(indexed, Map.Entry::getKey, Map.Entry::getValue));
    }

    private TableColumn column(ResultSet row) throws SQLException {
        String declared = row.getString(2);
        Matcher parts = DECLARED.matcher(declared.toLowerCase(Locale.ROOT));
        String typeName = parts.matches() ? parts.group(1) : declared;
        ColumnType type = type(Types.OTHER, typeName, number(parts.group(2)), number(parts.group(3)));
        boolean keepsText = type.untyped() || typeName.matches(".*(char|clob|text).*");
        List<Limit> limits = switch (type.kind()) {
            case DOUBLE -> List.of(A_NUMBER);
            case DECIMAL ->
                keepsText || (type.precision() > 0 && type.precision() <= EXACT_DIGITS)
                        ? List.of()
                        : List.of(EXACT_AS_NUMBER);
            case STRING, JSON -> keepsText ? List.of() : List.of(STAYS_TEXT);
            case DATE, TIMESTAMP, INSTANT -> List.of(Limits.years(0, 9999));
            default -> List.of();
        };
        String defaultSql = row.getString(4);
        TableColumn.Fill fill = defaultSql == null ? TableColumn.Fill.NULL : TableColumn.Fill.DEFAULT;
        if (row.getInt(5) > 0) {
            fill = TableColumn.Fill.COMPUTED;
        } else if (row.getBoolean(6)) {
            fill = TableColumn.Fill.SEQUENCE_FOR_NULL;
        }
        String collation = row.getString(7);
        return new TableColumn(
                row.getString(1),
                type,
                typeName,
                row.getBoolean(3),
                (type.untyped() ? "" : quote(declared)) + (collation == null ? "" : " COLLATE " + quote(collation)),
                fill,
                "(" + Objects.requireNonNullElse(defaultSql, "NULL") + ")",
                limits);
    }

    private static int number(@Nullable String digits) {
        return digits == null ? 0 : Integer.parseInt(digits);
    }

    /** Zeros before the point count, since a double that is whole is stored as an integer with all its error. */
    private static int significantDigits(BigDecimal value) {
        BigDecimal stripped = value.stripTrailingZeros();
        return stripped.precision() - Math.min(0, stripped.scale());
    }

    /** A type whose name holds TEXT keeps its values as written. */
    @Override
    public String sqlType(Connection connection, ColumnType type, boolean key) {
        return switch (type.kind()) {
            case BOOLEAN -> "BOOLEAN";
            case LONG -> "INTEGER";
            case DOUBLE -> "REAL";
            case DECIMAL ->
                (type.precision() > 0 && type.precision() <= EXACT_DIGITS ? "DECIMAL" : "DECIMAL_TEXT")
                        + size(type, "");
            case STRING -> "TEXT";
            case BYTES -> "BLOB";
            case DATE -> "DATE";
            case TIME -> "TIME";
            case TIMESTAMP -> "TIMESTAMP";
            case INSTANT -> "TIMESTAMPTZ";
            case JSON -> "JSON_TEXT";
        };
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
