package dev.pannier.table;

import dev.pannier.rows.Batches;
import dev.pannier.run.Count;
import dev.pannier.run.Repeat;
import dev.pannier.table.dialect.Clause;
import dev.pannier.table.dialect.Dialect;
import dev.pannier.table.dialect.Merge;
import dev.pannier.table.dialect.TableColumn;
import java.io.IOException;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Inserts the rows whose keys are new, and updates those that differ. */
public final class Upsert extends Mode {
    private final Optional<String> latestBy;
    private final Optional<String> deleteFlag;
    private final Map<String, String> expressions;

    /**
     * @param latestBy the column whose greatest value wins among rows with one key
     * @param expressions by column, the SQL that updates it; empty to copy the input
     */
    public Upsert(Optional<String> latestBy, Optional<String> deleteFlag, Map<String, String> expressions) {
        this.latestBy = latestBy;
        this.deleteFlag = deleteFlag;
        this.expressions = expressions;
    }

    @Override
    String name() {
        return "upsert";
    }

    /** An expression may add to what is there. */
    @Override
    Repeat repeat() {
        return expressions.isEmpty() ? Repeat.HARMLESS : Repeat.DUPLICATES;
    }

    @Override
    boolean isKeyed() {
        return true;
    }

    @Override
    Optional<String> deleteFlag() {
        return deleteFlag;
    }

    @Override
    void check(Target target) {
        latestBy.ifPresent(name -> target.require(name, "latestBy"));
        expressions.keySet().forEach(name -> target.inTable(name, "set"));
    }

    @Override
    void write(Batches input, TableLoad load) throws IOException, SQLException {
        Target target = load.target();
        Staging staging = load.stage(input);
        load.received(staging.rows());
        if (staging.rows() == 0) {
            load.count(0, 0, 0, 0);
            return;
        }
        Optional<TableColumn> version = latestBy.map(name -> target.require(name, "latestBy"));
        long superseded = staging.keepLatest(version);
        load.tally().add(Count.WRITTEN, -superseded);
        load.tally().add(Count.SUPERSEDED, superseded);
        Optional<Merge> merge = isPlain(load)
                ? load.session().merge(target.table(), target.columns(), target.keys())
                : Optional.empty();
        if (merge.isPresent()) {
            merge(merge.get(), staging, load);
        } else {
            compareAndChange(staging, version, load);
        }
    }

    /** True if each staged row simply becomes the table's whole row, and nothing can tell how it got there. */
    private boolean isPlain(TableLoad load) {
        Target target = load.target();
        return !load.isDryRun()
                && latestBy.isEmpty()
                && expressions.isEmpty()
                && !target.takesDeletes()
                && !target.refersToItself()
                && !target.surroundings().hasTriggers()
                && target.table().columns().stream()
                        .allMatch(column -> column.fill() == TableColumn.Fill.COMPUTED || target.loads(column.name()));
    }

    private static void merge(Merge merge, Staging staging, TableLoad load) throws IOException, SQLException {
        load.begin();
        long updated = staging.blamingARow(rows -> merge.from(staging.name(), rows));
        long matched = merge.matched();
        load.count(staging.rows() - matched, updated, matched - updated, 0);
    }

    private void compareAndChange(Staging staging, Optional<TableColumn> version, TableLoad load)
            throws IOException, SQLException {
        Target target = load.target();
        Changes changes = new Changes(load, staging, target.keys());
        load.begin();
        if (!target.takesDeletes() && load.isEmpty()) {
            staging.insertAll();
            load.count(staging.rows(), 0, 0, 0);
            return;
        }
        List<TableColumn> updatable = target.columns().stream()
                .filter(column -> !target.keys().contains(column))
                .toList();
        changes.find(Clause.TRUE, changeOfMatch(load, updatable, version));
        long deleted = changes.apply(assignments(load, updatable), () -> {});
        long inserted = changes.count(Changes.INSERT);
        long updated = changes.count(Changes.UPDATE);
        load.count(inserted, updated, staging.rows() - inserted - updated - changes.count(Changes.DELETE), deleted);
    }

    /** A row that is older than the table's changes nothing. A delete without a version is never too old. */
    private String changeOfMatch(TableLoad load, List<TableColumn> updatable, Optional<TableColumn> version) {
        Dialect dialect = load.session().dialect();
        String isDelete = load.target().takesDeletes() ? "S." + dialect.quote(Target.DELETE) + " = 1" : "1 = 0";
        StringBuilder sql = new StringBuilder("CASE");
        version.filter(load.target()::exists)
                .map(column -> dialect.quote(column.name()))
                .ifPresent(name -> sql.append(" WHEN T." + name + " > S." + name + " OR (S." + name + " IS NULL AND T."
                        + name + " IS NOT NULL AND NOT (" + isDelete + ")) THEN 0"));
        String differs = expressions.isEmpty() ? Changes.differs(load, updatable) : Clause.TRUE.sql();
        return sql + " WHEN " + isDelete + " THEN " + Changes.DELETE + " WHEN " + differs + " THEN " + Changes.UPDATE
                + " ELSE 0 END";
    }

    private Map<String, String> assignments(TableLoad load, List<TableColumn> updatable) {
        if (expressions.isEmpty()) {
            return Changes.copies(load.session(), updatable);
        }
        Map<String, String> assignments = new LinkedHashMap<>();
        expressions.forEach((name, sql) ->
                assignments.put(load.target().inTable(name, "set").name(), sql));
        return assignments;
    }
}
