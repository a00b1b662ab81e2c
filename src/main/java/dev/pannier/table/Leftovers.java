package dev.pannier.table;

import dev.pannier.table.dialect.Catalog;
import dev.pannier.table.dialect.Clause;
import dev.pannier.table.dialect.Dialect;
import dev.pannier.table.dialect.Session;
import dev.pannier.table.dialect.SqlErrors;
import dev.pannier.table.dialect.TableName;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a load makes that no rollback removes. Each is noted in the state first, and undone if the load does not land. */
record Leftovers(Consumer<String> state) {
    private static final Logger LOG = LoggerFactory.getLogger(Leftovers.class);
    private static final String SCRATCH = "scratch ";
    private static final String CREATED = "created ";
    private static final String ADDED = "added:";

    void scratch(TableName table) {
        state.accept(SCRATCH + table.typed());
    }

    void created(TableName table) {
        state.accept(CREATED + table.typed());
    }

    void added(TableName table, String column) {
        state.accept(ADDED + URLEncoder.encode(column, StandardCharsets.UTF_8) + " " + table.typed());
    }

    /** A new table or column that has been given a value since stays. */
    static void discard(List<String> leftovers, Sessions sessions) {
        for (String leftover : leftovers) {
            String[] kindAndName = leftover.split(" ", 2);
            try (Session session = sessions.open()) {
                Optional<TableName> table = new Catalog(session.connection(), session.dialect()).locate(kindAndName[1]);
                if (table.isEmpty()) {
                    continue;
                }
                if (leftover.startsWith(ADDED)) {
                    String column = URLDecoder.decode(kindAndName[0].substring(ADDED.length()), StandardCharsets.UTF_8);
                    dropIfUnused(session, table.get(), column);
                } else if (leftover.startsWith(SCRATCH) || hasNoRow(session, table.get(), Clause.TRUE.sql())) {
                    session.execute("DROP TABLE " + session.dialect().quote(table.get()));
                }
                session.connection().commit();
            } catch (SQLException e) {
                throw sessions.failure(kindAndName[1], e);
            }
        }
    }

    /** A column that the database will not give up, as when a view has come to use it, must not stop every later run. */
    private static void dropIfUnused(Session session, TableName table, String column) throws SQLException {
        Dialect dialect = session.dialect();
        if (dialect.describe(session.connection(), table).columnNames().contains(column)
                && hasNoRow(session, table, dialect.quote(column) + " IS NOT NULL")) {
            try {
                session.execute("ALTER TABLE " + dialect.quote(table) + " DROP COLUMN " + dialect.quote(column));
            } catch (SQLException e) {
                if (SqlErrors.isTransient(e)) {
                    throw e;
                }
                LOG.warn(
                        "column {}, which a failed load added to table {}, stays: {}",
                        column,
                        table.name(),
                        SqlErrors.describe(e));
            }
        }
    }

    private static boolean hasNoRow(Session session, TableName table, String condition) throws SQLException {
        session.awaitTurn(table);
        return session.first(
                        Clause.of("SELECT 1 FROM " + session.dialect().quote(table) + " WHERE " + condition), _ -> true)
                .isEmpty();
    }
}
