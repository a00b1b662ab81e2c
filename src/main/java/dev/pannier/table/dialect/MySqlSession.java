package dev.pannier.table.dialect;

import dev.pannier.rows.ColumnType;
import dev.pannier.rows.PannierException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** A load into MariaDB or MySQL. */
final class MySqlSession extends Session {
    private static final int INDEXED_CHARACTERS = 64;

    private final boolean mariaDb;

    MySqlSession(Connection connection, Dialect dialect, Patience patience) throws SQLException {
        super(connection, dialect, patience);
        mariaDb = MySqlDialect.isMariaDb(connection);
    }

    @Override
    void start(ZoneId zone) throws SQLException {
        String seconds = Long.toString(lockSeconds());
        Map<String, String> settings = new LinkedHashMap<>(Map.of(
                "sql_mode", "CONCAT_WS(',', NULLIF(@@sql_mode, ''), 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO')",
                "innodb_lock_wait_timeout", seconds,
                "lock_wait_timeout", seconds,
                "time_zone", "DEFAULT",
                // Long keys are otherwise sorted and grouped by their first kilobyte.
                "max_sort_length", "4096"));
        if (mariaDb) {
            // From 3 on it prefers a hash join to the primary key, and scans the table once for each small buffer of
            // rows.
            settings.put("join_cache_level", "2");
        }
        execute(set(settings.keySet(), name -> "@pannier_" + name + " = @@" + name));
        execute(set(settings.keySet(), name -> "SESSION " + name + " = " + settings.get(name)));
        atClose(() -> execute(set(settings.keySet(), name -> "SESSION " + name + " = @pannier_" + name)));
        int isolation = connection.getTransactionIsolation();
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        atClose(() -> connection.setTransactionIsolation(isolation));
        super.start(zone);
    }

    private static String set(Set<String> names, UnaryOperator<String> assignment) {
        return names.stream().map(assignment).collect(Collectors.joining(", ", "SET ", ""));
    }

    private long lockSeconds() {
        return Math.max(1, patience.lock().toSeconds());
    }

    /** Instants travel as UTC text. Other loads keep the server's zone, which defaults such as NOW() follow. */
    @Override
    public void expect(List<TableColumn> columns) throws SQLException {
        if (columns.stream().anyMatch(column -> column.type().kind() == ColumnType.Kind.INSTANT)) {
            execute("SET time_zone = '+00:00'");
        }
    }

    @Override
    public void takeTurn(TableName table) throws SQLException {
        String lock = "'pannier" + table.lockNumber() + "'";
        Clause wait = Clause.of("SELECT GET_LOCK(" + lock + ", " + lockSeconds() + ")");
        if (first(wait, row -> row.getInt(1)).orElseThrow() != 1) {
            throw new SQLTimeoutException("another load is writing the table");
        }
        atClose(() -> execute("DO RELEASE_LOCK(" + lock + ")"));
    }

    @Override
    public void awaitTurn(TableName table) throws SQLException {
        takeTurn(table);
    }

    @Override
    public Surroundings inspect(Table table) throws SQLException {
        TableName name = table.name();
        if (connection.getCatalog() == null) {
            // Scratch tables need a database, and the URL names none.
            connection.setCatalog(name.catalog());
        }
        List<String> unsafe = Queries.list(connection, """
                SELECT COALESCE(CONCAT('uses the ', t.engine, ' engine'), 'is a view') FROM information_schema.tables t
                WHERE table_schema = ? AND table_name = ? AND (t.engine IS NULL
                    OR t.engine NOT IN (SELECT engine FROM information_schema.engines WHERE transactions = 'YES'))""", row -> row.getString(1), name.catalog(), name.name());
        if (!unsafe.isEmpty()) {
            throw new PannierException(
                    "table " + name.name() + " " + unsafe.getFirst() + ", so a failed load could not be"
                            + " relied on to roll back. Load an InnoDB table; ALTER TABLE ... ENGINE=InnoDB converts one");
        }
        List<String> triggers = Queries.list(
                connection,
                "SELECT trigger_name FROM information_schema.triggers WHERE event_object_schema = ? AND event_object_table = ?",
                row -> row.getString(1),
                name.catalog(),
                name.name());
        return new Surroundings(referencesTo(name), !triggers.isEmpty(), true);
    }

    List<Reference> referencesTo(TableName name) throws SQLException {
        // The rules are in a view that shows only some tables to a user with few rights, so none is trusted.
        List<Reference.Part> parts = Queries.list(
                connection,
                """
                SELECT table_schema, table_name, constraint_name, column_name, referenced_column_name, FALSE
                FROM information_schema.key_column_usage
                WHERE referenced_table_schema = ? AND referenced_table_name = ?""",
                row -> Reference.Part.read(new TableName(row.getString(1), null, row.getString(2)), row),
                name.catalog(),
                name.name());
        return Reference.join(parts);
    }

    @Override
    public Optional<String> hiddenChild(Table table, Surroundings seen) throws SQLException {
        return new MySqlHiddenChildren(this, mariaDb).find(table.name(), seen);
    }

    /** Scratch needs no undo log. MySQL is left to its default, since hosted servers often forbid other engines. */
    @Override
    public String createScratch(String role, List<TableColumn> columns, Consumer<TableName> leftovers)
            throws SQLException {
        String name = "pannier_tmp_" + role;
        execute("CREATE TEMPORARY TABLE " + name + scratchColumns(columns)
                + (mariaDb ? " ENGINE=Aria TRANSACTIONAL=0 ROW_FORMAT=PAGE" : ""));
        atClose(() -> execute("DROP TEMPORARY TABLE IF EXISTS " + name));
        return name;
    }

    @Override
    public void index(String scratch, List<TableColumn> columns) throws SQLException {
        execute("ALTER TABLE " + scratch + " ADD INDEX ("
                + columns.stream()
                        .map(column -> dialect.quote(column.name())
                                + (column.sqlType()
                                                .matches("(?i)\\w*(text|blob)\\b.*|var\\w+\\((\\d{3,}|[7-9]\\d)\\).*")
                                        ? "(" + INDEXED_CHARACTERS + ")"
                                        : ""))
                        .collect(Collectors.joining(", "))
                + ")");
    }

    @Override
    public Inserter inserter(String table, List<TableColumn> columns, Inserter.Into into) throws SQLException {
        JdbcInserter byStatements =
                new JdbcInserter(this, table, columns, into, JdbcInserter.rowsPerStatement(columns));
        return MySqlInserter.isAllowed(this)
                ? new MySqlInserter(this, table, columns, into, byStatements)
                : byStatements;
    }

    @Override
    public String differs(TableColumn column, String one, String other) {
        return switch (column.type().kind()) {
            case STRING, JSON -> "NOT (CAST(" + one + " AS BINARY) <=> CAST(" + other + " AS BINARY))";
            default -> "NOT (" + one + " <=> " + other + ")";
        };
    }

    @Override
    public long update(
            Table table, String scratch, List<TableColumn> keys, String condition, Map<String, String> assignments)
            throws SQLException {
        return execute(
                "UPDATE " + join(table, scratch, keys) + " SET " + assign("T.", assignments) + " WHERE " + condition);
    }

    @Override
    public Optional<Merge> merge(Table table, List<TableColumn> columns, List<TableColumn> keys) throws SQLException {
        return MySqlMerge.of(this, table, columns, keys);
    }

    @Override
    public long delete(Table table, String scratch, List<TableColumn> keys, String condition) throws SQLException {
        return execute("DELETE T FROM " + join(table, scratch, keys) + " WHERE " + condition);
    }

    /** The server indexes the result of an IN once, but would scan a scratch table for each row under EXISTS. */
    @Override
    public String isIn(Table table, String scratch, List<TableColumn> keys, String condition) {
        return "COALESCE((" + names(dialect.quote(table.name().name()) + ".", keys) + ") IN (SELECT "
                + names("S.", keys) + " FROM " + scratch + " S WHERE " + condition + "), FALSE)";
    }

    @Override
    public void lockRows(Clause query) throws SQLException {
        count(Clause.of("(", query, " FOR UPDATE) locked"));
    }

    /** As text, so that the driver converts no zone and no calendar. */
    @Override
    public Parameter parameter(ColumnType type) {
        return switch (type.kind()) {
            case DATE, TIME, TIMESTAMP, INSTANT -> Parameter.text(type, "");
            default -> super.parameter(type);
        };
    }

    @Override
    String placeholder(TableColumn column) {
        return "?";
    }
}
