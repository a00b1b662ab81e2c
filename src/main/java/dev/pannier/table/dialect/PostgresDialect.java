package dev.pannier.table.dialect;

import dev.pannier.rows.BytesVector;
import dev.pannier.rows.ColumnType;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** PostgreSQL. */
final class PostgresDialect extends PortableDialect {
    /** A type modifier counts the four bytes of a value's length. */
    private static final int LENGTH_WORD = 4;

    private static final int MICROSECONDS = 6;
    private static final String COLUMNS = """
            SELECT a.attname, CASE WHEN t.typtype = 'e' THEN 'enum' ELSE t.typname END, m.typmod,
                NOT (a.attnotnull OR d.typnotnull),
                format_type(t.oid, m.typmod) || coalesce((SELECT ' COLLATE ' || collnamespace::regnamespace || '.'
                    || quote_ident(collname) FROM pg_collation WHERE oid = a.attcollation AND oid <> t.typcollation), ''),
                CASE WHEN a.attgenerated <> '' THEN 'COMPUTED' WHEN a.attidentity = 'a' THEN 'SEQUENCE_ALWAYS'
                    WHEN a.attidentity = 'd' OR pg_get_expr(f.adbin, f.adrelid) LIKE 'nextval(%' THEN 'SEQUENCE'
                    WHEN a.atthasdef OR d.typdefault IS NOT NULL THEN 'DEFAULT' ELSE 'NULL' END,
                ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder)
            FROM pg_attribute a
            JOIN pg_type d ON d.oid = a.atttypid
            JOIN pg_type t ON t.oid = CASE WHEN d.typtype = 'd' THEN d.typbasetype ELSE d.oid END
            CROSS JOIN LATERAL (SELECT CASE WHEN d.typtype = 'd' THEN d.typtypmod ELSE a.atttypmod END typmod) m
            LEFT JOIN pg_attrdef f ON f.adrelid = a.attrelid AND f.adnum = a.attnum
            WHERE a.attrelid = ?::regclass AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum""";
    private static final String UNIQUE_KEYS = """
            SELECT indisprimary, ARRAY(SELECT attname::text FROM unnest(indkey) WITH ORDINALITY k(num, place)
                JOIN pg_attribute ON attrelid = indrelid AND attnum = num WHERE place <= indnkeyatts ORDER BY place)
            FROM pg_index
            WHERE indrelid = ?::regclass AND indisunique AND indisvalid AND indpred IS NULL AND indexprs IS NULL""";

    private static final Limit NO_NUL = (values, row) -> {
        BytesVector text = (BytesVector) values;
        byte[] bytes = text.array();
        for (int at = text.start(row), end = text.end(row); at < end; at++) {
            if (bytes[at] == 0) {
                return "holds a NUL character, which PostgreSQL cannot store in text";
            }
        }
        return null;
    };

    private static final Limit NO_ESCAPED_NUL = (values, row) ->
            ((BytesVector) values).getString(row).replace("\\\\", "").contains("\\u0000")
                    ? "holds a NUL character, which PostgreSQL cannot store in jsonb"
                    : null;

    @Override
    public Product product() {
        return Product.POSTGRESQL;
    }

    @Override
    public Connection connect(String url, Properties settings, Access access, Duration timeout, Connector connector)
            throws SQLException {
        settings.setProperty("ApplicationName", "pannier");
        settings.setProperty("tcpKeepAlive", "true");
        settings.setProperty("connectTimeout", Long.toString(timeout.toSeconds()));
        settings.setProperty("sslResponseTimeout", Long.toString(timeout.toMillis()));
        // The only time-out that covers the whole login; it is lifted once the server has answered.
        settings.setProperty("socketTimeout", Long.toString(timeout.toSeconds()));
        Connection connection = connector.connect(url, settings);
        if (connection != null && !url.contains("socketTimeout=")) {
            connection.setNetworkTimeout(Runnable::run, 0);
        }
        return connection;
    }

    @Override
    public Session session(Connection connection, Patience patience) {
        return new PostgresSession(connection, this, patience);
    }

    @Override
    public List<String> searchPath(Connection connection) throws SQLException {
        return Queries.list(connection, "SELECT unnest(current_schemas(false))", row -> row.getString(1));
    }

    @Override
    public Table describe(Connection connection, TableName name) throws SQLException {
        List<Map.Entry<Boolean, List<String>>> keys = Queries.list(
                connection, UNIQUE_KEYS, row -> Map.entry(row.getBoolean(1), strings(row, 2)), quote(name));
        return new Table(
                name,
                Queries.list(connection, COLUMNS, this::column, quote(name)),
                keys.stream()
                        .filter(Map.Entry::getKey)
                        .flatMap(key -> key.getValue().stream())
                        .toList(),
                keys.stream().map(Map.Entry::getValue).toList());
    }

    private static List<String> strings(ResultSet row, int column) throws SQLException {
        return List.of((String[]) row.getArray(column).getArray());
    }

    private TableColumn column(ResultSet row) throws SQLException {
        String typeName = row.getString(2);
        int modifier = row.getInt(3);
        int size = Math.max(0, modifier - LENGTH_WORD);
        Limit fraction = Limits.fractionDigits(modifier < 0 ? MICROSECONDS : modifier);
        List<Limit> limits = switch (typeName) {
            case "int2" -> List.of(Limits.signedBits(Short.SIZE));
            case "int4" -> List.of(Limits.signedBits(Integer.SIZE));
            case "float4" -> List.of(Limits.SINGLE_PRECISION);
            case "numeric" -> size > 0 ? Limits.oddScale(size >> 16, ((size & 0x7FF) ^ 0x400) - 0x400) : List.of();
            case "date" -> List.of(Limits.years(-4712, 5_874_897));
            case "time" -> List.of(fraction);
            case "timestamp", "timestamptz" -> List.of(fraction, Limits.years(-4712, 294_276));
            case "varchar", "bpchar" -> size > 0 ? List.of(NO_NUL, Limits.characters(size)) : List.of(NO_NUL);
            case "uuid" -> List.of(Limits.UUID_TEXT);
            case "enum" -> List.of(Limits.oneOf(new LinkedHashSet<>(strings(row, 7))));
            case "jsonb" -> List.of(NO_ESCAPED_NUL);
            case "bool", "int8", "oid", "float8", "bytea", "json" -> List.of();
            default -> List.of(NO_NUL);
        };
        return new TableColumn(
                row.getString(1),
                type(Types.OTHER, typeName, size >> 16, size & 0xFFFF),
                typeName,
                row.getBoolean(4),
                row.getString(5),
                TableColumn.Fill.valueOf(row.getString(6)),
                limits);
    }

    @Override
    ColumnType type(int jdbcType, String typeName, int precision, int scale) {
        return switch (typeName) {
            case "bool" -> ColumnType.BOOLEAN;
            case "int2", "int4", "int8", "oid", "smallserial", "serial", "bigserial" -> ColumnType.LONG;
            case "float4", "float8" -> ColumnType.DOUBLE;
            case "numeric" -> decimal(precision, scale);
            case "bytea" -> ColumnType.BYTES;
            case "date" -> ColumnType.DATE;
            case "time" -> ColumnType.TIME;
            case "timestamp" -> ColumnType.TIMESTAMP;
            case "timestamptz" -> ColumnType.INSTANT;
            case "json", "jsonb" -> ColumnType.JSON;
            default -> ColumnType.STRING;
        };
    }

    @Override
    public String sqlType(Connection connection, ColumnType type, boolean key) {
        return switch (type.kind()) {
            case BOOLEAN -> "bool";
            case LONG -> "int8";
            case DOUBLE -> "float8";
            case DECIMAL -> "numeric" + size(type, "");
            case STRING -> "text";
            case BYTES -> "bytea";
            case DATE -> "date";
            case TIME -> "time";
            case TIMESTAMP -> "timestamp";
            case INSTANT -> "timestamptz";
            case JSON -> "jsonb";
        };
    }
}
