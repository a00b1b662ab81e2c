package dev.pannier.table.dialect;

import dev.pannier.rows.ColumnType;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Properties;

/** MariaDB and MySQL, both through MariaDB's driver. */
final class MySqlDialect extends PortableDialect {
    static final ColumnType UNSIGNED_64_BITS = ColumnType.decimal(20, 0);

    @Override
    public Product product() {
        return Product.MYSQL;
    }

    @Override
    public Connection connect(String url, Properties settings, Access access, Duration timeout, Connector connector)
            throws SQLException {
        settings.setProperty("connectTimeout", Long.toString(timeout.toMillis()));
        // TINYINT(1) may hold any number from -128 to 127, and YEAR is not a date.
        settings.setProperty("tinyInt1isBit", "false");
        settings.setProperty("yearIsDateType", "false");
        String ownUrl = url.replaceFirst("^jdbc:mysql:", "jdbc:mariadb:");
        // As MySQL's own driver does, prefer TLS: the server's usual way to check a password needs it.
        boolean prefersTls = !ownUrl.equals(url) && !url.matches("(?is).*[?&](sslMode|useSsl)=.*");
        if (prefersTls) {
            settings.setProperty("sslMode", "trust");
        }
        try {
            return connector.connect(ownUrl, settings);
        } catch (SQLException e) {
            if (!String.valueOf(e.getMessage()).contains("ssl not enabled")) {
                throw e;
            } else if (!prefersTls) {
                throw new SQLException("the server offers no TLS; set sslMode=disable in the URL to do without");
            }
        }
        settings.setProperty("sslMode", "disable");
        return connector.connect(ownUrl, settings);
    }

    @Override
    public String quote(String name) {
        return '`' + name.replace("`", "``") + '`';
    }

    @Override
    public Session session(Connection connection, Patience patience) throws SQLException {
        return new MySqlSession(connection, this, patience);
    }

    @Override
    List<TableColumn> columns(Connection connection, TableName name) throws SQLException {
        return MySqlColumns.read(connection, name);
    }

    /** Keys compare exactly, so that "a", "A" and "a " are three keys as in the other databases. */
    @Override
    public String sqlType(Connection connection, ColumnType type, boolean key) throws SQLException {
        return switch (type.kind()) {
            case BOOLEAN -> "BOOLEAN";
            case LONG -> "BIGINT";
            case DOUBLE -> "DOUBLE";
            case DECIMAL -> "DECIMAL" + size(type, "(65,30)");
            case STRING ->
                key
                        ? "VARCHAR(255) COLLATE " + (isMariaDb(connection) ? "utf8mb4_nopad_bin" : "utf8mb4_0900_bin")
                        : "LONGTEXT CHARACTER SET utf8mb4";
            case BYTES -> key ? "VARBINARY(255)" : "LONGBLOB";
            case DATE -> "DATE";
            case TIME -> "TIME(6)";
            case TIMESTAMP -> "DATETIME(6)";
            case INSTANT -> key ? "TIMESTAMP(6) DEFAULT CURRENT_TIMESTAMP(6)" : "TIMESTAMP(6) NULL";
            case JSON -> "JSON";
        };
    }

    @Override
    public String tableOptions() {
        return " ENGINE=InnoDB";
    }

    static boolean isMariaDb(Connection connection) throws SQLException {
        return connection.getMetaData().getDatabaseProductVersion().contains("MariaDB");
    }

    /** A TIMESTAMP is an instant, which the server shows in the session's zone. */
    @Override
    ColumnType type(int jdbcType, String typeName, int precision, int scale) {
        return switch (typeName.replace(" zerofill", "")) {
            case "bigint unsigned" -> UNSIGNED_64_BITS;
            case "year", "boolean" -> ColumnType.LONG;
            case "bit" -> precision == 1 ? ColumnType.BOOLEAN : ColumnType.BYTES;
            case "timestamp" -> ColumnType.INSTANT;
            default -> super.type(jdbcType, typeName, precision, scale);
        };
    }
}
