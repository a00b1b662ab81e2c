package dev.pannier.table;

import dev.pannier.table.dialect.Clause;
import dev.pannier.table.dialect.Queries;
import dev.pannier.table.dialect.Session;
import dev.pannier.table.dialect.TableColumn;
import java.io.IOException;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The staged rows that differ from the table's, each marked with what to do. One pass over the table finds them, which
 * gives exact counts, and the statements that follow touch nothing else.
 */
final class Changes {
    static final int INSERT = 1;
    static final int UPDATE = 2;
    static final int DELETE = 3;

    private final TableLoad load;
    private final Session session;
    private final Staging staging;
    private final List<TableColumn> keys;
    private final List<TableColumn> columns;
    private final String name;
    private final String row;
    private final String change;
    private final @Nullable String matches;
    private final long[] counts = new long[DELETE + 1];

    /** Creates its scratch tables, so it comes before {@link TableLoad#begin}. */
    Changes(TableLoad load, Staging staging, List<TableColumn> keys) throws SQLException {
        this.load = load;
        this.session = load.session();
        this.staging = staging;
        this.keys = keys;
        columns = load.target().columns();
        TableColumn mark = session.numberColumn("pannier_change");
        row = session.dialect().quote(Session.ROW);
        change = session.dialect().quote(mark.name());
        name = load.createScratch(
                "changes", Stream.concat(columns.stream(), Stream.of(mark)).toList());
        matches = load.target().table().isUnique(keys) ? null : load.createScratch("matches", List.of(mark));
        if (matches != null) {
            session.index(matches, List.of(session.numberColumn(Session.ROW)));
        }
        if (matches != null || !session.joinsWithoutIndex()) {
            session.index(name, keys);
            staging.index(keys);
        }
        session.analyze(staging.name(), keys);
    }

    /** The condition that T and S differ in any of these columns. */
    static String differs(TableLoad load, List<TableColumn> columns) {
        Session session = load.session();
        return columns.stream()
                .map(column -> {
                    String quoted = session.dialect().quote(column.name());
                    return load.target().exists(column)
                            ? session.differs(column, "T." + quoted, "S." + quoted)
                            : "S." + quoted + " IS NOT NULL";
                })
                .reduce((one, other) -> one + " OR " + other)
                .orElse("1 = 0");
    }

    /** Assignments that give T these columns of S. */
    static Map<String, String> copies(Session session, List<TableColumn> columns) {
        Map<String, String> assignments = new LinkedHashMap<>();
        columns.forEach(column ->
                assignments.put(column.name(), "S." + session.dialect().quote(column.name())));
        return assignments;
    }

    /** Compares with the table's rows in scope; {@code ofMatch} is the SQL for what to do when a key is there. */
    void find(Clause scope, String ofMatch) throws SQLException {
        String ofNew = load.target().takesDeletes()
                ? "CASE WHEN S." + session.dialect().quote(Target.DELETE) + " = 1 THEN 0 ELSE " + INSERT + " END"
                : Integer.toString(INSERT);
        Clause table = Clause.of(load.rowsWhere(scope, "T"), " ON " + session.match(keys));
        String decision;
        Clause joined;
        if (matches == null) {
            String anyKey = "T." + session.dialect().quote(keys.getFirst().name());
            decision = "CASE WHEN " + anyKey + " IS NULL THEN " + ofNew + " ELSE " + ofMatch + " END";
            joined = table;
        } else {
            // Without a unique index a key may be there many times, and an inner join can scan the table just once.
            session.execute(Clause.of(
                    "INSERT INTO " + matches + " SELECT S." + row + ", MAX(" + ofMatch + ") FROM " + staging.name()
                            + " S JOIN ",
                    table,
                    " GROUP BY S." + row));
            decision = "COALESCE(M." + change + ", " + ofNew + ")";
            joined = Clause.of(matches + " M ON M." + row + " = S." + row);
        }
        Clause fill = Clause.of(
                "INSERT INTO " + name + " SELECT * FROM (SELECT S." + row + ", " + session.names("S.", columns) + ", "
                        + decision + " AS " + change + " FROM " + staging.name() + " S LEFT JOIN ",
                joined,
                ") X WHERE " + change + " <> 0");
        join(() -> session.execute(fill));
        Queries.list(
                session.connection(),
                "SELECT " + change + ", COUNT(*) FROM " + name + " GROUP BY " + change,
                kind -> counts[kind.getInt(1)] = kind.getLong(2));
    }

    private long join(Session.Join statement) throws SQLException {
        return matches == null && staging.isInOrderOf(keys) ? session.joinInOrder(statement) : statement.run();
    }

    long count(int kind) {
        return counts[kind];
    }

    /** The condition, on the table under its own name, that the input lacks a row's key. */
    Clause notInInput() throws SQLException {
        if (session.rollsBackDdl()) {
            staging.index(keys);
        }
        return Clause.of("NOT " + session.isIn(load.target().table(), staging.name(), keys, Clause.TRUE.sql()));
    }

    /** Marks the table's rows that meet the condition for deletion, and returns how many they are. */
    long addDeletes(Clause condition) throws SQLException {
        String keyNames = session.names("", keys);
        counts[DELETE] = session.execute(Clause.of(
                "INSERT INTO " + name + " (" + row + ", " + change + ", " + keyNames + ") SELECT -1, " + DELETE + ", "
                        + keyNames + " FROM " + load.tableSql() + " WHERE ",
                condition));
        return counts[DELETE];
    }

    Clause rowsToDelete() {
        return Clause.of("SELECT T.* FROM " + name + " S JOIN " + load.tableSql() + " T ON " + session.match(keys)
                + " WHERE " + is(DELETE));
    }

    /**
     * Updates in place, and returns how many rows were deleted. Deletes come first, to free unique values for other rows,
     * unless rows that refer to their own table must be pointed elsewhere before.
     */
    long apply(Map<String, String> assignments, Replacement.Guard beforeDeleting) throws IOException, SQLException {
        if (load.isDryRun()) {
            beforeDeleting.check();
            return counts[DELETE];
        }
        session.analyze(name, keys);
        if (load.target().refersToItself()) {
            insert(is(INSERT), counts[INSERT]);
            update(assignments);
            beforeDeleting.check();
            return delete();
        }
        beforeDeleting.check();
        long deleted = delete();
        update(assignments);
        insert(is(INSERT), counts[INSERT]);
        return deleted;
    }

    /** Deletes changed rows and inserts them anew, so that two of them can even swap a unique value. */
    void applyByRewriting() throws IOException, SQLException {
        if (!load.isDryRun()) {
            session.analyze(name, keys);
            if (counts[UPDATE] + counts[DELETE] > 0) {
                join(() -> session.delete(load.target().table(), name, keys, "NOT (" + is(INSERT) + ")"));
            }
            insert("NOT (" + is(DELETE) + ")", counts[INSERT] + counts[UPDATE]);
        }
    }

    private long delete() throws IOException, SQLException {
        return counts[DELETE] == 0
                ? 0
                : staging.blamingARow(rows ->
                        join(() -> session.delete(load.target().table(), name, keys, is(DELETE) + " AND " + rows)));
    }

    private void update(Map<String, String> assignments) throws IOException, SQLException {
        if (counts[UPDATE] > 0) {
            staging.blamingARow(rows -> join(
                    () -> session.update(load.target().table(), name, keys, is(UPDATE) + " AND " + rows, assignments)));
        }
    }

    private void insert(String condition, long count) throws IOException, SQLException {
        if (count > 0) {
            staging.insertFrom(name, condition);
        }
    }

    private String is(int kind) {
        return "S." + change + " = " + kind;
    }
}
