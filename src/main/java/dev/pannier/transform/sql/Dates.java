package dev.pannier.transform.sql;

import dev.pannier.rows.BadValueException;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ColumnType.Kind;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.DecimalVector;
import dev.pannier.rows.LongVector;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.TimestampVector;
import dev.pannier.rows.Vector;
import dev.pannier.rows.text.ValuePrinter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The functions of dates and times. An instant's fields are those of a clock in the step's zone. */
final class Dates {
    private static final long DAY_SECONDS = 86_400;
    private static final long SECOND_NANOS = 1_000_000_000;
    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
    private static final Pattern INTERVAL_PART = Pattern.compile("\\s*([+-]?\\d{1,9})\\s*([a-z]+?)s?(?:\\s+|$)");

    private Dates() {}

    static Term datePart(Term timestamp) {
        return Term.strict(
                ColumnType.DATE,
                (in, row, out) -> ((LongVector) out).addLong(Math.floorDiv(seconds(in[0], row), DAY_SECONDS)),
                timestamp);
    }

    static Term timePart(Term timestamp) {
        Term.Kernel kernel = (in, row, out) -> ((LongVector) out)
                .addLong(Math.floorMod(seconds(in[0], row), DAY_SECONDS) * SECOND_NANOS
                        + ((TimestampVector) in[0]).nano(row));
        return Term.strict(ColumnType.TIME, kernel, timestamp);
    }

    /** A time of day on 1 January 1970, as JDBC has it. */
    static Term onFirstDay(Term time) {
        Term.Kernel kernel = (in, row, out) -> ((TimestampVector) out)
                .addTimestamp(Term.whole(in[0], row) / SECOND_NANOS, (int) (Term.whole(in[0], row) % SECOND_NANOS));
        return Term.strict(ColumnType.TIMESTAMP, kernel, time);
    }

    /** A date plus or minus a count of days, or the days between two dates. */
    static Term addDays(Term left, Term right, int sign, Types types) {
        if (left.kind() != Kind.DATE && sign > 0 && right.kind() == Kind.DATE) {
            return addDays(right, left, sign, types);
        } else if (Stream.of(left, right).anyMatch(term -> Types.isMoment(term) && term.kind() != Kind.DATE)) {
            throw new ConfigurationException("sql adds or subtracts " + left.name() + " and " + right.name()
                    + ". Move a timestamp with + INTERVAL '1 day', and subtract two as EXTRACT(epoch FROM ...)");
        } else if (sign < 0 && (right.kind() == Kind.DATE || right.type().untyped())) {
            return Term.strict(
                    ColumnType.LONG,
                    (in, row, out) -> ((LongVector) out).addLong(Term.whole(in[0], row) - Term.whole(in[1], row)),
                    datePart(types.timestamp(left)),
                    datePart(types.timestamp(right)));
        }
        Term.Kernel kernel = (in, row, out) -> ((LongVector) out)
                .addLong(inRange(
                        Math.addExact(Term.whole(in[0], row), Math.multiplyExact(Term.whole(in[1], row), sign))));
        return Term.strict(ColumnType.DATE, kernel, left, types.whole(right));
    }

    /** Months and days move the calendar, and hours and less are elapsed time, as in PostgreSQL. */
    static Term addInterval(Term term, String interval, int sign, Types types) {
        String text = interval.toLowerCase(Locale.ROOT);
        if (text.isBlank() || !INTERVAL_PART.matcher(text).replaceAll("").isEmpty()) {
            throw badInterval(interval);
        }
        Period calendar = Period.ZERO;
        Duration clock = Duration.ZERO;
        for (MatchResult part : INTERVAL_PART.matcher(text).results().toList()) {
            int count = sign * Integer.parseInt(part.group(1));
            switch (part.group(2)) {
                case "year" -> calendar = calendar.plusYears(count);
                case "month" -> calendar = calendar.plusMonths(count);
                case "week" -> calendar = calendar.plusDays(7L * count);
                case "day" -> calendar = calendar.plusDays(count);
                case "hour" -> clock = clock.plusHours(count);
                case "minute" -> clock = clock.plusMinutes(count);
                case "second" -> clock = clock.plusSeconds(count);
                default -> throw badInterval(interval);
            }
        }
        return shift(term, calendar, clock.toSeconds(), types);
    }

    private static Term shift(Term term, Period calendar, long elapsed, Types types) {
        boolean instant = term.kind() == Kind.INSTANT;
        ZoneId zone = instant ? types.zone().normalized() : ZoneOffset.UTC;
        long days = calendar.get(ChronoUnit.DAYS);
        boolean plain = calendar.toTotalMonths() == 0 && zone instanceof ZoneOffset;
        Term.Kernel kernel = (in, row, out) -> {
            long start = seconds(in[0], row);
            long moved = plain
                    ? start + days * DAY_SECONDS
                    : Instant.ofEpochSecond(start).atZone(zone).plus(calendar).toEpochSecond();
            inRange(Math.floorDiv(moved + elapsed, DAY_SECONDS));
            ((TimestampVector) out).addTimestamp(moved + elapsed, ((TimestampVector) in[0]).nano(row));
        };
        return instant
                ? Term.strict(ColumnType.INSTANT, kernel, term)
                : Term.strict(ColumnType.TIMESTAMP, kernel, types.timestamp(term));
    }

    private static ConfigurationException badInterval(String interval) {
        return new ConfigurationException(
                "sql has the interval '" + interval
                        + "'; write whole years, months, weeks, days, hours, minutes or seconds, as in INTERVAL '1 day 12 hours'");
    }

    static Term extract(String field, Term term, Types types) {
        String name = field.toLowerCase(Locale.ROOT);
        if (name.equals("epoch")) {
            Term moment = term.kind() == Kind.INSTANT ? term : types.timestamp(term);
            return Term.strict(
                    ColumnType.LONG, (in, row, out) -> ((LongVector) out).addLong(seconds(in[0], row)), moment);
        }
        ToLongFunction<LocalDateTime> part = switch (name) {
            case "year" -> LocalDateTime::getYear;
            case "isoyear" -> time -> time.get(IsoFields.WEEK_BASED_YEAR);
            case "quarter" -> time -> (time.getMonthValue() + 2) / 3;
            case "month" -> LocalDateTime::getMonthValue;
            case "week" -> time -> time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
            case "day" -> LocalDateTime::getDayOfMonth;
            case "doy" -> LocalDateTime::getDayOfYear;
            case "dow" -> time -> time.getDayOfWeek().getValue() % 7;
            case "isodow" -> time -> time.getDayOfWeek().getValue();
            case "hour" -> LocalDateTime::getHour;
            case "minute" -> LocalDateTime::getMinute;
            case "second" -> LocalDateTime::getSecond;
            default ->
                throw new ConfigurationException("sql extracts " + field + ", which is none of year, isoyear, quarter,"
                        + " month, week, day, doy, dow, isodow, hour, minute, second and epoch");
        };
        boolean ofTime =
                term.kind() == Kind.TIME && Set.of("hour", "minute", "second").contains(name);
        Term.Kernel kernel = (in, row, out) -> ((LongVector) out)
                .addLong(part.applyAsLong(local(ofTime ? Term.whole(in[0], row) / SECOND_NANOS : seconds(in[0], row))));
        return Term.strict(ColumnType.LONG, kernel, ofTime ? term : types.timestamp(term));
    }

    /** DATE_TRUNC, which keeps a date a date and an instant an instant. */
    static Term truncate(String unit, Term term, Types types) {
        UnaryOperator<LocalDateTime> start = switch (unit.toLowerCase(Locale.ROOT)) {
            case "year" -> time -> time.toLocalDate().withDayOfYear(1).atStartOfDay();
            case "quarter" ->
                time -> time.toLocalDate().with(IsoFields.DAY_OF_QUARTER, 1).atStartOfDay();
            case "month" -> time -> time.toLocalDate().withDayOfMonth(1).atStartOfDay();
            case "week" -> time -> time.toLocalDate().with(DayOfWeek.MONDAY).atStartOfDay();
            case "day" -> time -> time.toLocalDate().atStartOfDay();
            case "hour" -> time -> time.withMinute(0).withSecond(0);
            case "minute" -> time -> time.withSecond(0);
            case "second" -> time -> time;
            default ->
                throw new ConfigurationException("sql truncates to " + unit
                        + ", which is none of year, quarter, month, week, day, hour, minute and second");
        };
        if (term.kind() == Kind.INSTANT) {
            Term.Kernel kernel = (in, row, out) -> {
                ZonedDateTime time = Instant.ofEpochSecond(seconds(in[0], row)).atZone(types.zone());
                ((TimestampVector) out)
                        .addTimestamp(
                                time.with(start.apply(time.toLocalDateTime())).toEpochSecond(), 0);
            };
            return Term.strict(ColumnType.INSTANT, kernel, term);
        }
        Term.Kernel kernel = (in, row, out) -> ((TimestampVector) out)
                .addTimestamp(start.apply(local(seconds(in[0], row))).toEpochSecond(ZoneOffset.UTC), 0);
        Term truncated = Term.strict(ColumnType.TIMESTAMP, kernel, types.timestamp(term));
        return term.kind() == Kind.DATE ? datePart(truncated) : truncated;
    }

    /** An instant as a clock in that zone shows it, or the instant at which that clock shows a timestamp. */
    static Term atZone(Term term, Term zone, Types types) {
        if (term.isUntypedInput()) {
            throw new ConfigurationException("AT TIME ZONE needs to know whether " + term.name()
                    + " has a zone; write CAST(" + term.name() + " AS timestamp), or AS instant");
        }
        Types there = new Types(zone(zone));
        return term.kind() == Kind.INSTANT
                ? there.convert(term.spelled(Spelling.USUAL), ColumnType.TIMESTAMP)
                : there.convert(types.timestamp(term).spelled(Spelling.USUAL), ColumnType.INSTANT);
    }

    static Term fromEpoch(Term seconds, Types types) {
        Term.Kernel kernel = (in, row, out) -> {
            BigDecimal exact = ((DecimalVector) in[0]).getDecimal(row);
            BigDecimal whole = exact.setScale(0, RoundingMode.FLOOR);
            inRange(Math.floorDiv(whole.longValueExact(), DAY_SECONDS));
            ((TimestampVector) out)
                    .addTimestamp(
                            whole.longValue(),
                            exact.subtract(whole).movePointRight(9).intValue());
        };
        return Term.strict(ColumnType.INSTANT, kernel, types.convert(types.number(seconds), ColumnType.ANY_DECIMAL));
    }

    static Term parse(Term text, String pattern, ColumnType type, Types types) {
        return types.convert(types.text(text).spelled(new Spelling(pattern, null)), type);
    }

    /** With a zone, the value is taken for an instant and shown there. */
    static Term format(Term term, String pattern, Optional<Term> zone, Types types) {
        Term value = term.kind() == Kind.INSTANT || term.kind() == Kind.TIME ? term : types.timestamp(term);
        return zone.isEmpty()
                ? format(value, new Spelling(pattern, types.zone()))
                : format(types.convert(value, ColumnType.INSTANT), new Spelling(pattern, zone(zone.get())));
    }

    private static ZoneId zone(Term name) {
        String text = name.fixedText("a zone");
        try {
            return ZoneId.of(text);
        } catch (DateTimeException e) {
            throw new ConfigurationException(
                    "sql names the zone " + text + "; write it like Asia/Seoul, UTC or +09:00", e);
        }
    }

    private static Term format(Term value, Spelling spelling) {
        ValuePrinter printer = ValuePrinter.of(value.type(), spelling);
        Term.Kernel kernel = (in, row, out) -> {
            printer.print(in[0], row, ((BytesVector) out).nextValue());
            ((BytesVector) out).endValue();
        };
        return Term.strict(ColumnType.STRING, kernel, value);
    }

    /** Whether a time of day in the text is followed by an offset, Z, UTC or GMT. */
    static Term statesOffset(Term text) {
        Term.Kernel kernel = (in, row, out) -> {
            BytesVector value = (BytesVector) in[0];
            byte[] bytes = value.array();
            boolean inTime = false;
            boolean found = false;
            for (int at = value.start(row); at < value.end(row); at++) {
                byte next = bytes[at];
                inTime |= next == ':';
                found |= inTime && (next == '+' || next == '-' || next == 'Z' || next == 'z' || next == 'T');
            }
            Term.answer(out, found);
        };
        return Term.strict(ColumnType.BOOLEAN, kernel, text);
    }

    private static long inRange(long epochDay) {
        if (epochDay < FIRST_DAY || epochDay > LAST_DAY) {
            throw new BadValueException("gives a date outside the years 1 to 9999");
        }
        return epochDay;
    }

    private static long seconds(Vector timestamps, int row) {
        return ((TimestampVector) timestamps).epochSecond(row);
    }

    private static LocalDateTime local(long seconds) {
        return LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC);
    }
}
