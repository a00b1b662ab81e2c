package dev.pannier.table.dialect;

import dev.pannier.rows.ColumnType;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A load into SQL Server. The driver's bulk copy skips triggers, constraints and identity values, so it fills only
 * temporary tables, and the target is written by plain statements.
 */
final class SqlServerSession extends Session {
    SqlServerSession(Connection connection, Dialect dialect, Patience patience) {
        super(connection, dialect, patience);
    }

    @Override
    void start(ZoneId zone) throws SQLException {
        long before =
                first(Clause.of("SELECT @@LOCK_TIMEOUT"), row -> row.getLong(1)).orElseThrow();
        execute("SET NOCOUNT OFF; SET ANSI_WARNINGS ON; SET LOCK_TIMEOUT "
                + patience.lock().toMillis());
        atClose(() -> execute("SET LOCK_TIMEOUT " + before));
        super.start(zone);
    }

    @Override
    public boolean rollsBackDdl() {
        return true;
    }

    @Override
    public boolean canTruncate() {
        return true;
    }

    /** The SELECT from a table opens the implicit transaction that is to own the lock. */
    @Override
    public void takeTurn(TableName table) throws SQLException {
        execute("DECLARE @result int; SELECT TOP 1 @result = 0 FROM sys.schemas;"
                + " EXEC @result = sp_getapplock @Resource = 'pannier" + table.lockNumber()
                + "', @LockMode = 'Exclusive', @LockOwner = 'Transaction';");
        Clause held = Clause.of("SELECT APPLOCK_MODE('public', 'pannier" + table.lockNumber() + "', 'Transaction')");
        if (!first(held, row -> row.getString(1)).orElseThrow().equals("Exclusive")) {
            throw new SQLTimeoutException("another load is writing the table");
        }
    }

    @Override
    public void awaitTurn(TableName table) throws SQLException {
        takeTurn(table);
    }

    @Override
    public Surroundings inspect(Table table) throws SQLException {
        Clause name = Clause.value(dialect.quote(table.name()));
        long triggers = count(Clause.of("sys.triggers WHERE parent_id = OBJECT_ID(", name, ")"));
        return new Surroundings(super.inspect(table).references(), triggers > 0, false);
    }

    @Override
    public String createScratch(String role, List<TableColumn> columns, Consumer<TableName> leftovers)
            throws SQLException {
        String name = "#pannier_" + role;
        execute("CREATE TABLE " + name + scratchColumns(columns));
        atClose(() -> execute("DROP TABLE IF EXISTS " + name));
        return name;
    }

    @Override
    public Inserter inserter(String table, List<TableColumn> columns, Inserter.Into into) throws SQLException {
        return new SqlServerInserter(this, table, columns);
    }

    /** Compares text and bytes by their bytes and length, since equality ignores case and padding. */
    @Override
    public String differs(TableColumn column, String one, String other) {
        return "EXISTS (SELECT " + exact(column, one) + " EXCEPT SELECT " + exact(column, other) + ")";
    }

    private static String exact(TableColumn column, String value) {
        ColumnType.Kind kind = column.type().kind();
        if (kind != ColumnType.Kind.STRING && kind != ColumnType.Kind.BYTES) {
            return value;
        }
        String text = column.typeName().matches("n?text|xml|json") ? "CAST(" + value + " AS nvarchar(max))" : value;
        String bytes = "CAST(" + text + " AS varbinary(max))";
        return bytes + ", DATALENGTH(" + bytes + ")";
    }

    @Override
    public long update(
            Table table, String scratch, List<TableColumn> keys, String condition, Map<String, String> assignments)
            throws SQLException {
        return execute("UPDATE T SET " + assign("", assignments) + " FROM " + join(table, scratch, keys) + " WHERE "
                + condition);
    }

    @Override
    public long delete(Table table, String scratch, List<TableColumn> keys, String condition) throws SQLException {
        return execute("DELETE T FROM " + join(table, scratch, keys) + " WHERE " + condition);
    }

    @Override
    public long insert(Table table, List<TableColumn> columns, String query) throws SQLException {
        if (columns.stream().noneMatch(column -> column.fill().isSequence())) {
            return super.insert(table, columns, query);
        }
        String identityInsert = "SET IDENTITY_INSERT " + dialect.quote(table.name());
        execute(identityInsert + " ON");
        try {
            return super.insert(table, columns, query);
        } finally {
            execute(identityInsert + " OFF");
        }
    }
}
