package dev.pannier.rows.text;

import dev.pannier.rows.BadValueException;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.LongVector;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.Spelling.DecimalMark;
import dev.pannier.rows.Vector;
import java.math.BigDecimal;

/** Reads whole numbers. */
final class LongParser extends TwoStepParser {
    private static final int SAFE_DIGITS = 18;

    LongParser(Spelling spelling) {
        // 1.000 is as likely a thousand as it is one.
        super(spelling.decimalMark() == DecimalMark.USUAL ? spelling.withDecimalMark(DecimalMark.DOUBTFUL) : spelling);
    }

    @Override
    public int parseClean(BytesVector texts, int firstRow, Vector into) {
        byte[] text = texts.array();
        int row = firstRow;
        for (; row < texts.size(); row++) {
            long value = Digits.readShort(text, texts.start(row), texts.end(row));
            if (value < 0) {
                break;
            }
            ((LongVector) into).addLong(value);
        }
        return row;
    }

    @Override
    public void parse(byte[] text, int from, int to, Vector into) {
        long value = Digits.readShort(text, from, to);
        if (value >= 0) {
            ((LongVector) into).addLong(value);
        } else {
            parseAnyLength(text, from, to, into);
        }
    }

    private void parseAnyLength(byte[] text, int from, int to, Vector into) {
        int first = from < to && text[from] == '-' ? from + 1 : from;
        int at = first;
        long value = 0;
        while (at < to) {
            int digit = text[at] - '0';
            if (digit < 0 || digit > 9) {
                break;
            }
            value = value * 10 + digit;
            at++;
        }
        // One digit more either fits or wraps round to a negative number.
        if (at == to && at > first && at - first <= SAFE_DIGITS + 1 && value >= 0) {
            ((LongVector) into).addLong(first == from ? value : -value);
        } else {
            parseSlowly(text, from, to, into);
        }
    }

    @Override
    void parseSpelled(String text, Vector into) {
        BigDecimal number = NumberSpellings.read(text, spelling, "a whole number");
        if (spelling.strict() && !text.matches("[-+]?\\d+")) {
            throw new BadValueException("is not a whole number");
        }
        if (number.scale() < 0 && number.precision() > 1) {
            throw new BadValueException("has an exponent in place of its last digits, as when a spreadsheet shortens a"
                    + " long number; save the column as text, or declare it a double");
        }
        ((LongVector) into).addLong(exact(number));
    }

    static long exact(BigDecimal number) {
        try {
            return number.longValueExact();
        } catch (ArithmeticException _) {
            throw new BadValueException(
                    number.stripTrailingZeros().scale() > 0
                            ? "is not a whole number, and is never rounded; use a decimal column"
                            : "is too large for a long; use a decimal or string column");
        }
    }
}
