package dev.pannier.camel.stock;

import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ColumnType.Kind;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.Vector;
import dev.pannier.rows.text.ValueParser;
import dev.pannier.rows.text.ValuePrinter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Maps the Java values of stock steps to column types. */
final class JavaValues {
    private static final Set<Kind> NUMBERS = Set.of(Kind.LONG, Kind.DOUBLE, Kind.DECIMAL);
    private static final Map<Class<?>, ColumnType> TYPES = Map.of(
            Boolean.class, ColumnType.BOOLEAN,
            Long.class, ColumnType.LONG,
            Double.class, ColumnType.DOUBLE,
            BigDecimal.class, ColumnType.ANY_DECIMAL,
            byte[].class, ColumnType.BYTES,
            LocalDate.class, ColumnType.DATE,
            LocalTime.class, ColumnType.TIME,
            LocalDateTime.class, ColumnType.TIMESTAMP,
            Instant.class, ColumnType.INSTANT);

    private static final Map<ColumnType, ValueParser> PARSERS = new ConcurrentHashMap<>();

    private JavaValues() {}

    /** The value as one of the classes that a vector boxes to; anything unknown becomes its text. */
    static @Nullable Object plain(@Nullable Object value) {
        if (value == null || value instanceof String || TYPES.containsKey(value.getClass())) {
            return value;
        } else if (value instanceof Integer || value instanceof Short || value instanceof Byte) {
            return ((Number) value).longValue();
        } else if (value instanceof Float) {
            return Double.valueOf(value.toString());
        } else if (value instanceof BigInteger whole) {
            return new BigDecimal(whole);
        } else if (value instanceof java.sql.Timestamp timestamp) {
            return timestamp.toLocalDateTime();
        } else if (value instanceof java.sql.Date date) {
            return date.toLocalDate();
        } else if (value instanceof java.sql.Time time) {
            return time.toLocalTime().withNano(Math.floorMod(time.getTime(), 1000) * 1_000_000);
        } else if (value instanceof java.util.Date date) {
            return date.toInstant();
        } else if (value instanceof OffsetDateTime || value instanceof ZonedDateTime) {
            return Instant.from((TemporalAccessor) value);
        }
        return large(value);
    }

    private static Object large(Object value) {
        try {
            if (value instanceof Clob text) {
                return text.getSubString(1, Math.toIntExact(text.length()));
            }
            return value instanceof Blob bytes ? bytes.getBytes(1, Math.toIntExact(bytes.length())) : value.toString();
        } catch (SQLException e) {
            throw new PannierException("a large value could not be read: " + e.getMessage(), e);
        }
    }

    /** Text stays untyped, since a CSV's numbers and dates arrive that way. */
    static ColumnType typeOf(Object plain) {
        return TYPES.getOrDefault(plain.getClass(), ColumnType.UNTYPED);
    }

    /** A type for a column that holds both, as SQLite's may. */
    static ColumnType wider(ColumnType first, ColumnType second) {
        if (first.equals(second)) {
            return first;
        }
        return NUMBERS.contains(first.kind()) && NUMBERS.contains(second.kind())
                ? ColumnType.ANY_DECIMAL
                : ColumnType.UNTYPED;
    }

    /** A value of another type than the vector's goes by way of its text, so it arrives exactly or is refused. */
    static void add(@Nullable Object plain, Vector into) {
        if (plain == null || typeOf(plain).kind() == into.type().kind()) {
            into.add(plain);
            return;
        }
        byte[] text = Objects.requireNonNull(text(plain)).getBytes(StandardCharsets.UTF_8);
        PARSERS.computeIfAbsent(into.type(), type -> ValueParser.of(type, Spelling.USUAL))
                .parse(text, 0, text.length, into);
    }

    static @Nullable String text(@Nullable Object plain) {
        if (plain == null || plain instanceof String) {
            return (String) plain;
        }
        Vector one = Vector.of(typeOf(plain), 1);
        one.add(plain);
        return ValuePrinter.text(one, 0);
    }
}
