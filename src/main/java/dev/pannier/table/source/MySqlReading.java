package dev.pannier.table.source;

import dev.pannier.rows.BadValueException;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.TimestampVector;
import dev.pannier.rows.Vector;
import dev.pannier.rows.text.ValueParser;
import dev.pannier.table.dialect.Dialect;
import dev.pannier.table.dialect.Queries;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** MariaDB and MySQL. The session keeps its zone, so that NOW() in a user's SQL means what it does elsewhere. */
final class MySqlReading extends ReadDialect {
    private static final int ACCESS_DENIED = 1227;
    private static final Pattern ENDS_IN_ORDER = Pattern.compile("(?is).*\\border\\s+by\\b(?!.*\\b(limit|fetch)\\b).*");

    MySqlReading(Dialect sql) {
        super(sql);
    }

    /** Told only to a user who has the PROCESS privilege. */
    @Override
    Activity activity(Connection connection, Activity.Patience patience) throws SQLException {
        Instant now = Instant.now();
        String query = "SELECT COALESCE(TIMESTAMPDIFF(SECOND, MIN(trx_started), NOW()) + 1, 0)"
                + " FROM information_schema.innodb_trx WHERE trx_rows_modified > 0";
        try {
            long seconds =
                    Queries.list(connection, query, row -> row.getLong(1)).getFirst();
            return new Activity(now, Duration.ofSeconds(Math.max(0, seconds)), 0, 0);
        } catch (SQLException e) {
            if (e.getErrorCode() == ACCESS_DENIED
                    || String.valueOf(e.getSQLState()).startsWith("42")) {
                return Activity.untold();
            }
            throw e;
        }
    }

    /** The server would otherwise hang up on a sink that takes no row for a minute. */
    @Override
    void begin(Connection connection, ZoneId zone) throws SQLException {
        super.begin(connection, zone);
        Queries.execute(connection, "SET net_write_timeout = 86400");
        Queries.execute(connection, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
    }

    /**
     * The driver turns zero dates into NULL and moves times by zones, the server prints only six digits of a FLOAT, and a
     * TIMESTAMP shown in a zone is ambiguous for an hour each year.
     */
    @Override
    String expression(Field field, String column) {
        return switch (field.kind()) {
            case DATE, TIME, TIMESTAMP -> "CAST(" + column + " AS BINARY)";
            case INSTANT -> "IF(" + column + " <=> NULL, NULL, COALESCE(UNIX_TIMESTAMP(" + column + "), 0))";
            case DOUBLE -> isFloat(field) ? column + " + 0e0" : column;
            default -> column;
        };
    }

    private static boolean isFloat(Field field) {
        return field.typeName().startsWith("float");
    }

    @Override
    String keepingOrder(String query) {
        return ENDS_IN_ORDER.matcher(query).matches() ? query + " LIMIT 18446744073709551615" : query;
    }

    @Override
    Transfer transfer(List<Field> fields, Selection.ZeroDates zeroDates) {
        return new JdbcTransfer(
                fields, fields.stream().map(field -> reader(field, zeroDates)).toList());
    }

    private static CellReader reader(Field field, Selection.ZeroDates zeroDates) {
        return switch (field.kind()) {
            case DATE, TIME, TIMESTAMP -> {
                ValueParser parser = ValueParser.of(field.type(), Spelling.USUAL);
                yield (row, column, into) -> {
                    byte[] text = row.getBytes(column);
                    if (text == null) {
                        into.addNull();
                    } else if (hasZeroAfter(4, text) || hasZeroAfter(7, text)) {
                        addZero(zeroDates, into);
                    } else {
                        parser.parse(text, 0, text.length, into);
                    }
                };
            }
            case INSTANT -> (row, column, into) -> addInstant(row.getBigDecimal(column), zeroDates, into);
            case DOUBLE -> isFloat(field) ? CellReader::readFloat : CellReader.standard(field);
            default -> CellReader.standard(field);
        };
    }

    /** Whether a month or day of 00 follows the dash at this index. */
    private static boolean hasZeroAfter(int dash, byte[] date) {
        return date.length > dash + 2 && date[dash] == '-' && date[dash + 1] == '0' && date[dash + 2] == '0';
    }

    private static void addInstant(@Nullable BigDecimal seconds, Selection.ZeroDates zeroDates, Vector into) {
        if (seconds == null) {
            into.addNull();
        } else if (seconds.signum() == 0) {
            addZero(zeroDates, into);
        } else {
            long micros = seconds.movePointRight(6).longValue();
            ((TimestampVector) into).addTimestamp(micros / 1_000_000, (int) (micros % 1_000_000) * 1000);
        }
    }

    private static void addZero(Selection.ZeroDates zeroDates, Vector into) {
        if (zeroDates == Selection.ZeroDates.REJECT) {
            throw new BadValueException("is not a real date; set zeroDates=null to read such dates as NULL");
        }
        into.addNull();
    }

    /** An instant is compared as the session's local time, so it is taken as early as a clock set back may show it. */
    @Override
    String parameter(Object value, List<Object> values) {
        return switch (value) {
            case Instant instant -> {
                BigDecimal seconds = BigDecimal.valueOf(instant.getEpochSecond())
                        .add(BigDecimal.valueOf(Math.ceilDiv(instant.getNano(), 1000), 6));
                values.addAll(List.of(seconds, seconds));
                yield "COALESCE(LEAST(FROM_UNIXTIME(?), FROM_UNIXTIME(? + 3600) - INTERVAL 1 HOUR),"
                        + " TIMESTAMP '1000-01-01 00:00:00')";
            }
            case LocalDateTime time -> {
                values.add(time.plusNanos(999).truncatedTo(ChronoUnit.MICROS).toString());
                yield "CAST(? AS DATETIME(6))";
            }
            case LocalDate date -> {
                values.add(date.toString());
                yield "CAST(? AS DATE)";
            }
            default -> super.parameter(value, values);
        };
    }

    @Override
    Optional<Relation.Condition> outOfOrder(Field field) {
        ColumnType.Kind kind = field.kind();
        if (kind != ColumnType.Kind.DATE && kind != ColumnType.Kind.TIMESTAMP && kind != ColumnType.Kind.INSTANT) {
            return super.outOfOrder(field);
        }
        return Optional.of((column, _) -> column + " IS NULL OR " + column + " = 0");
    }
}
