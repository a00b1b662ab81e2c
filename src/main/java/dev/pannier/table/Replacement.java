package dev.pannier.table;

import dev.pannier.rows.Batch;
import dev.pannier.table.dialect.Clause;
import dev.pannier.table.dialect.Inserter;
import dev.pannier.table.dialect.Session;
import dev.pannier.table.dialect.TableColumn;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Puts the input in the place of the table's rows within a scope, by rewriting them or by changing what differs. */
final class Replacement {
    private final TableLoad load;
    private final Session session;
    private final Target target;
    private final Clause scope;
    private final List<TableColumn> keys;
    private final List<TableColumn> absent;

    /** A check that must pass before anything is deleted. */
    @FunctionalInterface
    interface Guard {
        void check() throws SQLException;
    }

    Replacement(TableLoad load, Clause scope) {
        this.load = load;
        this.session = load.session();
        this.target = load.target();
        this.scope = scope;
        keys = target.uniqueKey();
        absent = target.table().columns().stream()
                .filter(column -> column.fill() != TableColumn.Fill.COMPUTED && !target.loads(column.name()))
                .toList();
    }

    /** Rows that others refer to have to stay where they are. */
    boolean mustCompare() {
        return !keys.isEmpty()
                && (!target.surroundings().references().isEmpty()
                        || load.hiddenChild().isPresent());
    }

    /** True if leaving an equal row alone gives just what rewriting it would. */
    boolean mayCompare() {
        return !keys.isEmpty()
                && !target.surroundings().hasTriggers()
                && absent.stream().allMatch(column -> column.fill() == TableColumn.Fill.NULL);
    }

    long unchangedAmong(Batch sample) throws IOException, SQLException {
        Staging staged = new Staging(load, "sample");
        Intake.Destination destination = staged.destination();
        try (Inserter inserter = destination.inserter()) {
            inserter.prepare(sample).send(0);
            inserter.finish();
        }
        session.analyze(staged.name(), keys);
        return session.count(Clause.of(
                staged.name() + " S JOIN ", load.rowsWhere(scope, "T"),
                " ON " + session.match(keys) + " WHERE ", Clause.of(differs()).fails()));
    }

    void with(Staging staging, boolean compares, Guard guard) throws IOException, SQLException {
        if (compares && staging.rows() > 0) {
            staging.refuseRepeats(keys);
        }
        staging.checkKeys();
        Changes changes = compares && staging.rows() > 0 ? new Changes(load, staging, keys) : null;
        load.begin();
        guard.check();
        if (!scope.equals(Clause.TRUE)) {
            staging.refuseKeysIn(scope.fails());
        }
        if (changes == null) {
            long deleted = clear();
            staging.insertAll();
            load.count(staging.rows(), 0, 0, deleted);
        } else {
            reconcile(staging, changes);
        }
    }

    /** Deletes every row in scope, and returns how many. */
    long clear() throws SQLException {
        Clause doomed = Clause.of("SELECT * FROM " + load.tableSql() + " WHERE ", scope);
        new Children(load).refuseToOrphan(doomed, scope.fails());
        if (load.isDryRun()) {
            return session.count(load.rowsWhere(scope, "T"));
        }
        return session.execute(Clause.of("DELETE FROM " + load.tableSql() + " WHERE ", scope));
    }

    private void reconcile(Staging staging, Changes changes) throws IOException, SQLException {
        long before = session.count(load.rowsWhere(scope, "T"));
        changes.find(scope, "CASE WHEN " + differs() + " THEN " + Changes.UPDATE + " ELSE 0 END");
        long inserted = changes.count(Changes.INSERT);
        long updated = changes.count(Changes.UPDATE);
        Clause gone = before == staging.rows() - inserted ? null : scope.and(changes.notInInput());
        long deleted = gone == null ? 0 : changes.addDeletes(gone);
        Guard beforeDeleting = () -> {
            if (gone != null) {
                new Children(load).refuseToOrphan(changes.rowsToDelete(), gone.fails());
                deleteRowsWithoutKey();
            }
        };
        if (mustCompare()) {
            changes.apply(assignments(), beforeDeleting);
        } else {
            beforeDeleting.check();
            changes.applyByRewriting();
        }
        load.count(inserted, updated, staging.rows() - inserted - updated, deleted);
    }

    /** A NULL matches no key, so such rows are not among the changes that get applied. */
    private void deleteRowsWithoutKey() throws SQLException {
        for (TableColumn key : keys) {
            if (key.nullable()) {
                Clause keyless = scope.and(Clause.of(session.dialect().quote(key.name()) + " IS NULL"));
                new Replacement(load, keyless).clear();
            }
        }
    }

    /** Whole numbers and days are equal only if they are the same, but other keys may match in another spelling. */
    private List<TableColumn> compared() {
        return target.columns().stream()
                .filter(column -> !keys.contains(column) || !DistinctKeys.isCounting(column))
                .toList();
    }

    /** What a new row would get afresh, except where that would cut a row off from its children. */
    private List<TableColumn> reset() {
        Set<String> kept = new HashSet<>(target.table().primaryKey());
        target.surroundings().references().forEach(reference -> kept.addAll(reference.parentColumns()));
        return absent.stream()
                .filter(column -> !column.fill().isSequence() && !kept.contains(column.name()))
                .toList();
    }

    private String differs() {
        StringBuilder sql = new StringBuilder(Changes.differs(load, compared()));
        for (TableColumn column : reset()) {
            sql.append(" OR ")
                    .append(
                            column.fill() == TableColumn.Fill.NULL
                                    ? "T." + session.dialect().quote(column.name()) + " IS NOT NULL"
                                    : Clause.TRUE.sql());
        }
        return sql.toString();
    }

    private Map<String, String> assignments() {
        Map<String, String> assignments = Changes.copies(session, compared());
        reset().forEach(column -> assignments.put(column.name(), column.defaultSql()));
        return assignments;
    }
}
