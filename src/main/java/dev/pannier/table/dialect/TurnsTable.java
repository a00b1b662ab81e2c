package dev.pannier.table.dialect;

import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Names;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/** Makes loads take turns where the database has no named locks, by locking a row of {@code pannier_turns}. */
final class TurnsTable {
    private final Session session;
    private final TableName turns;
    private final String turn;

    TurnsTable(Session session, TableName target) {
        this.session = session;
        this.turns = target.sibling(session.dialect.nameForNew("pannier_turns"));
        this.turn = Names.fold(target.name());
    }

    void take() throws SQLException {
        String quoted = session.dialect.quote(turns);
        if (!exists()) {
            String text = session.dialect.sqlType(session.connection, ColumnType.STRING, true);
            addUnlessOvertaken(Clause.of("CREATE TABLE " + quoted + " (turn " + text + " NOT NULL PRIMARY KEY)"));
        }
        if (!lock()) {
            addUnlessOvertaken(Clause.of("INSERT INTO " + quoted + " (turn) VALUES (", Clause.value(turn), ")"));
            lock();
        }
    }

    void await() throws SQLException {
        if (exists()) {
            lock();
        }
    }

    private void addUnlessOvertaken(Clause statement) throws SQLException {
        try {
            session.execute(statement);
            session.connection.commit();
        } catch (SQLException e) {
            session.connection.rollback();
            if (!exists() || (statement.sql().startsWith("INSERT") && !lock())) {
                throw e;
            }
        }
    }

    private boolean exists() throws SQLException {
        return new Catalog(session.connection, session.dialect).exists(turns);
    }

    /** False if the table has no row yet. A database that gives up on the lock sooner than asked is asked again. */
    private boolean lock() throws SQLException {
        long deadline = System.nanoTime() + session.patience.lock().toNanos();
        String sql = "UPDATE " + session.dialect.quote(turns) + " SET turn = turn WHERE turn = ?";
        while (true) {
            try (PreparedStatement statement = session.connection.prepareStatement(sql)) {
                statement.setString(1, turn);
                statement.setQueryTimeout(
                        (int) Math.max(1, session.patience.lock().toSeconds()));
                try {
                    return statement.executeUpdate() > 0;
                } finally {
                    // Some drivers apply it to the whole connection.
                    statement.setQueryTimeout(0);
                }
            } catch (SQLException e) {
                if (!SqlErrors.isLockTimeout(e) || System.nanoTime() - deadline > 0) {
                    throw e;
                }
            }
        }
    }
}
