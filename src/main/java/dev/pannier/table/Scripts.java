package dev.pannier.table;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.PannierException;
import dev.pannier.run.RunTime;
import dev.pannier.table.dialect.Product;
import dev.pannier.table.dialect.Queries;
import dev.pannier.table.dialect.Session;
import dev.pannier.table.dialect.SqlErrors;
import dev.pannier.table.dialect.SqlText;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;
import java.util.regex.Pattern;

/** The user's own SQL around a load. Each may be empty, or hold several statements with semicolons between them. */
public record Scripts(String before, String after, String afterCommit) {
    private static final Pattern ENDS_TRANSACTION = Pattern.compile(
            "(?is)(commit|end|abort|start\\s+transaction|begin\\s+(tran\\w*|work)|set\\s+(session\\s+|@@)?autocommit)\\b.*"
                    + "|begin|rollback(?!.*\\bto\\b)\\b.*");
    private static final Pattern DDL =
            Pattern.compile("(?is)((create|drop)\\s+(?!temporary\\b)\\w+|alter|truncate|rename"
                    + "|analyze|optimize|repair|grant|revoke|lock|unlock|flush|comment)\\b.*");

    /** Refuses a statement that would commit half a load. */
    void checkFor(Session session) {
        Map.of("before", before, "after", after).forEach((option, script) -> {
            for (String statement : SqlText.statements(script, session.dialect().product())) {
                if (ENDS_TRANSACTION.matcher(statement).matches()
                        || (!session.rollsBackDdl() && DDL.matcher(statement).matches())) {
                    throw new ConfigurationException(
                            option + " runs inside the load's transaction, which \"" + statement
                                    + "\" would end in this database. Move it to afterCommit, or use DELETE in place of TRUNCATE");
                }
            }
        });
    }

    static void run(String option, String script, Connection connection) throws SQLException {
        for (String statement : SqlText.statements(script, Product.of(connection))) {
            try {
                Queries.execute(connection, statement);
            } catch (SQLException e) {
                if (SqlErrors.isTransient(e) || SqlErrors.isLockTimeout(e)) {
                    throw e;
                }
                throw new PannierException(
                        "the " + option + " statement \"" + statement + "\" failed: " + SqlErrors.describe(e), e);
            }
        }
    }

    /** With {@code {run:PATTERN}} filled in. */
    Scripts at(Instant time, ZoneId zone) {
        return new Scripts(
                RunTime.fill(before, time, zone),
                RunTime.fill(after, time, zone),
                RunTime.fill(afterCommit, time, zone));
    }
}
