package dev.pannier.table.dialect;

import dev.pannier.rows.ColumnType;
import java.sql.Connection;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;

/** What one kind of database does its own way. */
public interface Dialect {
    /** What a connection is opened for. */
    enum Access {
        READ,
        WRITE
    }

    /** Hands a URL to its driver. */
    @FunctionalInterface
    interface Connector {
        Connection connect(String url, Properties settings) throws SQLException;
    }

    static Dialect of(Connection connection) throws SQLException {
        Product product = Product.of(connection);
        return product == Product.OTHER ? new PortableDialect(connection.getMetaData()) : product.dialect();
    }

    Product product();

    /** Connects with the settings that this database's driver needs. Those in the URL win. */
    Connection connect(String url, Properties settings, Access access, Duration timeout, Connector connector)
            throws SQLException;

    /** A name as SQL, whatever it holds. */
    String quote(String name);

    default String quote(TableName table) {
        return table.parts().stream().map(this::quote).collect(Collectors.joining("."));
    }

    /** The schemas that a name without one is looked for in, the one for new tables first. Empty if there are none. */
    List<String> searchPath(Connection connection) throws SQLException;

    /** The columns and keys of a table or view that exists under exactly this name. */
    Table describe(Connection connection, TableName name) throws SQLException;

    /** The type that holds every value of a result's column, which counts from 1. Unknown types are strings. */
    ColumnType columnType(ResultSetMetaData result, int column) throws SQLException;

    /** The type for a new column of such values; {@code key} if it is to be part of a primary key. */
    String sqlType(Connection connection, ColumnType type, boolean key) throws SQLException;

    /** The name that a new table or column gets, so that SQL finds it without quotes where that is possible. */
    default String nameForNew(String name) {
        return name;
    }

    /** What follows the list of columns in a CREATE TABLE. */
    default String tableOptions() {
        return "";
    }

    /** The operations of a load; {@link Session#open} starts them. */
    Session session(Connection connection, Patience patience) throws SQLException;
}
