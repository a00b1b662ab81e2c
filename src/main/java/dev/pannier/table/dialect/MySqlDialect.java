package dev.pannier.table.dialect;

import dev.pannier.rows.ColumnType;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Properties;

/** MariaDB and MySQL, both through MariaDB's driver. */
final class MySqlDialect extends PortableDialect {
    private static final ColumnType UNSIGNED_64_BITS = ColumnType.decimal(20, 0);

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
        return connector.connect(url.replaceFirst("^jdbc:mysql:", "jdbc:mariadb:"), settings);
    }

    @Override
    public String quote(String name) {
        return '`' + name.replace("`", "``") + '`';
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
