package dev.pannier.table.dialect;

import dev.pannier.rows.ColumnType;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Standard SQL and plain JDBC: for any database without a dialect of its own, and the base of those that have one. */
class PortableDialect implements Dialect {
    private static final int WIDEST_DECIMAL = 1000;
    private static final int KEY_LENGTH = 255;

    private final String quote;
    private final boolean foldsToUpperCase;

    PortableDialect() {
        quote = "\"";
        foldsToUpperCase = false;
    }

    PortableDialect(DatabaseMetaData database) throws SQLException {
        String offered = Objects.requireNonNullElse(database.getIdentifierQuoteString(), "")
                .strip();
        quote = offered.isEmpty() ? "\"" : offered;
        foldsToUpperCase = database.storesUpperCaseIdentifiers();
    }

    @Override
    public Product product() {
        return Product.OTHER;
    }

    @Override
    public Connection connect(String url, Properties settings, Access access, Duration timeout, Connector connector)
            throws SQLException {
        return connector.connect(url, settings);
    }

    @Override
    public String quote(String name) {
        return quote + name.replace(quote, quote + quote) + quote;
    }

    @Override
    public String nameForNew(String name) {
        return foldsToUpperCase && name.matches("[a-z][a-z0-9_]*") ? name.toUpperCase(Locale.ROOT) : name;
    }

    @Override
    public Session session(Connection connection, Patience patience) throws SQLException {
        return new Session(connection, this, patience);
    }

    @Override
    public List<String> searchPath(Connection connection) throws SQLException {
        return Stream.ofNullable(
                        connection.getMetaData().supportsSchemasInDataManipulation()
                                ? connection.getSchema()
                                : connection.getCatalog())
                .toList();
    }

    @Override
    public Table describe(Connection connection, TableName name) throws SQLException {
        return withKeys(connection, name, columns(connection, name));
    }

    List<TableColumn> columns(Connection connection, TableName name) throws SQLException {
        String schema = name.schema();
        ResultSet columns = connection
                .getMetaData()
                .getColumns(
                        name.catalog(),
                        schema == null ? null : Catalog.pattern(connection, schema),
                        Catalog.pattern(connection, name.name()),
                        "%");
        return Queries.list(columns, this::column);
    }

    /** Reads a row of {@link DatabaseMetaData#getColumns}, in order as some drivers demand. */
    private TableColumn column(ResultSet row) throws SQLException {
        String name = row.getString("COLUMN_NAME");
        int jdbcType = row.getInt("DATA_TYPE");
        String declared = row.getString("TYPE_NAME");
        int size = row.getInt("COLUMN_SIZE");
        int digits = row.getInt("DECIMAL_DIGITS");
        boolean nullable = row.getInt("NULLABLE") != DatabaseMetaData.columnNoNulls;
        TableColumn.Fill fill = row.getString("COLUMN_DEF") == null ? TableColumn.Fill.NULL : TableColumn.Fill.DEFAULT;
        int known = row.getMetaData().getColumnCount();
        if (known >= 23 && "YES".equals(row.getString(23))) {
            fill = TableColumn.Fill.SEQUENCE;
        } else if (known >= 24 && "YES".equals(row.getString(24))) {
            fill = TableColumn.Fill.COMPUTED;
        }
        String typeName = declared.toLowerCase(Locale.ROOT).replaceAll("(?s)\\(.*\\)", "");
        ColumnType type = type(jdbcType, typeName, size, digits);
        String sqlType = declared.contains("(") || typeName.equals("uuid")
                ? declared
                : switch (jdbcType) {
                    case Types.CHAR, Types.VARCHAR, Types.NCHAR, Types.NVARCHAR, Types.BINARY, Types.VARBINARY ->
                        size > 0 ? declared + "(" + size + ")" : declared;
                    case Types.DECIMAL, Types.NUMERIC -> declared + size(type, "");
                    case Types.TIME, Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE ->
                        declared.replaceFirst("^(TIMESTAMP|TIME)\\b", "$1(" + digits + ")");
                    default -> declared;
                };
        return new TableColumn(name, type, typeName, nullable, sqlType, fill, limits(jdbcType, typeName, size, digits));
    }

    private static List<Limit> limits(int jdbcType, String typeName, int size, int digits) {
        if (typeName.equals("uuid")) {
            return List.of(Limits.UUID_TEXT);
        }
        return switch (jdbcType) {
            case Types.SMALLINT -> List.of(Limits.signedBits(Short.SIZE));
            case Types.INTEGER -> List.of(Limits.signedBits(Integer.SIZE));
            case Types.REAL -> List.of(Limits.SINGLE_PRECISION);
            case Types.CHAR, Types.VARCHAR, Types.NCHAR, Types.NVARCHAR ->
                size > 0 ? List.of(Limits.characters(size)) : List.of();
            case Types.BINARY, Types.VARBINARY -> size > 0 ? List.of(Limits.bytes(size)) : List.of();
            case Types.TIME, Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE -> List.of(Limits.fractionDigits(digits));
            default -> List.of();
        };
    }

    private static Table withKeys(Connection connection, TableName name, List<TableColumn> columns)
            throws SQLException {
        DatabaseMetaData database = connection.getMetaData();
        Map<Integer, String> key = new TreeMap<>();
        try (ResultSet rows = database.getPrimaryKeys(name.catalog(), name.schema(), name.name())) {
            while (rows.next()) {
                String column = rows.getString("COLUMN_NAME");
                key.put(rows.getInt("KEY_SEQ"), column);
            }
        }
        Map<String, List<String>> unique = new LinkedHashMap<>();
        try (ResultSet rows = database.getIndexInfo(name.catalog(), name.schema(), name.name(), true, true)) {
            while (rows.next()) {
                String index = rows.getString("INDEX_NAME");
                String column = String.valueOf(rows.getString("COLUMN_NAME"));
                if (index != null && rows.getString("FILTER_CONDITION") == null) {
                    unique.computeIfAbsent(index, _ -> new ArrayList<>()).add(column);
                }
            }
        }
        return new Table(name, columns, List.copyOf(key.values()), List.copyOf(unique.values()));
    }

    /** Asks the driver what the database calls the type. */
    @Override
    public String sqlType(Connection connection, ColumnType type, boolean key) throws SQLException {
        int wanted = type.kind() == ColumnType.Kind.DECIMAL ? Types.NUMERIC : jdbcType(type);
        try (ResultSet offered = connection.getMetaData().getTypeInfo()) {
            while (offered.next()) {
                String name = offered.getString("TYPE_NAME");
                if (offered.getInt("DATA_TYPE") == wanted) {
                    return sized(name, type, key ? KEY_LENGTH : offered.getLong("PRECISION"));
                }
            }
        }
        return switch (type.kind()) {
            case BOOLEAN -> "SMALLINT";
            case LONG -> "DECIMAL(19,0)";
            case DOUBLE -> "DOUBLE PRECISION";
            case INSTANT -> sized("TIMESTAMP WITH TIME ZONE", type, 0);
            default -> sized(java.sql.JDBCType.valueOf(jdbcType(type)).getName(), type, KEY_LENGTH);
        };
    }

    private static String sized(String name, ColumnType type, long length) {
        return switch (type.kind()) {
            case STRING, JSON, BYTES -> name + "(" + length + ")";
            case DECIMAL -> name + size(type, "(38,10)");
            case TIME, TIMESTAMP, INSTANT -> name.replaceFirst("^(TIMESTAMP|TIME)\\b(?!\\()", "$1(6)");
            default -> name;
        };
    }

    /** A decimal's precision and scale in brackets, or {@code otherwise} if it has none. */
    static String size(ColumnType decimal, String otherwise) {
        return decimal.precision() > 0 ? "(" + decimal.precision() + "," + decimal.scale() + ")" : otherwise;
    }

    static int jdbcType(ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN -> Types.BOOLEAN;
            case LONG -> Types.BIGINT;
            case DOUBLE -> Types.DOUBLE;
            case DECIMAL -> Types.DECIMAL;
            case STRING, JSON -> Types.VARCHAR;
            case BYTES -> Types.VARBINARY;
            case DATE -> Types.DATE;
            case TIME -> Types.TIME;
            case TIMESTAMP -> Types.TIMESTAMP;
            case INSTANT -> Types.TIMESTAMP_WITH_TIMEZONE;
        };
    }

    @Override
    public final ColumnType columnType(ResultSetMetaData result, int column) throws SQLException {
        return type(
                result.getColumnType(column),
                result.getColumnTypeName(column).toLowerCase(Locale.ROOT),
                result.getPrecision(column),
                result.getScale(column));
    }

    ColumnType type(int jdbcType, String typeName, int precision, int scale) {
        return switch (jdbcType) {
            case Types.BOOLEAN, Types.BIT -> ColumnType.BOOLEAN;
            case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> ColumnType.LONG;
            case Types.REAL, Types.FLOAT, Types.DOUBLE -> ColumnType.DOUBLE;
            case Types.DECIMAL, Types.NUMERIC ->
                typeName.equals("decfloat") ? ColumnType.ANY_DECIMAL : decimal(precision, scale);
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
                typeName.equals("uuid") ? ColumnType.STRING : ColumnType.BYTES;
            case Types.DATE -> ColumnType.DATE;
            case Types.TIME -> ColumnType.TIME;
            case Types.TIMESTAMP -> ColumnType.TIMESTAMP;
            case Types.TIMESTAMP_WITH_TIMEZONE -> ColumnType.INSTANT;
            default -> typeName.equals("json") ? ColumnType.JSON : ColumnType.STRING;
        };
    }

    static ColumnType decimal(int precision, int scale) {
        return precision > 0 && precision <= WIDEST_DECIMAL && scale >= 0 && scale <= precision
                ? ColumnType.decimal(precision, scale)
                : ColumnType.ANY_DECIMAL;
    }
}
