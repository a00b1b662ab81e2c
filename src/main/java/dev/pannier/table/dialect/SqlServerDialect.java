package dev.pannier.table.dialect;

import dev.pannier.rows.ColumnType;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Properties;

/** SQL Server, written from Microsoft's documentation. */
final class SqlServerDialect extends PortableDialect {
    @Override
    public Product product() {
        return Product.SQL_SERVER;
    }

    @Override
    public Connection connect(String url, Properties settings, Access access, Duration timeout, Connector connector)
            throws SQLException {
        if (!url.contains("loginTimeout=")) {
            settings.setProperty("loginTimeout", Long.toString(timeout.toSeconds()));
        }
        return connector.connect(url, settings);
    }

    @Override
    public String quote(String name) {
        return '[' + name.replace("]", "]]") + ']';
    }

    @Override
    ColumnType type(int jdbcType, String typeName, int precision, int scale) {
        return typeName.equals("datetimeoffset")
                ? ColumnType.INSTANT
                : super.type(jdbcType, typeName, precision, scale);
    }
}
