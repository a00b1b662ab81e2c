package dev.pannier.table.source;

import dev.pannier.rows.ColumnType;
import dev.pannier.table.dialect.Dialect;
import dev.pannier.table.dialect.Product;
import dev.pannier.table.dialect.Queries;
import dev.pannier.table.dialect.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** How a database is read. This class is plain JDBC, and each subclass overrides what its database does otherwise. */
class ReadDialect {
    /** So that a server which has gone silent cannot stop a schedule for ever. */
    private static final int LONGEST_SILENCE_MILLIS = 3_600_000;

    private final Dialect sql;

    ReadDialect(Dialect sql) {
        this.sql = sql;
    }

    static ReadDialect of(Connection connection) throws SQLException {
        Dialect sql = Dialect.of(connection);
        return switch (sql.product()) {
            case POSTGRESQL -> new PostgresReading(sql);
            case MYSQL -> new MySqlReading(sql);
            case SQLITE -> new SqliteReading(sql, connection);
            case SQL_SERVER -> new SqlServerReading(sql);
            case OTHER -> new ReadDialect(sql);
        };
    }

    final Dialect sql() {
        return sql;
    }

    final Product product() {
        return sql.product();
    }

    /** False for what a pattern of tables leaves out, since its rows are another table's. */
    boolean holdsRowsOfItsOwn(Connection connection, TableName table) throws SQLException {
        ResultSet views = connection
                .getMetaData()
                .getTables(table.catalog(), table.schema(), table.name(), new String[] {"VIEW"});
        return !Queries.list(views, row -> row.getString("TABLE_NAME")).contains(table.name());
    }

    /** Called outside a transaction. */
    Activity activity(Connection connection, Activity.Patience patience) throws SQLException {
        return Activity.untold();
    }

    /** Starts a transaction that only reads, from one snapshot where the database has those. */
    void begin(Connection connection, ZoneId zone) throws SQLException {
        boolean overNetwork = product() != Product.SQLITE && product() != Product.OTHER;
        if (overNetwork && connection.getNetworkTimeout() == 0) {
            connection.setNetworkTimeout(Runnable::run, LONGEST_SILENCE_MILLIS);
        }
        connection.setAutoCommit(false);
    }

    /** What takes a parameter's place while a query is described. */
    String standIn() {
        return "NULL";
    }

    /** A query's columns, without running it. */
    List<Field> describe(Connection connection, String query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet none = statement.executeQuery("SELECT * FROM (" + query + "\n) q WHERE 1 = 0")) {
            return fields(none.getMetaData());
        }
    }

    final List<Field> fields(ResultSetMetaData result) throws SQLException {
        List<Field> fields = new ArrayList<>();
        for (int i = 1; i <= result.getColumnCount(); i++) {
            ColumnType type = sql.columnType(result, i);
            String typeName = result.getColumnTypeName(i).toLowerCase(Locale.ROOT);
            boolean nullable = result.isNullable(i) != ResultSetMetaData.columnNoNulls;
            fields.add(new Field(result.getColumnLabel(i), type, typeName, nullable, false));
        }
        return fields;
    }

    /** What to select so that the column's values arrive exactly. */
    String expression(Field field, String column) {
        return column;
    }

    /** The query in a form whose ORDER BY still counts inside another. */
    String keepingOrder(String query) {
        return query;
    }

    Transfer transfer(List<Field> fields, Selection.ZeroDates zeroDates) {
        return new JdbcTransfer(
                fields, fields.stream().map(CellReader::standard).toList());
    }

    /** The SQL for a value, which is added to the list if it is to be bound. */
    String parameter(Object value, List<Object> values) {
        values.add(value instanceof Instant instant ? instant.atOffset(ZoneOffset.UTC) : value);
        return "?";
    }

    /** A condition that an index can serve and that every value from {@code least} on meets. A few lower ones may too. */
    Relation.Condition atLeast(Field field, Object least) {
        return (column, values) -> column + " >= " + parameter(least, values);
    }

    /** The condition for values that no {@link #atLeast} finds, if the column can have any. */
    Optional<Relation.Condition> outOfOrder(Field field) {
        return Optional.of((column, _) -> column + " IS NULL");
    }
}
