package dev.pannier.table;

import dev.pannier.rows.ColumnType;
import dev.pannier.run.Advance;
import dev.pannier.run.Mark;
import dev.pannier.run.OvertakenException;
import dev.pannier.run.StreamKey;
import dev.pannier.table.dialect.Catalog;
import dev.pannier.table.dialect.Clause;
import dev.pannier.table.dialect.Dialect;
import dev.pannier.table.dialect.Queries;
import dev.pannier.table.dialect.Session;
import dev.pannier.table.dialect.TableName;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The positions of one table's loads, kept beside it in {@code pannier_runs} and moved in the load's transaction. */
final class RunsTable {
    private final Session session;
    private final TableName target;
    private final TableName name;
    private final String sql;

    RunsTable(Session session, TableName target) {
        this.session = session;
        this.target = target;
        name = target.sibling(session.dialect().nameForNew("pannier_runs"));
        sql = session.dialect().quote(name);
    }

    boolean exists() throws SQLException {
        return new Catalog(session.connection(), session.dialect()).exists(name);
    }

    /** Loads of other tables may want it at the same moment, so they take turns. */
    void create() throws SQLException {
        session.takeTurn(name);
        if (!exists()) {
            Dialect dialect = session.dialect();
            String key = dialect.sqlType(session.connection(), ColumnType.STRING, true) + " NOT NULL";
            session.execute("CREATE TABLE " + sql + " (stream_id " + key + ", slot " + key + ", table_name " + key
                    + ", commits " + dialect.sqlType(session.connection(), ColumnType.LONG, false)
                    + " NOT NULL, attempt_id " + key + ", reached "
                    + dialect.sqlType(session.connection(), ColumnType.STRING, false)
                    + ", PRIMARY KEY (stream_id, slot))" + dialect.tableOptions());
        }
    }

    Map<String, Mark> marks(StreamKey stream) throws SQLException {
        Map<String, Mark> marks = new HashMap<>();
        // Some databases store an empty string as NULL, so each slot has a character before it.
        Queries.list(
                        session.connection(),
                        "SELECT slot, commits, attempt_id, reached FROM " + sql + " WHERE stream_id = ?",
                        row -> Map.entry(
                                row.getString(1).substring(1),
                                new Mark(
                                        row.getLong(2),
                                        row.getString(3),
                                        Objects.requireNonNullElse(row.getString(4), ""))),
                        stream.id())
                .forEach(mark -> marks.put(mark.getKey(), mark.getValue()));
        return marks;
    }

    /** The caller has the table's turn, so nobody else can move the marks between the comparison and the commit. */
    void advance(Advance advance) throws SQLException {
        Map<String, Mark> present = marks(advance.stream());
        Clause stream = Clause.value(advance.stream().id());
        for (Map.Entry<String, Mark> next : advance.next().entrySet()) {
            if (!Objects.equals(present.get(next.getKey()), advance.expected().get(next.getKey()))) {
                throw new OvertakenException();
            }
            Clause slot = Clause.value("/" + next.getKey());
            Mark mark = next.getValue();
            session.execute(Clause.of("DELETE FROM " + sql + " WHERE stream_id = ", stream, " AND slot = ", slot));
            session.execute(new Clause(
                    "INSERT INTO " + sql
                            + " (stream_id, slot, table_name, commits, attempt_id, reached) VALUES (?, ?, ?, ?, ?, ?)",
                    List.of(
                            advance.stream().id(),
                            "/" + next.getKey(),
                            target.name(),
                            mark.sequence(),
                            mark.attemptId(),
                            mark.position())));
        }
    }

    /** A table that is created anew holds nothing of what was loaded under its name before. */
    void forgetAll() throws SQLException {
        if (exists()) {
            session.execute(Clause.of("DELETE FROM " + sql + " WHERE table_name = ", Clause.value(target.name())));
        }
    }
}
