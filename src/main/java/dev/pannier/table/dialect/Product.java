package dev.pannier.table.dialect;

import java.sql.Connection;
import java.sql.SQLException;

/** The databases that have a dialect of their own, and all the others. */
public enum Product {
    POSTGRESQL,
    SQLITE,
    /** MariaDB too. */
    MYSQL,
    SQL_SERVER,
    OTHER;

    public static Product ofUrl(String url) {
        return switch (url.split(":", 3)[1]) {
            case "postgresql" -> POSTGRESQL;
            case "sqlite" -> SQLITE;
            case "mariadb", "mysql" -> MYSQL;
            case "sqlserver" -> SQL_SERVER;
            default -> OTHER;
        };
    }

    public static Product of(Connection connection) throws SQLException {
        return switch (connection.getMetaData().getDatabaseProductName()) {
            case "PostgreSQL" -> POSTGRESQL;
            case "SQLite" -> SQLITE;
            case "MariaDB", "MySQL" -> MYSQL;
            case "Microsoft SQL Server" -> SQL_SERVER;
            default -> OTHER;
        };
    }

    /** Enough of a dialect to connect with; {@link Dialect#of} gives the one that fits the server. */
    public Dialect dialect() {
        return switch (this) {
            case POSTGRESQL -> new PostgresDialect();
            case SQLITE -> new SqliteDialect();
            case MYSQL -> new MySqlDialect();
            case SQL_SERVER -> new SqlServerDialect();
            case OTHER -> new PortableDialect();
        };
    }
}
