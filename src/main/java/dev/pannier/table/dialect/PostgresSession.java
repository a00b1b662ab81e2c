package dev.pannier.table.dialect;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** A load into PostgreSQL. Its settings, locks and scratch tables all end with the transaction. */
final class PostgresSession extends Session {
    private static final Set<String> EXACTLY_COMPARED = Set.of(
            "bool",
            "int2",
            "int4",
            "int8",
            "float4",
            "float8",
            "date",
            "time",
            "timestamp",
            "timestamptz",
            "uuid",
            "bytea",
            "enum");

    /** A quarter of the server's cache, up to 256 MB, in place of a default that is sized for many small queries. */
    private static final String ROOM_TO_JOIN = "SELECT set_config('work_mem', greatest("
            + "pg_size_bytes(current_setting('work_mem')), least(pg_size_bytes(current_setting('shared_buffers')) / 4,"
            + " 256 << 20)) / 1024 || 'kB', true)";

    private boolean freezable;

    PostgresSession(Connection connection, Dialect dialect, Patience patience) {
        super(connection, dialect, patience);
    }

    /** The driver would otherwise give the session the JVM's zone, which defaults such as now() follow. */
    @Override
    void start(ZoneId zone) throws SQLException {
        super.start(zone);
        String zoneSql = zone.normalized() instanceof ZoneOffset offset
                ? "INTERVAL '" + offset.getTotalSeconds() + " seconds'"
                : "'" + zone.getId() + "'";
        execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SET LOCAL TIME ZONE " + zoneSql
                + "; SET LOCAL lock_timeout = " + Math.max(1, patience.lock().toMillis())
                + "; SELECT set_config(name, 'off', true) FROM pg_settings WHERE name = 'jit'; " + ROOM_TO_JOIN);
    }

    @Override
    public boolean rollsBackDdl() {
        return true;
    }

    @Override
    public boolean canTruncate() {
        return true;
    }

    @Override
    public void takeTurn(TableName table) throws SQLException {
        execute("SELECT pg_advisory_xact_lock(" + table.lockNumber() + ")");
    }

    @Override
    public void awaitTurn(TableName table) throws SQLException {
        takeTurn(table);
    }

    /** COPY skips rules and row security, and does not say which row broke a foreign key. */
    @Override
    public Surroundings inspect(Table table) throws SQLException {
        String name = dialect.quote(table.name());
        List<Reference.Part> parts = Queries.list(
                connection,
                """
                SELECT n.nspname, r.relname, c.conname, child.attname, parent.attname, c.confdeltype IN ('a', 'r')
                FROM pg_constraint c
                CROSS JOIN unnest(c.conkey, c.confkey) pair(child, parent)
                JOIN pg_class r ON r.oid = c.conrelid
                JOIN pg_namespace n ON n.oid = r.relnamespace
                JOIN pg_attribute child ON child.attrelid = c.conrelid AND child.attnum = pair.child
                JOIN pg_attribute parent ON parent.attrelid = c.confrelid AND parent.attnum = pair.parent
                WHERE c.contype = 'f' AND c.confrelid = ?::regclass""",
                row -> Reference.Part.read(new TableName(null, row.getString(1), row.getString(2)), row),
                name);
        return Queries.list(
                        connection,
                        """
                        SELECT relhasrules OR EXISTS (SELECT FROM pg_trigger WHERE tgrelid = c.oid AND NOT tgisinternal),
                            relkind IN ('r', 'p') AND NOT (relhasrules OR relhastriggers OR relrowsecurity), relkind = 'r'
                        FROM pg_class c WHERE oid = ?::regclass""",
                        row -> {
                            freezable = row.getBoolean(3);
                            return new Surroundings(Reference.join(parts), row.getBoolean(1), row.getBoolean(2));
                        },
                        name)
                .getFirst();
    }

    /** A cascade takes no notice of row security, and also starts from the partitions or tables that the rows are in. */
    @Override
    public Optional<String> hiddenChild(Table table, Surroundings seen) throws SQLException {
        return Queries.list(
                        connection,
                        """
                WITH RECURSIVE beneath(id, own) AS (
                  SELECT ?::regclass::oid, true
                  UNION SELECT lower.id, false FROM beneath b, LATERAL (
                    SELECT inhrelid FROM pg_inherits WHERE inhparent = b.id
                    UNION ALL SELECT d.refobjid FROM pg_rewrite r JOIN pg_depend d ON d.objid = r.oid
                    WHERE r.ev_class = b.id AND r.ev_type = '1' AND d.classid = 'pg_rewrite'::regclass
                      AND d.refclassid = 'pg_class'::regclass AND d.refobjid <> b.id) lower(id))
                SELECT c.conrelid::regclass::text, c.confrelid::regclass::text, b.own
                FROM beneath b JOIN pg_constraint c ON c.confrelid = b.id
                WHERE c.contype = 'f' AND c.confdeltype NOT IN ('a', 'r') AND CASE WHEN b.own
                  THEN c.conrelid <> b.id AND row_security_active(c.conrelid)
                  ELSE NOT EXISTS (SELECT FROM pg_constraint up JOIN beneath ON id = up.confrelid
                                   WHERE up.oid = c.conparentid) END""",
                        row -> "table " + row.getString(1)
                                + (row.getBoolean(3)
                                        ? ", where row security may hide them from this user. Load as a role with BYPASSRLS"
                                        : ", whose foreign key is to " + row.getString(2) + ". Load that table itself"),
                        dialect.quote(table.name()))
                .stream()
                .findFirst();
    }

    @Override
    public String createScratch(String role, List<TableColumn> columns, Consumer<TableName> leftovers)
            throws SQLException {
        String name = "pg_temp.pannier_" + role;
        execute("CREATE TEMPORARY TABLE " + name + scratchColumns(columns) + " ON COMMIT DROP");
        return name;
    }

    /** Hash joins need no index. */
    @Override
    public void index(String scratch, List<TableColumn> columns) {}

    @Override
    public void analyze(String scratch, List<TableColumn> columns) throws SQLException {
        execute("ANALYZE " + scratch + " (" + names("", columns) + ")");
    }

    /** The planner does not know that sorting these rows is nearly free, which makes merging faster than hashing. */
    @Override
    public long joinInOrder(Join join) throws SQLException {
        execute("SET LOCAL enable_hashjoin = off");
        long changed = join.run();
        execute("SET LOCAL enable_hashjoin TO DEFAULT");
        return changed;
    }

    @Override
    public Inserter inserter(String table, List<TableColumn> columns, Inserter.Into into) throws SQLException {
        boolean cannotFreeze = into == Inserter.Into.TRUNCATED_TABLE && !freezable;
        return new PostgresInserter(this, table, columns, cannotFreeze ? Inserter.Into.TABLE : into);
    }

    /** Other types are compared as text, since some have no equality and others one that is too generous. */
    @Override
    public String differs(TableColumn column, String one, String other) {
        return EXACTLY_COMPARED.contains(column.typeName()) || column.type().precision() > 0
                ? one + " IS DISTINCT FROM " + other
                : one + "::text COLLATE \"C\" IS DISTINCT FROM " + other + "::text";
    }

    @Override
    public long update(
            Table table, String scratch, List<TableColumn> keys, String condition, Map<String, String> assignments)
            throws SQLException {
        return updateFrom(table, scratch, keys, condition, assignments);
    }

    @Override
    public long delete(Table table, String scratch, List<TableColumn> keys, String condition) throws SQLException {
        return execute("DELETE FROM " + dialect.quote(table.name()) + " T USING " + scratch + " S WHERE " + match(keys)
                + " AND " + condition);
    }

    @Override
    public void lockRows(Clause query) throws SQLException {
        count(Clause.of("(", query, " FOR UPDATE) locked"));
    }

    /** Text is sent without a type, as a literal is, so that it can be compared with any column. */
    @Override
    void bind(PreparedStatement statement, int index, Object value) throws SQLException {
        if (value instanceof String) {
            statement.setObject(index, value, Types.OTHER);
        } else {
            super.bind(statement, index, value);
        }
    }
}
