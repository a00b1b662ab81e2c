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

    /** SQLite counts inserted and updated rows together, so the keys that are there are counted first. */
    @Override
    public long from(String scratch, String condition) throws SQLException {
        String name = session.dialect.quote(table.name());
        // With S on the left its collation decides, which is that of the key's index.
        String sameKey = keys.stream()
                .map(key -> session.dialect.quote(key.name()))
                .map(key -> "S." + key + " = T." + key)
                .collect(Collectors.joining(" AND "));
        String rows = " FROM " + scratch + " S WHERE " + condition;
        long added = session.first(
                        Clause.of("SELECT COUNT(*), TOTAL(EXISTS (SELECT 1 FROM " + name + " T WHERE " + sameKey + "))"
                                + rows),
                        counts -> {
                            matched = counts.getLong(2);
                            return counts.getLong(1) - matched;
                        })
                .orElseThrow();
        return session.execute(session.verb("INSERT") + " INTO " + name + " AS T (" + session.names("", columns)
                        + ") SELECT " + session.names("S.", columns) + rows + onConflict())
                - added;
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
