package dev.pannier.table.source;

import dev.pannier.table.dialect.Dialect;
import dev.pannier.table.dialect.Queries;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;

/** SQL Server, written from Microsoft's documentation. */
final class SqlServerReading extends ReadDialect {
    /** The driver's {@code TRANSACTION_SNAPSHOT}. */
    private static final int SNAPSHOT = 0x1000;

    /** A {@code datetime} counts thirds of 10 ms, and is shown rounded. */
    private static final Duration ROUNDING = Duration.ofMillis(4);

    SqlServerReading(Dialect sql) {
        super(sql);
    }

    /** Without snapshots, the stricter levels would block the table's writers for the whole read. */
    @Override
    void begin(Connection connection, ZoneId zone) throws SQLException {
        String allowed = "SELECT snapshot_isolation_state FROM sys.databases WHERE name = DB_NAME()";
        if (Queries.list(connection, allowed, row -> row.getInt(1)).contains(1)) {
            connection.setTransactionIsolation(SNAPSHOT);
        }
        super.begin(connection, zone);
    }

    /** A query with WITH or ORDER BY cannot stand inside another here. */
    @Override
    List<Field> describe(Connection connection, String query) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(query)) {
            return fields(statement.getMetaData());
        }
    }

    @Override
    Relation.Condition atLeast(Field field, Object least) {
        return super.atLeast(field, least instanceof LocalDateTime time ? time.minus(ROUNDING) : least);
    }
}
