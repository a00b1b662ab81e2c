package dev.pannier.table.dialect;

import dev.pannier.rows.ColumnType;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Standard SQL and plain JDBC: for any database without a dialect of its own, and the base of those that have one. */
class PortableDialect implements Dialect {
    private static final int WIDEST_DECIMAL = 1000;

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
        return '"' + name.replace("\"", "\"\"") + '"';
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
        List<TableColumn> columns = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet none = statement.executeQuery("SELECT * FROM " + quote(name) + " WHERE 1 = 0")) {
            ResultSetMetaData result = none.getMetaData();
            for (int i = 1; i <= result.getColumnCount(); i++) {
                columns.add(new TableColumn(
                        result.getColumnName(i),
                        columnType(result, i),
                        result.getColumnTypeName(i).toLowerCase(Locale.ROOT),
                        result.isNullable(i) != ResultSetMetaData.columnNoNulls));
            }
        }
        DatabaseMetaData database = connection.getMetaData();
        Map<Integer, String> key = new TreeMap<>();
        try (ResultSet rows = database.getPrimaryKeys(name.catalog(), name.schema(), name.name())) {
            while (rows.next()) {
                key.put(rows.getInt("KEY_SEQ"), rows.getString("COLUMN_NAME"));
            }
        }
        return new Table(name, columns, List.copyOf(key.values()));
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
