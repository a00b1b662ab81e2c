package dev.pannier.rows.text;

import static dev.pannier.rows.text.IsoTimes.DATE_LENGTH;
import static dev.pannier.rows.text.IsoTimes.INVALID;
import static dev.pannier.rows.text.IsoTimes.NANOS_PER_SECOND;
import static dev.pannier.rows.text.IsoTimes.SECONDS_PER_DAY;

import dev.pannier.rows.BadValueException;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ColumnType.Kind;
import dev.pannier.rows.LongVector;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.TimestampVector;
import dev.pannier.rows.Vector;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads dates, times, timestamps and instants. */
final class TemporalParser extends TwoStepParser {
    /** Patterns of ISO timestamps with a fraction or an offset, whose values vary in length. */
    private static final Pattern ISO_WITH_TAIL =
            Pattern.compile("yyyy-MM-dd( |'T')HH:mm:ss(\\.S+)? ?(\\[?(X+|x+|z)]?)*");

    private static final byte[] UTC = {'U', 'T', 'C'};

    private final Kind kind;
    private final Clocks clocks;
    private final boolean iso;
    private final boolean triesIso;

    /** How many of the pattern's units make a second, for seconds or milliseconds since 1970, and otherwise 0. */
    private final int perSecond;

    private final @Nullable FixedLayout layout;

    /** Made at first need where there is a layout, since clean input then never loads a formatter. */
    private volatile @Nullable TimePattern formatter;

    TemporalParser(ColumnType type, Spelling spelling) {
        super(spelling);
        kind = type.kind();
        clocks = new Clocks(spelling.zone());
        String pattern = spelling.pattern();
        iso = pattern == null;
        perSecond =
                kind != Kind.INSTANT ? 0 : "epochSecond".equals(pattern) ? 1 : "epochMilli".equals(pattern) ? 1000 : 0;
        triesIso = pattern == null
                || (kind != Kind.TIME && ISO_WITH_TAIL.matcher(pattern).matches() && !pattern.endsWith("ss"));
        layout = pattern == null || kind == Kind.TIME ? null : FixedLayout.of(pattern);
        formatter = pattern == null || layout != null ? null : new TimePattern(pattern);
    }

    @Override
    public void parse(byte[] text, int from, int to, Vector into) {
        boolean read = (layout != null && readLayout(layout, text, from, to, into))
                || (triesIso && readIso(text, from, to, into))
                || (perSecond > 0 && readCount(text, from, to, (TimestampVector) into));
        if (!read) {
            parseSlowly(text, from, to, into);
        }
    }

    @Override
    public int parseClean(BytesVector texts, int firstRow, Vector into) {
        int row = firstRow;
        for (; iso && kind == Kind.TIMESTAMP && row < texts.size(); row++) {
            long second = IsoTimes.readWholeTimestamp(texts.array(), texts.start(row), texts.end(row));
            if (second == INVALID) {
                break;
            }
            ((TimestampVector) into).addTimestamp(second, 0);
        }
        return row;
    }

    private boolean readLayout(FixedLayout fixed, byte[] text, int from, int to, Vector into) {
        long day = fixed.readDate(text, from, to);
        return day != INVALID && add(day, fixed.readTime(text, from), into);
    }

    private boolean readCount(byte[] text, int from, int to, TimestampVector into) {
        long count = 0;
        for (int at = from; at < to; at++) {
            if (text[at] < '0' || text[at] > '9') {
                return false;
            }
            count = count * 10 + text[at] - '0';
        }
        // No more digits than keep it before the year 9999.
        boolean plain = from < to && to - from <= (perSecond == 1 ? 11 : 14);
        if (plain) {
            into.addTimestamp(count / perSecond, (int) (count % perSecond * (NANOS_PER_SECOND / perSecond)));
        }
        return plain;
    }

    private boolean readIso(byte[] text, int from, int to, Vector into) {
        if (kind == Kind.TIME) {
            long time = IsoTimes.readTime(text, from, to);
            if (time != INVALID) {
                ((LongVector) into).addLong(time);
            }
            return time != INVALID;
        }
        long day = to - from < DATE_LENGTH ? INVALID : IsoTimes.readDate(text, from);
        int separator = from + DATE_LENGTH;
        if (day == INVALID || to == separator) {
            return day != INVALID && iso && add(day, 0, into);
        }
        if (text[separator] != ' ' && text[separator] != 'T') {
            return false;
        }
        return add(day, IsoTimes.readTime(text, separator + 1, to), into)
                || (kind == Kind.INSTANT && readWithOffset(day, text, separator + 1, to, (TimestampVector) into));
    }

    private static boolean readWithOffset(long day, byte[] text, int from, int to, TimestampVector into) {
        int end = to - 1;
        int offset = 0;
        if (Arrays.equals(text, to - UTC.length, to, UTC, 0, UTC.length)) {
            end = to - UTC.length;
        } else if (text[end] != 'Z') {
            end = to - (text[to - 3] == ':' ? "+09:00" : "+0900").length();
            int hours = Digits.readTwo(text, end + 1);
            int minutes = Digits.readTwo(text, to - 2);
            if ((text[end] != '+' && text[end] != '-') || (hours | minutes) < 0 || hours > 17 || minutes > 59) {
                return false;
            }
            offset = (hours * 3600 + minutes * 60) * (text[end] == '-' ? -1 : 1);
        }
        if (text[end - 1] == ' ') {
            end--;
        }
        long time = IsoTimes.readTime(text, from, end);
        if (time != INVALID) {
            into.addTimestamp(
                    day * SECONDS_PER_DAY + time / NANOS_PER_SECOND - offset, (int) (time % NANOS_PER_SECOND));
        }
        return time != INVALID;
    }

    private boolean add(long day, long time, Vector into) {
        if (time != INVALID) {
            clocks.add(day * SECONDS_PER_DAY + time / NANOS_PER_SECOND, (int) (time % NANOS_PER_SECOND), into);
        }
        return time != INVALID;
    }

    @Override
    void parseSpelled(String text, Vector into) {
        TimePattern pattern = pattern();
        Moment moment = pattern != null ? pattern.read(text) : DateSpellings.read(text, spelling.dateOrder());
        if (moment == null || (kind == Kind.TIME ? moment.time() == null : iso && moment.date() == null)) {
            throw new BadValueException("is not " + (kind == Kind.INSTANT ? "an " : "a ") + into.type() + advice(text));
        }
        ZoneId zone = moment.zone();
        if (zone != null && kind != Kind.INSTANT && (pattern == null || !pattern.countsFromEpoch())) {
            throw new BadValueException(
                    "has a time zone, which a " + into.type() + " would lose; declare the column an instant");
        }
        LocalDate date = moment.date();
        LocalTime time = moment.time() == null ? LocalTime.MIDNIGHT : moment.time();
        if (kind != Kind.TIME) {
            long day = date == null ? 0 : date.toEpochDay();
            (zone == null ? clocks : new Clocks(zone))
                    .add(day * SECONDS_PER_DAY + time.toSecondOfDay(), time.get(ChronoField.NANO_OF_SECOND), into);
        } else if (date == null || pattern != null) {
            into.add(time);
        } else {
            throw new BadValueException("has a date, which a time would lose; use a timestamp column");
        }
    }

    private static String advice(String text) {
        if (text.matches("\\d{5}(\\.\\d+)?")) {
            return "; if it is a spreadsheet's count of days, give the column the pattern '" + SpreadsheetDays.PATTERN
                    + "' in columns";
        }
        return text.chars().anyMatch(Character::isDigit)
                ? " in a known spelling; give the column a pattern in columns"
                : adviceOnWord(text);
    }

    private @Nullable TimePattern pattern() {
        String pattern = spelling.pattern();
        if (formatter == null && pattern != null) {
            formatter = new TimePattern(pattern);
        }
        return formatter;
    }
}
