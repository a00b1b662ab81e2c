package dev.pannier.table;

import dev.pannier.rows.PannierException;
import dev.pannier.rows.Place;
import dev.pannier.table.dialect.Clause;
import dev.pannier.table.dialect.Inserter;
import dev.pannier.table.dialect.RefusedRow;
import dev.pannier.table.dialect.Session;
import dev.pannier.table.dialect.SqlErrors;
import dev.pannier.table.dialect.TableColumn;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The input in a scratch table of the database, with each row's number and a way back from it to the row's place. */
final class Staging {
    private final TableLoad load;
    private final Session session;
    private final Target target;
    private final List<TableColumn> columns;
    private final String row;
    private final Places places;
    private final DistinctKeys distinct;
    private final Set<List<TableColumn>> checkedKeys = new HashSet<>();
    private final Set<List<TableColumn>> indexedKeys = new HashSet<>();
    private String name;
    private long received;
    private long removed;

    /** A statement on the staged rows that meet a condition. */
    @FunctionalInterface
    interface Step {
        long run(String rows) throws SQLException;
    }

    Staging(TableLoad load, String role) throws IOException, SQLException {
        this.load = load;
        session = load.session();
        target = load.target();
        columns = new ArrayList<>(target.columns());
        if (target.takesDeletes()) {
            columns.add(session.numberColumn(Target.DELETE));
        }
        row = session.dialect().quote(Session.ROW);
        name = load.createScratch(role, columns);
        places = load.closeLater(new Places());
        distinct = new DistinctKeys(target.columns(), target.keys().isEmpty() ? target.uniqueKey() : target.keys());
    }

    String name() {
        return name;
    }

    long rows() {
        return received - removed;
    }

    boolean isInOrderOf(List<TableColumn> keys) {
        return distinct.ascend(keys);
    }

    Intake.Destination destination() throws SQLException {
        return new Intake.Destination(session.inserter(name, columns, Inserter.Into.SCRATCH), batch -> {
            received += batch.size();
            places.add(batch);
            distinct.add(batch);
        });
    }

    Optional<Place> firstWhere(Clause condition) throws IOException, SQLException {
        return first(Clause.of(name + " S WHERE ", condition));
    }

    private Optional<Place> first(Clause from) throws IOException, SQLException {
        long number = session.first(
                        Clause.of("SELECT COALESCE(MIN(S." + row + "), -1) FROM ", from), min -> min.getLong(1))
                .orElseThrow();
        return number < 0 ? Optional.empty() : Optional.of(places.of(number));
    }

    long remove(Clause condition) throws SQLException {
        long count = session.execute(Clause.of("DELETE FROM " + name + " WHERE ", condition));
        removed += count;
        return count;
    }

    /** Refuses a repeated key that the database will not be refusing. */
    void checkKeys() throws IOException, SQLException {
        if (load.mustCheckKeys()) {
            refuseRepeats(target.keys());
            if (!session.rollsBackDdl()) {
                // Neither side of a later comparison with the table may have an index, and by then making one would
                // commit.
                index(target.keys());
            }
        }
    }

    /** Makes the rows searchable by these columns, unless they are already. */
    void index(List<TableColumn> keys) throws SQLException {
        if (indexedKeys.add(keys)) {
            session.index(name, keys);
        }
    }

    /** Refuses a key that one of these rows of the table has, if the database will not be refusing it. */
    void refuseKeysIn(Clause kept) throws IOException, SQLException {
        if (load.mustCheckKeys() && rows() > 0) {
            Optional<Place> clash = first(
                    Clause.of(name + " S JOIN ", load.rowsWhere(kept, "T"), " ON " + session.match(target.keys())));
            if (clash.isPresent()) {
                throw new PannierException(clash.get() + ": table " + target.name() + " already has a row with this "
                        + session.names("", target.keys()) + ". Nothing was written. Use mode=upsert to update it");
            }
        }
    }

    void refuseRepeats(List<TableColumn> keys) throws IOException, SQLException {
        Optional<Repeated> repeated = checkedKeys.add(keys) ? firstRepeat(keys) : Optional.empty();
        if (repeated.isPresent()) {
            throw new PannierException(places.of(repeated.get().last()) + ": the key "
                    + repeated.get().key()
                    + " is also at " + places.of(repeated.get().first()) + ". Nothing was written."
                    + " Correct the input, or use mode=upsert, where the last row for a key wins");
        }
    }

    private record Repeated(String key, long first, long last) {}

    private Optional<Repeated> firstRepeat(List<TableColumn> keys) throws SQLException {
        if (rows() < 2 || distinct.proves(keys)) {
            return Optional.empty();
        }
        String names = session.names("", keys);
        String present = keys.stream()
                .map(key -> session.dialect().quote(key.name()) + " IS NOT NULL")
                .collect(Collectors.joining(" AND "));
        return session.first(
                Clause.of("SELECT " + names + ", MIN(" + row + "), MAX(" + row + ") FROM " + name + " WHERE " + present
                        + " GROUP BY " + names + " HAVING COUNT(*) > 1"),
                found -> new Repeated(
                        describeKey(keys.stream().map(TableColumn::name).toList(), found),
                        found.getLong(keys.size() + 1),
                        found.getLong(keys.size() + 2)));
    }

    /** The first columns of the row, such as {@code id = 7}. */
    static String describeKey(List<String> names, ResultSet found) throws SQLException {
        List<String> parts = new ArrayList<>();
        for (String name : names) {
            parts.add(name + " = " + found.getString(parts.size() + 1));
        }
        return String.join(", ", parts);
    }

    /** Keeps one row for each key, and returns how many that leaves out. */
    long keepLatest(Optional<TableColumn> version) throws SQLException {
        if (!distinct.sawRepeat() && firstRepeat(target.keys()).isEmpty()) {
            return 0;
        }
        String byKey = " OVER (PARTITION BY " + session.names("", target.keys());
        String source = name + " S";
        String order = row + " DESC";
        if (version.isPresent()) {
            String latest = session.dialect().quote(version.get().name());
            order = "CASE WHEN " + latest + " IS NULL THEN 1 ELSE 0 END, " + latest + " DESC, " + order;
            if (target.takesDeletes()) {
                // A delete without a version beats the rows before it, whatever theirs.
                source = "(SELECT S.*, MAX(CASE WHEN " + session.dialect().quote(Target.DELETE) + " = 1 AND " + latest
                        + " IS NULL THEN " + row + " ELSE -1 END)" + byKey + ") AS pannier_cut FROM " + name
                        + " S) S WHERE " + row + " >= pannier_cut";
            }
        }
        String all = row + ", " + session.names("", columns);
        String winners = load.createScratch("latest", columns);
        long kept = session.execute(
                "INSERT INTO " + winners + " SELECT " + all + " FROM (SELECT " + all + ", ROW_NUMBER()" + byKey
                        + " ORDER BY " + order + ") AS pannier_rank FROM " + source + ") X WHERE pannier_rank = 1");
        long superseded = rows() - kept;
        name = winners;
        removed += superseded;
        return superseded;
    }

    void insertAll() throws IOException, SQLException {
        if (rows() > 0 && !load.isDryRun()) {
            insertFrom(name, Clause.TRUE.sql());
        }
    }

    /** The input's order matters where it decides the numbers of a sequence, or puts parents before their children. */
    void insertFrom(String scratch, String condition) throws IOException, SQLException {
        boolean inOrder = target.refersToItself()
                || target.table().columns().stream()
                        .anyMatch(column -> column.fill().isSequence() && !target.loads(column.name()));
        blamingARow(rows -> session.insert(
                target.table(),
                target.columns(),
                "SELECT " + session.names("S.", target.columns()) + " FROM " + scratch + " S WHERE " + condition
                        + " AND " + rows + (inOrder ? " ORDER BY S." + row : "")));
    }

    /** Runs the step on all rows. If the database refuses, it is tried on ever fewer to find the first that it refuses. */
    long blamingARow(Step step) throws IOException, SQLException {
        Savepoint before = session.savepoint();
        try {
            return step.run(Clause.TRUE.sql());
        } catch (SQLException refusal) {
            if (SqlErrors.mayBeAboutARow(refusal)) {
                try {
                    session.connection().rollback(before);
                    bisect(step, 0, received - 1);
                } catch (RefusedRow found) {
                    throw found;
                } catch (SQLException e) {
                    refusal.addSuppressed(e);
                }
            }
            throw refusal;
        }
    }

    /** Rows that pass stay, since a later one may be refused only because of them. */
    private void bisect(Step step, long first, long last) throws IOException, SQLException {
        Savepoint before = session.savepoint();
        long middle = (first + last) / 2;
        try {
            step.run("S." + row + " BETWEEN " + first + " AND " + middle);
        } catch (SQLException e) {
            if (!SqlErrors.mayBeAboutARow(e)) {
                throw e;
            } else if (first == middle) {
                throw new RefusedRow(places.of(first), e);
            }
            session.connection().rollback(before);
            bisect(step, first, middle);
            return;
        }
        if (middle < last) {
            bisect(step, middle + 1, last);
        }
    }
}
