package dev.pannier.table.dialect;

import dev.pannier.rows.ColumnType;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Properties;

/** PostgreSQL. */
final class PostgresDialect extends PortableDialect {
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
    public List<String> searchPath(Connection connection) throws SQLException {
        return Queries.list(connection, "SELECT unnest(current_schemas(false))", row -> row.getString(1));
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
}
