package dev.pannier.rows.text;

import com.fasterxml.jackson.core.io.NumberInput;
import dev.pannier.rows.BadValueException;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.DecimalVector;
import dev.pannier.rows.DoubleVector;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.Spelling.DecimalMark;
import dev.pannier.rows.Vector;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** Reads decimals exactly, and doubles as the nearest one. */
final class FractionParser extends TwoStepParser {
    /** Up to here a long is an exact double, so that one division by a power of ten rounds correctly. */
    private static final long EXACT_IN_DOUBLE = 1L << 53;

    private final boolean toDouble;
    private final byte mark;
    private final boolean doubtful;

    FractionParser(ColumnType type, Spelling spelling) {
        super(spelling);
        toDouble = type.kind() == ColumnType.Kind.DOUBLE;
        mark = (byte) (spelling.decimalMark() == DecimalMark.COMMA ? ',' : '.');
        doubtful = spelling.decimalMark() == DecimalMark.DOUBTFUL;
    }

    @Override
    public void parse(byte[] text, int from, int to, Vector into) {
        int first = from < to && text[from] == '-' ? from + 1 : from;
        int markAt = -1;
        long digits = 0;
        int at = first;
        for (; at < to; at++) {
            int digit = text[at] - '0';
            if (digit >= 0 && digit <= 9) {
                digits = digits * 10 + digit;
            } else if (text[at] == mark && markAt < 0) {
                markAt = at;
            } else {
                break;
            }
        }
        int count = markAt < 0 ? to - first : to - first - 1;
        int scale = markAt < 0 ? 0 : to - markAt - 1;
        if (at < to || count == 0 || (doubtful && scale == 3)) {
            parseSlowly(text, from, to, into);
        } else if (!toDouble && count <= DecimalVector.COMPACT_DIGITS) {
            ((DecimalVector) into).addDecimal(first == from ? digits : -digits, scale);
        } else if (toDouble && count <= DecimalVector.COMPACT_DIGITS && digits < EXACT_IN_DOUBLE) {
            double value = (double) digits / (double) DecimalVector.powerOfTen(scale);
            ((DoubleVector) into).addDouble(first == from ? value : -value);
        } else if (toDouble && mark == '.' && count < 100) {
            String plain = new String(text, from, to - from, StandardCharsets.ISO_8859_1);
            ((DoubleVector) into).addDouble(NumberInput.parseDouble(plain, true));
        } else {
            parseSlowly(text, from, to, into);
        }
    }

    @Override
    void parseSpelled(String text, Vector into) {
        if (toDouble) {
            ((DoubleVector) into).addDouble(readDouble(text));
        } else {
            ((DecimalVector) into).addDecimal(NumberSpellings.read(text, spelling, "a number"));
        }
    }

    private double readDouble(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "nan" -> Double.NaN;
            case "infinity", "+infinity", "inf", "+inf" -> Double.POSITIVE_INFINITY;
            case "-infinity", "-inf" -> Double.NEGATIVE_INFINITY;
            default -> {
                BigDecimal number = NumberSpellings.read(text, spelling, "a number");
                double value = NumberInput.parseDouble(number.toString(), true);
                if (Double.isInfinite(value) || (value == 0 && number.signum() != 0)) {
                    throw new BadValueException("is outside the range of a double; use a decimal column");
                }
                yield value == 0 && text.startsWith("-") ? -0.0 : value;
            }
        };
    }
}
