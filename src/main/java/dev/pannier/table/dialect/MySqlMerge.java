package dev.pannier.table.dialect;

import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** ON DUPLICATE KEY UPDATE, which is several times faster than an UPDATE with a join, and leaves equal rows alone too. */
final class MySqlMerge implements Merge {
    private static final String UNIQUE_PARTS = """
            SELECT CASE WHEN s.sub_part IS NULL AND t.table_type = 'BASE TABLE' THEN s.column_name END
            FROM information_schema.statistics s, information_schema.tables t
            WHERE s.table_schema = ? AND s.table_name = ? AND t.table_schema = ? AND t.table_name = ? AND s.non_unique = 0""";

    private final Session session;
    private final Table table;
    private final List<TableColumn> columns;
    private final Map<String, String> assignments = new LinkedHashMap<>();

    private MySqlMerge(Session session, Table table, List<TableColumn> columns, List<TableColumn> keys) {
        this.session = session;
        this.table = table;
        this.columns = columns;
        // The count of affected rows cannot tell a new row from an equal one, so the matches are counted on the side.
        String key = qualified(keys.getFirst().name());
        assignments.put(
                keys.getFirst().name(), "IF(@pannier_matched := @pannier_matched + 1, " + key + ", " + key + ")");
        columns.stream()
                .filter(column -> !keys.contains(column))
                .forEach(column -> assignments.put(column.name(), "VALUES(" + qualified(column.name()) + ")"));
    }

    /** Empty unless the keys are the table's one unique index, since a clash in any other would update the wrong row. */
    static Optional<Merge> of(Session session, Table table, List<TableColumn> columns, List<TableColumn> keys)
            throws SQLException {
        String schema = table.name().catalog();
        String name = table.name().name();
        List<String> unique = Queries.list(
                session.connection, UNIQUE_PARTS, row -> String.valueOf(row.getString(1)), schema, name, schema, name);
        List<String> wanted = keys.stream().map(TableColumn::name).toList();
        boolean safe = table.uniqueKeys().size() == 1
                && unique.size() == wanted.size()
                && unique.containsAll(wanted)
                && countsEqualRows(session);
        return safe ? Optional.of(new MySqlMerge(session, table, columns, keys)) : Optional.empty();
    }

    private static boolean countsEqualRows(Session session) throws SQLException {
        return session.connection.isWrapperFor(org.mariadb.jdbc.Connection.class)
                && !session.connection
                        .unwrap(org.mariadb.jdbc.Connection.class)
                        .getContext()
                        .getConf()
                        .useAffectedRows();
    }

    private String qualified(String column) {
        return session.dialect.quote(table.name()) + "." + session.dialect.quote(column);
    }

    /** The server counts an updated row twice, and any other once. */
    @Override
    public long from(String scratch, String condition) throws SQLException {
        session.execute("SET @pannier_matched = 0");
        String rows = scratch + " S WHERE " + condition;
        long affected = session.insert(
                table,
                columns,
                "SELECT " + session.names("S.", columns) + " FROM " + rows + " ON DUPLICATE KEY UPDATE "
                        + session.assign(session.dialect.quote(table.name()) + ".", assignments));
        return affected - session.count(Clause.of(rows));
    }

    @Override
    public long matched() throws SQLException {
        return session.first(Clause.of("SELECT @pannier_matched"), row -> row.getLong(1))
                .orElseThrow();
    }
}
