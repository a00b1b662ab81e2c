package dev.pannier.table.source;

import dev.pannier.rows.BadValueException;
import dev.pannier.rows.Batch;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ColumnType.Kind;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.Vector;
import dev.pannier.rows.text.ValueParser;
import dev.pannier.rows.text.ValuePrinter;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;

/** One column of a cursor, and the arithmetic of its values, which are boxed as {@link Vector#get} does. */
record Cursor(Field field, int index) {
    /** No zone is further ahead of UTC. */
    private static final Duration EASTERNMOST = Duration.ofHours(14);

    private static final Duration CLOCKS_DISAGREE = Duration.ofMinutes(1);
    private static final Duration LOOK_BACK = Duration.ofMinutes(15);
    private static final LocalDateTime LONG_AGO = LocalDateTime.of(1, 1, 2, 0, 0);

    Cursor {
        Kind kind = field.kind();
        if (kind == Kind.BOOLEAN || kind == Kind.TIME || kind == Kind.JSON) {
            throw new ConfigurationException("the cursor " + field.name() + " is a " + field.type()
                    + ", which does not keep growing; name an id or a timestamp, or use read=changed");
        }
    }

    Kind kind() {
        return field.holdsTimes() ? Kind.TIMESTAMP : field.kind();
    }

    boolean isTime() {
        return kind() == Kind.DATE || isClock();
    }

    boolean isClock() {
        return kind() == Kind.TIMESTAMP || kind() == Kind.INSTANT;
    }

    /** True for text and bytes, whose order only the database knows for certain. */
    boolean isOpaque() {
        return kind() == Kind.STRING || kind() == Kind.BYTES;
    }

    /** A clock without a zone may be set back an hour. */
    Duration usualLookBack() {
        return kind() == Kind.TIMESTAMP ? LOOK_BACK.plusHours(1) : LOOK_BACK;
    }

    Vector values(Batch batch) {
        if (!field.holdsTimes()) {
            return batch.column(index);
        }
        BytesVector text = (BytesVector) batch.column(index);
        Vector times = Vector.of(ColumnType.TIMESTAMP, batch.size());
        ValueParser parser = ValueParser.of(ColumnType.INSTANT, new Spelling(null, ZoneOffset.UTC));
        for (int row = 0; row < batch.size(); row++) {
            try {
                parser.parse(text.array(), text.start(row), text.end(row), times);
            } catch (BadValueException notATime) {
                times.addNull();
            }
        }
        return times;
    }

    @SuppressWarnings("unchecked")
    static int compare(Object left, Object right) {
        return left instanceof byte[] bytes
                ? Arrays.compareUnsigned(bytes, (byte[]) right)
                : ((Comparable<Object>) left).compareTo(right);
    }

    String print(Object value) {
        Vector one = Vector.of(ColumnType.of(kind()), 1);
        one.add(value);
        return Objects.requireNonNull(ValuePrinter.text(one, 0));
    }

    /** A clock's value may be written as a date, and with or without a zone. */
    Object parse(String text, ZoneId zone) {
        Optional<Object> value = parse(text, kind(), zone);
        if (value.isEmpty() && isClock()) {
            value = parse(text, Kind.INSTANT, zone)
                    .map(Instant.class::cast)
                    .or(() -> parse(text, Kind.DATE, zone)
                            .map(date -> ((LocalDate) date).atStartOfDay(zone).toInstant()))
                    .map(instant -> kind() == Kind.INSTANT ? instant : LocalDateTime.ofInstant(instant, zone));
        }
        return value.orElseThrow(() -> new PannierException("the position \"" + text + "\" is not a "
                + ColumnType.of(kind()) + ", as the cursor " + field.name()
                + " is; correct startAfter, or set another with: pannier state rewind"));
    }

    private static Optional<Object> parse(String text, Kind kind, ZoneId zone) {
        Vector one = Vector.of(ColumnType.of(kind), 1);
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        try {
            ValueParser.of(one.type(), new Spelling(null, zone)).parse(bytes, 0, bytes.length, one);
            return Optional.ofNullable(one.get(0));
        } catch (BadValueException _) {
            return Optional.empty();
        }
    }

    /** For a query's parameter when everything is to be read. */
    Object lowest() {
        return switch (kind()) {
            case LONG -> Long.MIN_VALUE;
            case DOUBLE -> -Double.MAX_VALUE;
            case DECIMAL -> BigDecimal.TEN.pow(37).negate();
            case DATE -> LONG_AGO.toLocalDate();
            case TIMESTAMP -> LONG_AGO;
            case INSTANT -> LONG_AGO.toInstant(ZoneOffset.UTC);
            case BYTES -> new byte[0];
            default -> "";
        };
    }

    /** For a query's parameter, so that the value itself is found whether the query says > or >=. */
    Object justBelow(Object value) {
        return switch (kind()) {
            case LONG -> (Long) value == Long.MIN_VALUE ? value : (Object) ((Long) value - 1);
            case DOUBLE -> Math.nextDown((Double) value);
            case DECIMAL -> ((BigDecimal) value).subtract(((BigDecimal) value).ulp());
            case DATE, TIMESTAMP, INSTANT -> minus(value, Duration.ofNanos(1000));
            default -> value;
        };
    }

    /** For a time. */
    Object minus(Object value, Duration span) {
        if (value instanceof LocalDate date) {
            return date.atStartOfDay().minus(span).toLocalDate();
        }
        return value instanceof Instant instant ? instant.minus(span) : ((LocalDateTime) value).minus(span);
    }

    /** Where to read from once all rows up to this value are sent. A clock moves on, but other values may come again. */
    Object floorAfter(Object value) {
        boolean isClockReading =
                isClock() && !asInstant(value).truncatedTo(ChronoUnit.MINUTES).equals(asInstant(value));
        return isClockReading ? minus(value, Duration.ofNanos(-1)) : value;
    }

    /** The highest time that a clock anywhere could show now. A row beyond it must not drag the position along. */
    Optional<Object> latestPossible(Instant now) {
        LocalDateTime local = LocalDateTime.ofInstant(now.plus(EASTERNMOST).plus(CLOCKS_DISAGREE), ZoneOffset.UTC);
        return switch (kind()) {
            case INSTANT -> Optional.of(now.plus(CLOCKS_DISAGREE));
            case TIMESTAMP -> Optional.of(local);
            case DATE -> Optional.of(local.toLocalDate());
            default -> Optional.empty();
        };
    }

    /** True if the value counts whole seconds, and a clock in some zone may still have shown it at that time. */
    boolean mayBeTheSameSecond(Object value, Instant time) {
        if (!isClock() || !asInstant(value).truncatedTo(ChronoUnit.SECONDS).equals(asInstant(value))) {
            return false;
        }
        long apart = time.getEpochSecond() - asInstant(value).getEpochSecond();
        long tolerance = 5;
        return Math.abs(apart) <= EASTERNMOST.toSeconds() + tolerance
                && Math.floorMod(apart + tolerance, Duration.ofMinutes(15).toSeconds()) <= 2 * tolerance;
    }

    private static Instant asInstant(Object value) {
        return value instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) value;
    }
}
