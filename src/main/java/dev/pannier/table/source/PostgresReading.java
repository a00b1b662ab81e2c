package dev.pannier.table.source;

import dev.pannier.table.dialect.Dialect;
import dev.pannier.table.dialect.Queries;
import dev.pannier.table.dialect.TableName;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** PostgreSQL, which is read through a binary COPY. */
final class PostgresReading extends ReadDialect {
    private static final Set<String> SENT_AS_TEXT = Set.of("text", "varchar", "bpchar", "name", "json");
    private static final int LOOKS_AT_WRITERS = 10;
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(30);

    /**
     * None of this needs a privilege, though only the same user's start times are shown. A snapshot's xmax follows the
     * last transaction that ended, so its age is added to reach the next id without using one up.
     */
    private static final String ACTIVITY = """
            SELECT (SELECT coalesce(extract(epoch FROM clock_timestamp() - min(xact_start)) * 1000, 0)::int8
                    FROM pg_stat_activity
                    WHERE datname = current_database() AND pid <> pg_backend_pid() AND usesysid IS NOT NULL),
                   txid_snapshot_xmin(s),
                   txid_snapshot_xmax(s) + age((txid_snapshot_xmax(s) % 4294967296)::text::xid)
            FROM txid_current_snapshot() s""";

    PostgresReading(Dialect sql) {
        super(sql);
    }

    @Override
    boolean holdsRowsOfItsOwn(Connection connection, TableName table) throws SQLException {
        String query = "SELECT relkind IN ('r', 'p') AND NOT relispartition FROM pg_class WHERE oid = ?::regclass";
        return Queries.list(connection, query, row -> row.getBoolean(1), sql().quote(table))
                .contains(true);
    }

    @Override
    Activity activity(Connection connection, Activity.Patience patience) throws SQLException {
        Activity first = look(connection);
        long oldestId = first.oldestId();
        int looks = patience == Activity.Patience.BRIEF ? LOOKS_AT_WRITERS : 0;
        for (; looks > 0 && oldestId < first.nextId(); looks--) {
            LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
            oldestId = look(connection).oldestId();
        }
        return new Activity(first.time(), first.oldestAge(), oldestId, first.nextId());
    }

    private static Activity look(Connection connection) throws SQLException {
        Instant now = Instant.now();
        Activity activity = Queries.list(
                        connection,
                        ACTIVITY,
                        row -> new Activity(now, Duration.ofMillis(row.getLong(1)), row.getLong(2), row.getLong(3)))
                .getFirst();
        if (!connection.getAutoCommit()) {
            connection.rollback();
        }
        return activity;
    }

    /** The driver would leave the session in the JVM's zone, and a scan could start wherever another has got to. */
    @Override
    void begin(Connection connection, ZoneId zone) throws SQLException {
        super.begin(connection, zone);
        String timeZone = zone.normalized() instanceof ZoneOffset offset
                ? "INTERVAL '" + offset.getId().replace("Z", "+00:00") + "' HOUR TO MINUTE"
                : text(zone.getId());
        Queries.execute(
                connection,
                "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL synchronize_seqscans = off;"
                        + " SET LOCAL TIME ZONE " + timeZone);
    }

    @Override
    String expression(Field field, String column) {
        return switch (field.kind()) {
            case STRING, JSON -> SENT_AS_TEXT.contains(field.typeName()) ? column : column + "::text";
            case LONG -> field.typeName().equals("oid") ? column + "::int8" : column;
            default -> column;
        };
    }

    @Override
    Transfer transfer(List<Field> fields, Selection.ZeroDates zeroDates) {
        return new CopyTransfer(fields);
    }

    /** COPY takes no parameters, so values go as typed constants. */
    @Override
    String parameter(Object value, List<Object> values) {
        return switch (value) {
            case LocalDate date -> "DATE '" + date + "'";
            case LocalDateTime time -> "TIMESTAMP '" + time.plusNanos(999).truncatedTo(ChronoUnit.MICROS) + "'";
            case Instant time -> "TIMESTAMPTZ '" + time.plusNanos(999).truncatedTo(ChronoUnit.MICROS) + "'";
            case byte[] bytes -> "decode('" + HexFormat.of().formatHex(bytes) + "', 'hex')";
            case BigDecimal decimal -> "(" + decimal.toPlainString() + ")";
            case Number number -> "(" + number + ")";
            default -> text(value.toString());
        };
    }

    /** The E form means the same whatever {@code standard_conforming_strings} says. */
    private static String text(String value) {
        return "E'" + value.replace("\\", "\\\\").replace("'", "''") + "'";
    }
}
