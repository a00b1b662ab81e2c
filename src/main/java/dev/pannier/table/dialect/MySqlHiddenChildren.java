package dev.pannier.table.dialect;

import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Looks for a table that a DELETE would cascade to and that the user has no rights on. The standard views leave such a
 * table out, while the cascade takes no notice of rights.
 */
final class MySqlHiddenChildren {
    private static final Set<Integer> ACCESS_DENIED = Set.of(1142, 1227);

    /** InnoDB's flags for ON DELETE CASCADE and ON DELETE SET NULL. */
    private static final int CHANGES_CHILD = 1 | 2;

    private static final String ADVICE = ", which this user may not read. Grant SELECT on it";

    private final MySqlSession session;
    private final boolean mariaDb;

    MySqlHiddenChildren(MySqlSession session, boolean mariaDb) {
        this.session = session;
        this.mariaDb = mariaDb;
    }

    Optional<String> find(TableName table, Surroundings seen) throws SQLException {
        try {
            return inInnoDbsList(table, seen.references());
        } catch (SQLException e) {
            requireAccessDenied(e);
        }
        return mariaDb && othersOpenedByDelete(table) == visibleCascade(table).size()
                ? Optional.empty()
                : Optional.of("any table" + ADVICE + ", or the PROCESS privilege, which shows whether there is one");
    }

    /**
     * The tables that a DELETE cascades to, as far as the user can see. Counting one too many could mask a hidden table, so
     * the search ends at any whose rows may be updated and not deleted.
     */
    private Set<TableName> visibleCascade(TableName start) throws SQLException {
        Set<TableName> reached = new HashSet<>();
        Deque<TableName> parents = new ArrayDeque<>(List.of(start));
        while (!parents.isEmpty()) {
            TableName parent = parents.remove();
            for (Reference reference : session.referencesTo(parent)) {
                TableName child = reference.child();
                List<Action> actions = actionsIn(child);
                if (actions.stream().anyMatch(action -> action.parent().equals(parent))
                        && reached.add(child)
                        && actions.stream().allMatch(Action::deletes)) {
                    parents.add(child);
                }
            }
        }
        return reached;
    }

    /** A foreign key that deletes or updates its own table's rows when the parent's are deleted. */
    private record Action(TableName parent, boolean deletes) {}

    private List<Action> actionsIn(TableName child) throws SQLException {
        List<Action> actions = new ArrayList<>();
        try (ResultSet key = session.connection.getMetaData().getImportedKeys(child.catalog(), null, child.name())) {
            while (key.next()) {
                int rule = key.getInt("DELETE_RULE");
                if (rule == DatabaseMetaData.importedKeyCascade || rule == DatabaseMetaData.importedKeySetNull) {
                    TableName parent = new TableName(key.getString("PKTABLE_CAT"), null, key.getString("PKTABLE_NAME"));
                    actions.add(new Action(parent, rule == DatabaseMetaData.importedKeyCascade));
                }
            }
        } catch (SQLException e) {
            requireAccessDenied(e);
        }
        return actions;
    }

    private static void requireAccessDenied(SQLException failure) throws SQLException {
        if (!ACCESS_DENIED.contains(failure.getErrorCode())) {
            throw failure;
        }
    }

    private Optional<String> inInnoDbsList(TableName table, List<Reference> seen) throws SQLException {
        Set<String> visible = new HashSet<>();
        for (Reference reference : seen) {
            visible.add(innoDbName(reference.child()));
        }
        return Queries.list(
                        session.connection,
                        "SELECT for_name FROM information_schema." + (mariaDb ? "innodb_sys_foreign" : "innodb_foreign")
                                + " WHERE ref_name = ? AND type & " + CHANGES_CHILD + " <> 0",
                        row -> row.getString(1),
                        innoDbName(table))
                .stream()
                .filter(child -> visible.stream().noneMatch(child::equalsIgnoreCase))
                .findFirst()
                .map(child -> "table " + child.replace('/', '.') + ADVICE);
    }

    /** MariaDB spells names there as it does those of files. */
    private String innoDbName(TableName table) throws SQLException {
        if (!mariaDb) {
            return table.catalog() + "/" + table.name();
        }
        String part = "CONVERT(CAST(CONVERT(? USING filename) AS BINARY) USING utf8mb4)";
        return Queries.list(
                        session.connection,
                        "SELECT CONCAT(" + part + ", '/', " + part + ")",
                        row -> row.getString(1),
                        table.catalog(),
                        table.name())
                .getFirst();
    }

    /** MariaDB opens every table that a DELETE's cascades or triggers could use, even for one that matches no row. */
    private long othersOpenedByDelete(TableName table) throws SQLException {
        String noRows = " FROM " + session.dialect.quote(table) + " WHERE 1 = 0";
        // The first use of a table also opens those that hold its statistics.
        session.execute("DELETE" + noRows);
        return tablesOpenedBy("DELETE" + noRows) - tablesOpenedBy("SELECT 1" + noRows + " FOR UPDATE");
    }

    private long tablesOpenedBy(String statement) throws SQLException {
        long before = tablesOpened();
        session.execute(statement);
        return tablesOpened() - before;
    }

    private long tablesOpened() throws SQLException {
        return Queries.list(
                        session.connection,
                        "SHOW SESSION STATUS WHERE variable_name IN ('Table_open_cache_hits', 'Table_open_cache_misses')",
                        row -> row.getLong(2))
                .stream()
                .mapToLong(Long::longValue)
                .sum();
    }
}
