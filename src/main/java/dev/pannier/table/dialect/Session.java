package dev.pannier.table.dialect;

import dev.pannier.rows.ColumnType;
import dev.pannier.rows.PannierException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One load's connection and transaction, with the operations that a load is made of. This class does each in standard
 * SQL, and a database's subclass overrides those that it does its own way. In SQL that is passed in, {@code T} is the
 * target table and {@code S} the scratch table that holds the input.
 */
public class Session implements AutoCloseable {
    /** The first column of every scratch table: the row's position in the input. */
    public static final String ROW = "pannier_row";

    private static final String SCRATCH_PREFIX = "pannier_tmp_";
    private static final Logger LOG = LoggerFactory.getLogger(Session.class);

    final Connection connection;
    final Dialect dialect;
    final Patience patience;
    private final Deque<Cleanup> cleanups = new ArrayDeque<>();

    @FunctionalInterface
    interface Cleanup {
        void run() throws SQLException;
    }

    Session(Connection connection, Dialect dialect, Patience patience) {
        this.connection = connection;
        this.dialect = dialect;
        this.patience = patience;
    }

    /** Starts a transaction on the connection, which is closed with the session. */
    public static Session open(Connection connection, Patience patience, ZoneId zone) throws SQLException {
        try {
            Session session = Dialect.of(connection).session(connection, patience);
            session.limitSilence();
            session.start(zone);
            return session;
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    private void limitSilence() {
        try {
            int before = connection.getNetworkTimeout();
            long millis = patience.statement().toMillis();
            connection.setNetworkTimeout(Runnable::run, (int) Math.min(Integer.MAX_VALUE, millis));
            atClose(() -> connection.setNetworkTimeout(Runnable::run, before));
        } catch (SQLException | AbstractMethodError e) {
            LOG.debug("the driver has no network time-out", e);
        }
    }

    void start(ZoneId zone) throws SQLException {
        if (!connection.getMetaData().supportsTransactions()) {
            throw new PannierException("the database has no transactions, so a failed load could not be undone");
        }
        boolean before = connection.getAutoCommit();
        connection.setAutoCommit(false);
        atClose(() -> connection.setAutoCommit(before));
    }

    public final Connection connection() {
        return connection;
    }

    public final Dialect dialect() {
        return dialect;
    }

    /** False if CREATE, ALTER and DROP commit the transaction, or may. */
    public boolean rollsBackDdl() {
        return false;
    }

    /** Waits until no other load is writing the table, and keeps the others waiting until this one ends. */
    public void takeTurn(TableName table) throws SQLException {
        new TurnsTable(this, table).take();
    }

    /** Waits out a load that is writing the table, and creates nothing. */
    public void awaitTurn(TableName table) throws SQLException {
        new TurnsTable(this, table).await();
    }

    /** Finds out what a load must know of a table, and refuses one that it could not write safely. */
    public Surroundings inspect(Table table) throws SQLException {
        TableName name = table.name();
        ResultSet keys = connection.getMetaData().getExportedKeys(name.catalog(), name.schema(), name.name());
        List<Reference.Part> parts = Queries.list(keys, key -> {
            int rule = key.getInt("DELETE_RULE");
            String schema = key.getString("FKTABLE_SCHEM");
            return new Reference.Part(
                    new TableName(
                            schema == null ? key.getString("FKTABLE_CAT") : name.catalog(),
                            schema,
                            key.getString("FKTABLE_NAME")),
                    String.valueOf(key.getString("FK_NAME")),
                    key.getString("FKCOLUMN_NAME"),
                    key.getString("PKCOLUMN_NAME"),
                    rule == DatabaseMetaData.importedKeyRestrict || rule == DatabaseMetaData.importedKeyNoAction);
        });
        return new Surroundings(Reference.join(parts), false, true);
    }

    /**
     * Words for a table that deleting from this one would change and that cannot be checked for such rows, followed by what
     * to do about it.
     */
    public Optional<String> hiddenChild(Table table, Surroundings seen) throws SQLException {
        return Optional.empty();
    }

    /** Called once it is known which columns will be loaded. */
    public void expect(List<TableColumn> columns) throws SQLException {}

    /**
     * Creates a table that is dropped when the session ends, and returns its name as SQL. It may commit, so it must come
     * before any change to the target.
     *
     * @param leftovers is told of a table that a kill would leave behind
     */
    public String createScratch(String role, List<TableColumn> columns, Consumer<TableName> leftovers)
            throws SQLException {
        String unique = UUID.randomUUID().toString().substring(0, 8);
        TableName name = new Catalog(connection, dialect).nameForNew(SCRATCH_PREFIX + role + "_" + unique);
        String quoted = dialect.quote(name);
        leftovers.accept(name);
        execute("CREATE TABLE " + quoted + scratchColumns(columns));
        atClose(() -> {
            execute("DROP TABLE " + quoted);
            connection.commit();
        });
        return quoted;
    }

    final String scratchColumns(List<TableColumn> columns) throws SQLException {
        return Stream.concat(Stream.of(numberColumn(ROW)), columns.stream())
                .map(column -> dialect.quote(column.name()) + " " + column.sqlType())
                .collect(Collectors.joining(", ", " (", ")"));
    }

    /** A column of whole numbers for a scratch table. */
    public final TableColumn numberColumn(String name) throws SQLException {
        return TableColumn.planned(name, ColumnType.LONG, dialect.sqlType(connection, ColumnType.LONG, false));
    }

    /** True if the database can join two large tables although neither has an index. */
    public boolean joinsWithoutIndex() {
        return dialect.product() != Product.OTHER;
    }

    /** Lets a scratch table be searched by these columns. It commits unless {@link #rollsBackDdl}. */
    public void index(String scratch, List<TableColumn> columns) throws SQLException {
        String name =
                dialect.quote(SCRATCH_PREFIX + UUID.randomUUID().toString().substring(0, 8));
        execute("CREATE INDEX " + name + " ON " + scratch + " (" + names("", columns) + ")");
    }

    /** Called on a filled scratch table that will be joined by these columns. */
    public void analyze(String scratch, List<TableColumn> columns) throws SQLException {}

    /** Runs a statement that joins by its key a scratch table whose rows were added in that key's order. */
    public long joinInOrder(Join join) throws SQLException {
        return join.run();
    }

    /** A statement, which returns the number of rows changed. */
    @FunctionalInterface
    public interface Join {
        long run() throws SQLException;
    }

    public Inserter inserter(String table, List<TableColumn> columns, Inserter.Into into) throws SQLException {
        return new JdbcInserter(this, table, columns, into, 1);
    }

    /** Empties the table with a real TRUNCATE if {@link #canTruncate}. */
    public final void truncate(Table table) throws SQLException {
        execute("TRUNCATE TABLE " + dialect.quote(table.name()));
    }

    /** True if a TRUNCATE can be rolled back. */
    public boolean canTruncate() {
        return false;
    }

    /** A condition that holds whenever two values of the column are not exactly the same. */
    public String differs(TableColumn column, String one, String other) {
        String onlyOneIsNull = "(" + one + " IS NULL AND " + other + " IS NOT NULL) OR (" + one + " IS NOT NULL AND "
                + other + " IS NULL)";
        if (column.typeName().matches(".*(lob|large object|xml).*|long( raw)?|n?text|image|geo.*")) {
            return one + " IS NOT NULL OR " + other + " IS NOT NULL";
        } else if (column.typeName().contains("char")) {
            // Under a collation that ignores case or trailing spaces, equal proves nothing.
            String lookalikes = column.typeName().contains("var") ? "'A', 'a '" : "'A'";
            return one + " <> " + other + " OR " + onlyOneIsNull + " OR COALESCE(NULLIF(" + one + ", " + one
                    + "), 'a') IN (" + lookalikes + ")";
        }
        return one + " <> " + other + " OR " + onlyOneIsNull;
    }

    /** Updates the rows that match by key a row of {@code scratch} which meets {@code condition}. */
    public long update(
            Table table, String scratch, List<TableColumn> keys, String condition, Map<String, String> assignments)
            throws SQLException {
        return execute("MERGE INTO " + dialect.quote(table.name()) + " T USING (SELECT * FROM " + scratch + " S WHERE "
                + condition + ") S ON (" + match(keys) + ") WHEN MATCHED THEN UPDATE SET " + assign("", assignments));
    }

    /** One statement that upserts whole rows, where the database has one that beats comparing first, and is safe here. */
    public Optional<Merge> merge(Table table, List<TableColumn> columns, List<TableColumn> keys) throws SQLException {
        return Optional.empty();
    }

    /** Deletes the rows that match by key a row of {@code scratch} which meets {@code condition}. */
    public long delete(Table table, String scratch, List<TableColumn> keys, String condition) throws SQLException {
        return execute(
                "DELETE FROM " + dialect.quote(table.name()) + " WHERE " + isIn(table, scratch, keys, condition));
    }

    /** The condition, on the table under its own name, that a row's key is that of a scratch row meeting the other. */
    public String isIn(Table table, String scratch, List<TableColumn> keys, String condition) {
        return "EXISTS (SELECT 1 FROM " + scratch + " S WHERE "
                + match(dialect.quote(table.name().name()), keys) + " AND " + condition + ")";
    }

    /** INSERT or UPDATE, with whatever makes a broken constraint fail the statement. */
    String verb(String plain) {
        return plain;
    }

    /** Inserts what a query selects. */
    public long insert(Table table, List<TableColumn> columns, String query) throws SQLException {
        return execute(
                verb("INSERT") + " INTO " + dialect.quote(table.name()) + " (" + names("", columns) + ") " + query);
    }

    /** Keeps others from referring to the rows that a query selects, where the database offers that. */
    public void lockRows(Clause query) throws SQLException {}

    /** How a column's values are handed to the driver. */
    public Parameter parameter(ColumnType type) {
        return type.kind() == ColumnType.Kind.INSTANT
                ? (values, row) -> ((Instant) Objects.requireNonNull(values.get(row))).atOffset(ZoneOffset.UTC)
                : (values, row) -> Objects.requireNonNull(values.get(row));
    }

    /** Where a value goes in an INSERT. */
    String placeholder(TableColumn column) {
        return column.typeName().equals("json") ? "? FORMAT JSON" : "?";
    }

    void bind(PreparedStatement statement, int index, Object value) throws SQLException {
        statement.setObject(index, value);
    }

    /** The quoted names, separated by commas, each after the prefix. */
    public final String names(String prefix, List<TableColumn> columns) {
        return columns.stream()
                .map(column -> prefix + dialect.quote(column.name()))
                .collect(Collectors.joining(", "));
    }

    /** The condition that T and S agree on these columns. T comes first because SQLite then uses its collation. */
    public final String match(List<TableColumn> keys) {
        return match("T", keys);
    }

    private String match(String target, List<TableColumn> keys) {
        return keys.stream()
                .map(key -> target + "." + dialect.quote(key.name()) + " = S." + dialect.quote(key.name()))
                .collect(Collectors.joining(" AND "));
    }

    final String join(Table table, String scratch, List<TableColumn> keys) {
        return scratch + " S JOIN " + dialect.quote(table.name()) + " T ON " + match(keys);
    }

    final long updateFrom(
            Table table, String scratch, List<TableColumn> keys, String condition, Map<String, String> assignments)
            throws SQLException {
        return execute(verb("UPDATE") + " " + dialect.quote(table.name()) + " AS T SET " + assign("", assignments)
                + " FROM " + scratch + " S WHERE " + match(keys) + " AND " + condition);
    }

    /** A point to roll back to. It replaces the one before, so that they do not pile up. */
    public Savepoint savepoint() throws SQLException {
        return connection.setSavepoint("pannier");
    }

    final String assign(String prefix, Map<String, String> assignments) {
        return assignments.entrySet().stream()
                .map(assignment -> prefix + dialect.quote(assignment.getKey()) + " = " + assignment.getValue())
                .collect(Collectors.joining(", "));
    }

    /** Returns the number of rows changed. */
    public final long execute(String sql) throws SQLException {
        LOG.debug("{}", sql);
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
            return Math.max(0, statement.getUpdateCount());
        }
    }

    public final long execute(Clause clause) throws SQLException {
        try (PreparedStatement statement = prepare(clause)) {
            return statement.executeUpdate();
        }
    }

    /** The first row of the result, if there is one. */
    public final <T> Optional<T> first(Clause query, Queries.RowReader<T> reader) throws SQLException {
        try (PreparedStatement statement = prepare(query)) {
            statement.setMaxRows(1);
            return Queries.list(statement.executeQuery(), reader).stream().findFirst();
        }
    }

    /** The number of rows in what follows FROM. */
    public final long count(Clause from) throws SQLException {
        return first(Clause.of("SELECT COUNT(*) FROM ", from), row -> row.getLong(1))
                .orElseThrow();
    }

    private PreparedStatement prepare(Clause clause) throws SQLException {
        LOG.debug("{}", clause.sql());
        PreparedStatement statement = connection.prepareStatement(clause.sql());
        for (int i = 0; i < clause.values().size(); i++) {
            bind(statement, i + 1, clause.values().get(i));
        }
        return statement;
    }

    /** Registers what puts a pooled connection back as it was. The last one runs first. */
    final void atClose(Cleanup cleanup) {
        cleanups.push(cleanup);
    }

    /** Rolls back whatever was not committed. It never fails: a server cleans up after a connection that is lost. */
    @Override
    public final void close() {
        try (connection) {
            connection.rollback();
            while (!cleanups.isEmpty()) {
                cleanups.pop().run();
            }
        } catch (SQLException e) {
            LOG.debug("the session did not end cleanly", e);
        }
    }
}
