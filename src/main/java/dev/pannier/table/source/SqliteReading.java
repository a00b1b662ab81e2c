package dev.pannier.table.source;

import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ColumnType.Kind;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.table.dialect.Dialect;
import dev.pannier.table.dialect.Queries;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** SQLite, where any column can hold any value and times are text. */
final class SqliteReading extends ReadDialect {
    private static final int SAMPLE_ROWS = 200;
    private static final Pattern TIME =
            Pattern.compile("\\d{4}-\\d\\d-\\d\\d[ T]\\d\\d:\\d\\d(:\\d\\d(\\.\\d+)?)?(Z|[+-]\\d\\d:\\d\\d)?");
    private static final Pattern ZONED = Pattern.compile(".{16,}(Z|[+-]\\d\\d:\\d\\d)");

    private final boolean storesUtf8;

    SqliteReading(Dialect sql, Connection connection) throws SQLException {
        super(sql);
        storesUtf8 = Queries.list(connection, "PRAGMA encoding", row -> row.getString(1))
                .contains("UTF-8");
    }

    /** Below every value, so that the query has rows to judge by. */
    @Override
    String standIn() {
        return "-9e999";
    }

    /** What the declarations leave open is told from the first rows. */
    @Override
    List<Field> describe(Connection connection, String query) throws SQLException {
        List<Field> declared = super.describe(connection, query);
        List<List<Object>> samples = new ArrayList<>();
        declared.forEach(_ -> samples.add(new ArrayList<>()));
        List<Field> fields = new ArrayList<>();
        try (PreparedStatement statement =
                connection.prepareStatement("SELECT * FROM (" + query + "\n) LIMIT " + SAMPLE_ROWS)) {
            if (statement.getParameterMetaData().getParameterCount() > 0) {
                throw new ConfigurationException(
                        "query has a parameter that nothing sets; write the cursor as :cursor");
            }
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    for (int i = 0; i < samples.size(); i++) {
                        Object value = rows.getObject(i + 1);
                        if (value != null) {
                            samples.get(i).add(shortened(value));
                        }
                    }
                }
            }
        }
        for (int i = 0; i < declared.size(); i++) {
            fields.add(judge(declared.get(i), samples.get(i)));
        }
        // A lock kept until the rows are read would stop a sink in the same file from getting ready.
        connection.commit();
        return fields;
    }

    private static Object shortened(Object value) {
        if (value instanceof String text && text.length() > 50) {
            return "";
        }
        return value instanceof byte[] ? new byte[0] : value;
    }

    /** The driver calls a column without a declared type NUMERIC. */
    private static Field judge(Field field, List<Object> sample) {
        if (field.typeName().equals("numeric") && field.type().precision() == 0) {
            return field.withType(typeOf(sample));
        }
        String first = sample.isEmpty() ? "" : sample.getFirst().toString();
        if (field.kind() == Kind.TIMESTAMP && ZONED.matcher(first).matches()) {
            return field.withType(ColumnType.INSTANT);
        }
        boolean holdsTimes = field.kind() == Kind.STRING && TIME.matcher(first).matches();
        return new Field(field.name(), field.type(), field.typeName(), field.nullable(), holdsTimes);
    }

    private static ColumnType typeOf(List<Object> sample) {
        if (!sample.isEmpty() && sample.stream().allMatch(Number.class::isInstance)) {
            return ColumnType.ANY_DECIMAL;
        }
        return !sample.isEmpty() && sample.stream().allMatch(byte[].class::isInstance)
                ? ColumnType.BYTES
                : ColumnType.UNTYPED;
    }

    @Override
    Transfer transfer(List<Field> fields, Selection.ZeroDates zeroDates) {
        return new JdbcTransfer(fields, fields.stream().map(this::reader).toList());
    }

    private CellReader reader(Field field) {
        if (field.kind() == Kind.BYTES) {
            return (row, column, into) -> into.add(row.getBytes(column));
        }
        return new SqliteCells(field, storesUtf8);
    }

    /** A time becomes the day before, which sorts before it whichever way and in whichever zone it is written. */
    @Override
    String parameter(Object value, List<Object> values) {
        Object bound = value;
        if (value instanceof BigDecimal decimal) {
            boolean whole = decimal.stripTrailingZeros().scale() <= 0
                    && decimal.toBigInteger().bitLength() < Long.SIZE;
            bound = whole ? (Object) decimal.longValue() : (Object) Math.nextDown(decimal.doubleValue());
        } else if (local(value) instanceof LocalDateTime time) {
            bound = time.toLocalDate().minusDays(1).toString();
        } else if (value instanceof LocalDate) {
            bound = value.toString();
        }
        return super.parameter(bound, values);
    }

    /** For a time, the day finds the rows through an index, and julianday then narrows them down. */
    @Override
    Relation.Condition atLeast(Field field, Object least) {
        if (local(least) instanceof LocalDateTime time) {
            return (column, values) -> column + " >= " + parameter(time, values)
                    + " AND coalesce(julianday(" + column + ") >= julianday("
                    + parameter(time.minusNanos(2_000_000).toString(), values) + "), 1)";
        }
        return field.typeName().equals("decimal_text")
                ? (column, values) -> "CAST(" + column + " AS NUMERIC) >= " + parameter(least, values)
                : super.atLeast(field, least);
    }

    private static Object local(Object value) {
        return value instanceof Instant instant ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC) : value;
    }

    /** Numbers, and the empty string, sort before every date. */
    @Override
    Optional<Relation.Condition> outOfOrder(Field field) {
        boolean temporal = field.holdsTimes()
                || field.kind() == Kind.DATE
                || field.kind() == Kind.TIMESTAMP
                || field.kind() == Kind.INSTANT;
        return temporal
                ? Optional.of((column, _) -> column + " IS NULL OR " + column + " <= ''")
                : super.outOfOrder(field);
    }
}
