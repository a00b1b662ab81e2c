package dev.pannier.table.dialect;

import dev.pannier.rows.BytesVector;
import dev.pannier.rows.DoubleVector;
import dev.pannier.rows.LongVector;
import dev.pannier.rows.TimestampVector;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** The limits that several databases share. */
final class Limits {
    private static final int SECONDS_PER_DAY = 86_400;
    private static final int NANO_DIGITS = 9;
    private static final int UUID_DIGITS = 32;

    static final Limit FINITE = (values, row) ->
            Double.isFinite(((DoubleVector) values).getDouble(row)) ? null : "is not a number that the column can hold";

    static final Limit SINGLE_PRECISION = (values, row) -> {
        double value = ((DoubleVector) values).getDouble(row);
        float narrowed = (float) value;
        return Double.isFinite(value) && (Float.isInfinite(narrowed) || (narrowed == 0 && value != 0))
                ? "is out of range for a single-precision column"
                : null;
    };

    static final Limit UUID_TEXT = (values, row) -> {
        BytesVector text = (BytesVector) values;
        int digits = 0;
        boolean clean = true;
        for (int at = text.start(row); at < text.end(row); at++) {
            byte next = text.array()[at];
            if (HexFormat.isHexDigit(next)) {
                digits++;
            } else {
                clean &= next == '-' || next == '{' || next == '}';
            }
        }
        return clean && digits == UUID_DIGITS ? null : "is not a UUID";
    };

    private Limits() {}

    static Limit range(long least, long greatest) {
        return (values, row) -> {
            long value = ((LongVector) values).getLong(row);
            return value < least || value > greatest
                    ? "is outside the column's range of " + least + " to " + greatest
                    : null;
        };
    }

    static Limit signedBits(int bits) {
        return range(-(1L << (bits - 1)), (1L << (bits - 1)) - 1);
    }

    static Limit characters(long most) {
        return (values, row) -> {
            BytesVector text = (BytesVector) values;
            int count = text.end(row) - text.start(row);
            for (int at = text.start(row); count > most && at < text.end(row); at++) {
                count -= (text.array()[at] & 0xC0) == 0x80 ? 1 : 0;
            }
            return count > most ? "is longer than the column's " + most + " characters" : null;
        };
    }

    static Limit bytes(long most) {
        return (values, row) -> ((BytesVector) values).end(row) - ((BytesVector) values).start(row) > most
                ? "is longer than the column's " + most + " bytes"
                : null;
    }

    /** Refuses text with a character outside ASCII, unless {@code fits} takes it. */
    static Limit characterSet(String name, Predicate<String> fits) {
        return (values, row) -> {
            BytesVector text = (BytesVector) values;
            for (int at = text.start(row); at < text.end(row); at++) {
                if (text.array()[at] < 0) {
                    return fits.test(text.getString(row))
                            ? null
                            : "has a character that the column's character set, " + name + ", lacks";
                }
            }
            return null;
        };
    }

    static Limit oneOf(Set<String> labels) {
        return (values, row) -> labels.contains(((BytesVector) values).getString(row))
                ? null
                : "is not one of the column's values: " + String.join(", ", labels);
    }

    /** For times, timestamps and instants. */
    static Limit fractionDigits(int digits) {
        long step = (long) Math.pow(10, Math.max(0, NANO_DIGITS - digits));
        return (values, row) -> {
            long nanos = values instanceof TimestampVector times ? times.nano(row) : ((LongVector) values).getLong(row);
            return nanos % step == 0
                    ? null
                    : "has a finer fraction of a second than the column's " + digits + " digits, and is never rounded";
        };
    }

    /** For dates, timestamps and instants. */
    static Limit years(int first, int last) {
        return seconds(
                LocalDate.of(first, 1, 1).toEpochDay() * SECONDS_PER_DAY,
                LocalDate.of(last + 1, 1, 1).toEpochDay() * SECONDS_PER_DAY - 1,
                "the years " + first + " to " + last);
    }

    static Limit seconds(long first, long last, String span) {
        return (values, row) -> {
            long second = values instanceof TimestampVector times
                    ? times.epochSecond(row)
                    : ((LongVector) values).getLong(row) * SECONDS_PER_DAY;
            return second < first || second > last ? "is outside " + span + ", which the column holds" : null;
        };
    }

    /** For a scale below zero or above the precision, which a decimal type cannot express. */
    static List<Limit> oddScale(int precision, int scale) {
        return scale >= 0 && scale <= precision ? List.of() : List.of(decimalPlaces(scale));
    }

    /** For decimals and doubles. */
    static Limit decimalPlaces(int scale) {
        return (values, row) -> {
            BigDecimal value = new BigDecimal(String.valueOf(values.get(row)));
            return value.signum() != 0 && value.stripTrailingZeros().scale() > scale
                    ? "has more decimal places than the column keeps, and is never rounded"
                    : null;
        };
    }
}
