package dev.pannier.table;

import dev.pannier.rows.PannierException;
import dev.pannier.table.dialect.Clause;
import dev.pannier.table.dialect.Dialect;
import dev.pannier.table.dialect.Reference;
import dev.pannier.table.dialect.Session;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Keeps a reload from deleting, or cutting loose, the rows that refer to its table. */
final class Children {
    private final TableLoad load;
    private final Session session;

    Children(TableLoad load) {
        this.load = load;
        this.session = load.session();
    }

    /**
     * @param doomed selects the rows that are about to be deleted
     * @param survives which rows stay, for a table that refers to itself
     */
    void refuseToOrphan(Clause doomed, Clause survives) throws SQLException {
        if (load.hiddenChild().isPresent() && session.first(doomed, _ -> true).isPresent()) {
            throw new PannierException("nothing was written, since this load would delete rows of "
                    + load.target().name() + " and with them any that refer to those in "
                    + load.hiddenChild().get());
        }
        // A dry run has not moved the rows that refer to their own table, and cannot leave the others to the database.
        List<Reference> references = load.target().surroundings().references().stream()
                .filter(reference -> load.isDryRun() ? !load.target().isItself(reference) : !reference.guardsItself())
                .toList();
        if (!references.isEmpty() && !load.isDryRun()) {
            session.lockRows(doomed);
        }
        for (Reference reference : references) {
            Optional<String> key = firstReferredTo(reference, doomed, survives);
            if (key.isPresent()) {
                throw new PannierException("table " + reference.child().name() + " refers to the row of "
                        + load.target().name() + " with " + key.get() + ", which this load would delete."
                        + " Nothing was written. "
                        + (load.target().uniqueKey().isEmpty()
                                ? "Give the input the columns of the table's primary key or of a unique index, so that"
                                        + " rows that remain can stay in place"
                                : "Keep that row in the input, delete what refers to it first, or use mode=upsert"));
            }
        }
    }

    private Optional<String> firstReferredTo(Reference reference, Clause doomed, Clause survives) throws SQLException {
        Dialect dialect = session.dialect();
        List<String> parent = reference.parentColumns().stream()
                .map(name -> "P." + dialect.quote(name))
                .toList();
        String on = IntStream.range(0, parent.size())
                .mapToObj(i -> parent.get(i) + " = C."
                        + dialect.quote(reference.childColumns().get(i)))
                .collect(Collectors.joining(" AND "));
        Clause children = load.target().isItself(reference)
                ? load.rowsWhere(survives, "C")
                : Clause.of(dialect.quote(reference.child()) + " C");
        return session.first(
                Clause.of(
                        "SELECT " + String.join(", ", parent) + " FROM (", doomed, ") P JOIN ", children, " ON " + on),
                row -> Staging.describeKey(reference.parentColumns(), row));
    }
}
