package dev.pannier.table.dialect;

import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** ON CONFLICT DO UPDATE, which unlike an UPDATE with a join does not first copy the rows to another temporary table. */
final class SqliteMerge implements Merge {
    /** Counting a table's rows twice costs about this many searches for a key, for each of its pages. */
    private static final int LOOKUPS_PER_PAGE = 8;

    private final Session session;
    private final Table table;
    private final List<TableColumn> columns;
    private final List<TableColumn> keys;
    private long matched;

    private SqliteMerge(Session session, Table table, List<TableColumn> columns, List<TableColumn> keys) {
        this.session = session;
        this.table = table;
        this.columns = columns;
        this.keys = keys;
    }

    /** Empty unless the keys are the primary key and nothing else is unique, since the rows' order would then matter. */
    static Optional<Merge> of(Session session, Table table, List<TableColumn> columns, List<TableColumn> keys)
            throws SQLException {
        Clause otherIndexes = Clause.of(
                "pragma_index_list(", Clause.value(table.name().name()), ") WHERE \"unique\" AND origin <> 'pk'");
        boolean safe =
                keys.stream().map(TableColumn::name).collect(Collectors.toSet()).equals(Set.copyOf(table.primaryKey()))
                        && columns.size() > keys.size()
                        && session.count(otherIndexes) == 0;
        return safe ? Optional.of(new SqliteMerge(session, table, columns, keys)) : Optional.empty();
    }

    /** SQLite counts inserted and updated rows together, so the new ones are counted on the side, the cheaper way. */
    @Override
    public long from(String scratch, String condition) throws SQLException {
        String name = session.dialect.quote(table.name());
        String rows = scratch + " S WHERE " + condition;
        String upsert = session.verb("INSERT") + " INTO " + name + " AS T (" + session.names("", columns) + ") SELECT "
                + session.names("S.", columns) + " FROM " + rows + onConflict();
        long staged = session.count(Clause.of(condition.equals(Clause.TRUE.sql()) ? scratch : rows));
        long pages = session.first(Clause.of("PRAGMA page_count"), row -> row.getLong(1))
                .orElseThrow();
        long changed;
        if (pages * LOOKUPS_PER_PAGE < staged) {
            long before = session.count(Clause.of(name));
            changed = session.execute(upsert);
            matched = staged - (session.count(Clause.of(name)) - before);
        } else {
            matched = session.count(
                    Clause.of(rows + " AND EXISTS (SELECT 1 FROM " + name + " T WHERE " + sameKey() + ")"));
            changed = session.execute(upsert);
        }
        return changed - (staged - matched);
    }

    /** With S on the left its collation decides, which is that of the key's index. */
    private String sameKey() {
        return keys.stream()
                .map(key -> session.dialect.quote(key.name()))
                .map(key -> "S." + key + " = T." + key)
                .collect(Collectors.joining(" AND "));
    }

    private String onConflict() {
        Map<String, String> assignments = new LinkedHashMap<>();
        StringJoiner differs = new StringJoiner(" OR ");
        for (TableColumn column : columns) {
            if (!keys.contains(column)) {
                String quoted = session.dialect.quote(column.name());
                assignments.put(column.name(), "excluded." + quoted);
                differs.add(session.differs(column, "T." + quoted, "excluded." + quoted));
            }
        }
        return " ON CONFLICT (" + session.names("", keys) + ") DO UPDATE SET " + session.assign("", assignments)
                + " WHERE " + differs;
    }

    @Override
    public long matched() {
        return matched;
    }
}
