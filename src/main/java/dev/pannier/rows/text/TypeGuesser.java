package dev.pannier.rows.text;

import dev.pannier.rows.BadValueException;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ColumnType.Kind;
import dev.pannier.rows.DecimalVector;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.Spelling.DateOrder;
import dev.pannier.rows.Spelling.DecimalMark;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalTime;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Finds the narrowest type that holds every value of one text column with nothing lost, when the column is converted with
 * the same spelling. Whatever may be a code rather than a quantity, such as {@code 007}, {@code +81} or twenty digits,
 * makes the column a string. Not thread-safe: give each thread its own, and {@link #merge} them.
 */
public final class TypeGuesser {
    /** The most digits that every database's decimal can hold. */
    private static final int MAX_PRECISION = 38;

    private static final int DOUBLE_DIGITS = 17;
    private static final Pattern NUMBER = Pattern.compile("-?(?!0\\d)[\\d.,]*\\d(?:(?<=[.,]\\d{1,20})[eE][-+]?\\d+)?");
    private static final Pattern ADDRESS = Pattern.compile("\\d+(\\.\\d+){2,}");

    private final Spelling spelling;
    private final Set<Kind> kinds = EnumSet.noneOf(Kind.class);
    private final Set<DecimalMark> marks = EnumSet.noneOf(DecimalMark.class);
    private final Set<DateOrder> orders = EnumSet.noneOf(DateOrder.class);
    private int wholeDigits;
    private int scale;
    private int significantDigits;
    private boolean ambiguousNumbers;
    private boolean ambiguousDates;

    public TypeGuesser(Spelling spelling) {
        this.spelling = spelling;
    }

    public void add(BytesVector text) {
        for (int row = 0; row < text.size() && !kinds.contains(Kind.STRING); row++) {
            if (text.end(row) > text.start(row) && !addPlain(text.array(), text.start(row), text.end(row))) {
                addSpelled(text.getString(row).strip());
            }
        }
    }

    /** Takes in what another guesser has seen of the same column. */
    public void merge(TypeGuesser other) {
        kinds.addAll(other.kinds);
        marks.addAll(other.marks);
        orders.addAll(other.orders);
        noteDigits(other.wholeDigits, other.scale, other.significantDigits);
        ambiguousNumbers |= other.ambiguousNumbers;
        ambiguousDates |= other.ambiguousDates;
    }

    /** The type so far: string if there has been no value, or an ambiguous one. A decimal has room to grow. */
    public ColumnType type() {
        if (ambiguousNumbers || ambiguousDates || marks.size() > 1 || orders.size() > 1 || kinds.isEmpty()) {
            return ColumnType.STRING;
        }
        if (kinds.contains(Kind.DECIMAL) || kinds.contains(Kind.DOUBLE)) {
            return EnumSet.of(Kind.LONG, Kind.DECIMAL, Kind.DOUBLE).containsAll(kinds) ? fraction() : ColumnType.STRING;
        }
        if (kinds.equals(EnumSet.of(Kind.DATE, Kind.TIMESTAMP))) {
            return ColumnType.TIMESTAMP;
        }
        return kinds.size() == 1 ? ColumnType.of(kinds.iterator().next()) : ColumnType.STRING;
    }

    /** The decimal mark that some number needs, if the column is of numbers and none needs the other. */
    public Optional<DecimalMark> decimalMarkShown() {
        return marks.size() == 1 && !kinds.contains(Kind.STRING)
                ? marks.stream().findFirst()
                : Optional.empty();
    }

    /** The order that some date needs, if the column is of dates and none needs the other. */
    public Optional<DateOrder> dateOrderShown() {
        return orders.size() == 1 && !kinds.contains(Kind.STRING)
                ? orders.stream().findFirst()
                : Optional.empty();
    }

    /** The option that would let this column be more than a string, if there is one. */
    public Optional<String> missingOption() {
        if (kinds.contains(Kind.STRING) || !(ambiguousNumbers || ambiguousDates)) {
            return Optional.empty();
        }
        return Optional.of(ambiguousDates ? "dateOrder" : "decimalMark");
    }

    private ColumnType fraction() {
        if (wholeDigits + scale <= MAX_PRECISION) {
            return ColumnType.decimal(
                    wholeDigits + scale <= DecimalVector.COMPACT_DIGITS - 2
                            ? DecimalVector.COMPACT_DIGITS
                            : MAX_PRECISION,
                    scale);
        }
        return kinds.contains(Kind.DOUBLE) && significantDigits <= DOUBLE_DIGITS
                ? ColumnType.DOUBLE
                : ColumnType.STRING;
    }

    /** Takes the commonest values without making a String. */
    private boolean addPlain(byte[] text, int from, int to) {
        int first = text[from] == '-' ? from + 1 : from;
        int end = skipDigits(text, first, to);
        int whole = end - first;
        if (whole > 0 && whole <= DecimalVector.COMPACT_DIGITS && text[first] != '0') {
            int places = to - end - 1;
            if (end == to) {
                kinds.add(Kind.LONG);
                noteDigits(whole, 0, whole);
                return true;
            }
            boolean point = spelling.decimalMark() != DecimalMark.COMMA && text[end] == '.';
            if (point && places > 0 && places != 3 && places <= MAX_PRECISION && skipDigits(text, end + 1, to) == to) {
                kinds.add(Kind.DECIMAL);
                marks.add(DecimalMark.POINT);
                noteDigits(whole, places, whole + places);
                return true;
            }
        }
        int time = from + IsoTimes.DATE_LENGTH + 1;
        if (to < time - 1 || IsoTimes.readDate(text, from) == IsoTimes.INVALID) {
            return false;
        }
        if (to < time) {
            kinds.add(Kind.DATE);
            return true;
        }
        long nanos =
                text[time - 1] == ' ' || text[time - 1] == 'T' ? IsoTimes.readTime(text, time, to) : IsoTimes.INVALID;
        if (nanos != IsoTimes.INVALID) {
            addTemporal(Kind.TIMESTAMP, nanos);
        }
        return nanos != IsoTimes.INVALID;
    }

    private static int skipDigits(byte[] text, int from, int to) {
        int at = from;
        while (at < to && text[at] >= '0' && text[at] <= '9') {
            at++;
        }
        return at;
    }

    private void addSpelled(String text) {
        if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
            kinds.add(Kind.BOOLEAN);
        } else if (text.length() > 2 * MAX_PRECISION || (spelling.strict() && text.isEmpty())) {
            kinds.add(Kind.STRING);
        } else if (NUMBER.matcher(text).matches() && (!ADDRESS.matcher(text).matches() || isGroupedByPoints(text))) {
            addNumber(text);
        } else if (!text.isEmpty()) {
            addMoment(text);
        }
    }

    private boolean isGroupedByPoints(String text) {
        return spelling.decimalMark() == DecimalMark.COMMA && NumberSpellings.markShownBy(text) == DecimalMark.COMMA;
    }

    private void addNumber(String text) {
        DecimalMark shown = NumberSpellings.markShownBy(text);
        if (shown != DecimalMark.USUAL) {
            marks.add(shown);
        }
        BigDecimal number;
        try {
            number = NumberSpellings.read(text, spelling, "a number");
        } catch (BadValueException e) {
            boolean ambiguous = e.reason().startsWith(NumberSpellings.AMBIGUOUS);
            ambiguousNumbers |= ambiguous;
            kinds.add(ambiguous ? Kind.DECIMAL : Kind.STRING);
            return;
        }
        noteDigits(number.precision() - number.scale(), number.scale(), number.precision());
        if (text.indexOf('e') >= 0 || text.indexOf('E') >= 0) {
            kinds.add(Math.abs(number.precision() - number.scale()) < 300 ? Kind.DOUBLE : Kind.STRING);
        } else if (number.scale() > 0) {
            kinds.add(Kind.DECIMAL);
        } else {
            kinds.add(number.toBigInteger().bitLength() < Long.SIZE && !text.equals("-0") ? Kind.LONG : Kind.STRING);
        }
    }

    private void addMoment(String text) {
        DateOrder shown = DateSpellings.orderShownBy(text);
        if (shown != null) {
            orders.add(shown);
        }
        Moment moment;
        try {
            moment = DateSpellings.read(text, spelling.dateOrder());
        } catch (BadValueException e) {
            boolean ambiguous = e.reason().equals(DateSpellings.AMBIGUOUS);
            ambiguousDates |= ambiguous;
            kinds.add(ambiguous ? Kind.DATE : Kind.STRING);
            return;
        }
        LocalTime time = moment == null ? null : moment.time();
        if (moment == null) {
            kinds.add(Kind.STRING);
        } else if (time == null) {
            kinds.add(Kind.DATE);
        } else if (moment.date() != null) {
            addTemporal(moment.zone() != null ? Kind.INSTANT : Kind.TIMESTAMP, time.toNanoOfDay());
        } else {
            // Anything looser, such as 2:30, may as well be a duration or a score.
            byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
            boolean iso = IsoTimes.readTime(bytes, 0, bytes.length) != IsoTimes.INVALID;
            addTemporal(iso ? Kind.TIME : Kind.STRING, time.toNanoOfDay());
        }
    }

    /** Databases keep microseconds, so finer values stay text. */
    private void addTemporal(Kind kind, long nanoOfDay) {
        kinds.add(nanoOfDay % 1000 == 0 ? kind : Kind.STRING);
    }

    private void noteDigits(int whole, int places, int significant) {
        wholeDigits = Math.max(wholeDigits, whole);
        scale = Math.max(scale, places);
        significantDigits = Math.max(significantDigits, significant);
    }
}
