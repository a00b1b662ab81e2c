package dev.pannier.table;

import dev.pannier.run.Advance;
import dev.pannier.run.Staged;
import dev.pannier.run.UnknownOutcomeException;
import dev.pannier.table.dialect.Session;
import dev.pannier.table.dialect.SqlErrors;
import dev.pannier.table.dialect.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/** A load that lacks only its COMMIT. */
record Uncommitted(Sessions sessions, Session session, TableName table, boolean madeItsTarget, Scripts scripts)
        implements Staged.Transaction {
    @Override
    public void abort() {
        session.close();
    }

    @Override
    public void commit(Optional<Advance> advance) {
        boolean sent = false;
        try (session) {
            if (advance.isPresent()) {
                runsTable().advance(advance.get());
            }
            sent = true;
            session.connection().commit();
        } catch (SQLException e) {
            if (sent && !SqlErrors.isRefusal(e)) {
                throw new UnknownOutcomeException(
                        "the connection to " + sessions.database().describe() + " was lost while"
                                + " committing, so table " + table.name()
                                + " holds either all of the load or none of it",
                        e);
            }
            throw sessions.failure(table.name(), e);
        }
    }

    private RunsTable runsTable() throws SQLException {
        RunsTable runs = new RunsTable(session, table);
        if (runs.exists()) {
            return runs;
        } else if (session.rollsBackDdl()) {
            runs.create();
        } else {
            try (Session aside = sessions.open()) {
                new RunsTable(aside, table).create();
                aside.connection().commit();
            }
        }
        return runs;
    }

    /** Outside any transaction, as VACUUM and the like demand. */
    @Override
    public void afterCommit() {
        if (!scripts.afterCommit().isBlank()) {
            try (Connection connection = sessions.database().connect()) {
                connection.setAutoCommit(true);
                Scripts.run("afterCommit", scripts.afterCommit(), connection);
            } catch (SQLException e) {
                throw sessions.database().failure("afterCommit failed", e);
            }
        }
    }
}
