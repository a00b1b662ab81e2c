package dev.pannier.table.dialect;

import dev.pannier.rows.ColumnType;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A load into SQLite, which has one writer at a time. Scratch tables are in a file of their own and lock nothing. */
final class SqliteSession extends Session {
    private boolean writing;
    private boolean settlesConflicts;
    private @Nullable Savepoint latest;

    SqliteSession(Connection connection, Dialect dialect, Patience patience) {
        super(connection, dialect, patience);
    }

    @Override
    void start(ZoneId zone) throws SQLException {
        setForSession("busy_timeout", patience.lock().toMillis());
        if (!connection.getMetaData().getURL().contains("foreign_keys=")) {
            setForSession("foreign_keys", 1);
        }
        super.start(zone);
    }

    private void setForSession(String pragma, long value) throws SQLException {
        long before =
                first(Clause.of("PRAGMA " + pragma), row -> row.getLong(1)).orElseThrow();
        execute("PRAGMA " + pragma + " = " + value);
        atClose(() -> execute("PRAGMA " + pragma + " = " + before));
    }

    @Override
    public boolean rollsBackDdl() {
        return true;
    }

    /** A transaction that has read cannot wait to write, so a new one begins. Until now only scratch has been written. */
    @Override
    public void takeTurn(TableName table) throws SQLException {
        if (!writing) {
            execute("COMMIT");
            latest = null;
            try {
                execute("BEGIN IMMEDIATE");
            } catch (SQLException e) {
                execute("BEGIN");
                throw e;
            }
            writing = true;
        }
    }

    @Override
    public void awaitTurn(TableName table) throws SQLException {
        takeTurn(table);
    }

    /** SQLite does not say which foreign key failed, so none is left to guard itself. */
    @Override
    public Surroundings inspect(Table table) throws SQLException {
        String name = table.name().name();
        List<Reference.Part> parts = Queries.list(
                connection,
                """
                SELECT t.name, k.id, k."from", coalesce(k."to",
                    (SELECT name FROM pragma_table_info(k."table") WHERE pk = k.seq + 1))
                FROM sqlite_master t, pragma_foreign_key_list(t.name) k
                WHERE t.type = 'table' AND k."table" = ? COLLATE NOCASE""",
                row -> new Reference.Part(
                        table.name().sibling(row.getString(1)),
                        row.getString(2),
                        row.getString(3),
                        row.getString(4),
                        false),
                name);
        long triggers = count(Clause.of(
                "sqlite_master WHERE type = 'trigger' AND tbl_name = ", Clause.value(name), " COLLATE NOCASE"));
        settlesConflicts = count(Clause.of(
                        "sqlite_master WHERE type = 'table' AND name = ",
                        Clause.value(name),
                        " COLLATE NOCASE AND sql LIKE '%on%conflict%'"))
                > 0;
        return new Surroundings(Reference.join(parts), triggers > 0, true);
    }

    /** A table's own ON CONFLICT clause would drop rows unseen. Overruling it also overrules triggers, so it is not always done. */
    @Override
    String verb(String plain) {
        return settlesConflicts ? plain + " OR ABORT" : plain;
    }

    @Override
    public String createScratch(String role, List<TableColumn> columns, Consumer<TableName> leftovers)
            throws SQLException {
        String name = "pannier_tmp_" + role;
        execute("CREATE TEMPORARY TABLE " + name + scratchColumns(columns));
        atClose(() -> execute("DROP TABLE IF EXISTS temp." + name));
        return name;
    }

    @Override
    public Inserter inserter(String table, List<TableColumn> columns, Inserter.Into into) throws SQLException {
        return new JdbcInserter(this, table, columns, into, JdbcInserter.rowsPerStatement(columns));
    }

    @Override
    public String differs(TableColumn column, String one, String other) {
        return one + " IS NOT " + other + " COLLATE BINARY";
    }

    @Override
    public long update(
            Table table, String scratch, List<TableColumn> keys, String condition, Map<String, String> assignments)
            throws SQLException {
        return updateFrom(table, scratch, keys, condition, assignments);
    }

    @Override
    public Optional<Merge> merge(Table table, List<TableColumn> columns, List<TableColumn> keys) throws SQLException {
        return SqliteMerge.of(this, table, columns, keys);
    }

    /** In this form SQLite looks the keys up in the table, and does not scan it. */
    @Override
    public long delete(Table table, String scratch, List<TableColumn> keys, String condition) throws SQLException {
        return execute("DELETE FROM " + dialect.quote(table.name()) + " WHERE (" + names("", keys) + ") IN (SELECT "
                + names("S.", keys) + " FROM " + scratch + " S WHERE " + condition + ")");
    }

    /** An offset of +00:00 sorts before a fraction, as Z would not. */
    @Override
    public Parameter parameter(ColumnType type) {
        return switch (type.kind()) {
            case DECIMAL, DATE, TIME, TIMESTAMP -> Parameter.text(type, "");
            case INSTANT -> Parameter.text(type, "+00:00");
            default -> super.parameter(type);
        };
    }

    @Override
    String placeholder(TableColumn column) {
        return "?";
    }

    /** SQLite stacks savepoints of one name, and keeps a journal for each. */
    @Override
    public Savepoint savepoint() throws SQLException {
        if (latest != null) {
            connection.releaseSavepoint(latest);
        }
        Savepoint next = super.savepoint();
        latest = next;
        return next;
    }
}
