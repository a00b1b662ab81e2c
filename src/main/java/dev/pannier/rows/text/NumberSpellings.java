package dev.pannier.rows.text;

import dev.pannier.rows.BadValueException;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.Spelling.DecimalMark;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers as people write them. Each is read with a decimal point and with a decimal comma, and must not be both. */
public final class NumberSpellings {
    static final String AMBIGUOUS = "is ambiguous: set decimalMark to point to read it as ";

    /** Arithmetic on longer numbers takes time out of all proportion. */
    private static final int MAX_DIGITS = 1000;

    private static final Pattern WITH_POINT = grammar("\\.", ",");
    private static final Pattern WITH_COMMA = grammar(",", "\\.");
    private static final Pattern PLAIN = Pattern.compile("[-+]?[\\d.,]+([eE][-+]?\\d+)?");

    private NumberSpellings() {}

    /** Groups are of three digits, or of two and then three as in India. */
    private static Pattern grammar(String mark, String separator) {
        String grouped = "[1-9]\\d{0,2}(?<by>[ '’" + separator + "])\\d{3}(?:\\k<by>\\d{3})*";
        String indian = "[1-9]\\d?(?:,\\d\\d)+,\\d{3}";
        return Pattern.compile("(?<sign>[-+]?)(?<whole>\\d*|" + grouped + (separator.equals(",") ? "|" + indian : "")
                + ")(?:" + mark + "(?<fraction>\\d*))?(?<exponent>[eE][-+]?\\d{1,4})?");
    }

    /** The number, where {@code expected} says for the message what it should have been. */
    static BigDecimal read(String text, Spelling spelling, String expected) {
        if (text.length() > MAX_DIGITS) {
            throw new BadValueException("is longer than the " + MAX_DIGITS + " digits that a number may have");
        }
        if (spelling.strict() && !PLAIN.matcher(text).matches()) {
            throw new BadValueException("is not " + expected);
        }
        DecimalMark mark = spelling.decimalMark();
        if (spelling.strict() && text.indexOf(mark == DecimalMark.COMMA ? '.' : ',') >= 0) {
            throw new BadValueException("is not " + expected);
        }
        String signed = withLeadingSign(text);
        BigDecimal point = read(signed, WITH_POINT);
        BigDecimal comma = read(signed, WITH_COMMA);
        BigDecimal chosen = switch (mark) {
            case POINT -> point;
            case COMMA -> comma;
            case USUAL, DOUBTFUL -> choose(signed, point, comma, spelling);
        };
        if (chosen == null) {
            throw new BadValueException("is not " + expected + advice(text, point != null || comma != null));
        }
        if (Math.abs(chosen.scale()) > MAX_DIGITS) {
            throw new BadValueException("has an exponent beyond " + MAX_DIGITS);
        }
        return chosen;
    }

    /** The only mark with which the text is a number, or USUAL if that is both or neither. */
    public static DecimalMark markShownBy(String text) {
        if (text.length() > MAX_DIGITS) {
            return DecimalMark.USUAL;
        }
        String signed = withLeadingSign(text);
        boolean point = read(signed, WITH_POINT) != null;
        if (point == (read(signed, WITH_COMMA) != null)) {
            return DecimalMark.USUAL;
        }
        return point ? DecimalMark.POINT : DecimalMark.COMMA;
    }

    private static @Nullable BigDecimal choose(
            String text, @Nullable BigDecimal point, @Nullable BigDecimal comma, Spelling spelling) {
        if (point == null || comma == null) {
            return point == null ? comma : point;
        }
        boolean trusted = spelling.strict() || spelling.decimalMark() == DecimalMark.USUAL;
        if (point.compareTo(comma) == 0 || (trusted && text.indexOf(',') < 0)) {
            return point;
        }
        throw new BadValueException(
                AMBIGUOUS + point.toPlainString() + ", or to comma to read it as " + comma.toPlainString());
    }

    /** Accountants write a negative number in parentheses, and some systems put the minus last. */
    private static String withLeadingSign(String spelled) {
        String text = spelled.replace('−', '-');
        if (text.startsWith("(") && text.endsWith(")")) {
            return "-" + text.substring(1, text.length() - 1);
        }
        return text.endsWith("-") ? "-" + text.substring(0, text.length() - 1) : text;
    }

    private static @Nullable BigDecimal read(String text, Pattern grammar) {
        Matcher parts = grammar.matcher(text);
        if (!parts.matches()) {
            return null;
        }
        StringBuilder plain = new StringBuilder();
        parts.group("whole").chars().filter(Character::isDigit).forEach(plain::appendCodePoint);
        String fraction = parts.group("fraction");
        if (fraction != null && !fraction.isEmpty()) {
            plain.append('.').append(fraction);
        }
        String exponent = parts.group("exponent");
        return plain.isEmpty()
                ? null
                : new BigDecimal(parts.group("sign") + plain + (exponent == null ? "" : exponent));
    }

    private static String advice(String text, boolean fitsOtherMark) {
        if (fitsOtherMark) {
            return " with the decimalMark that is set";
        }
        if (text.chars().anyMatch(c -> c == '%' || Character.getType(c) == Character.CURRENCY_SYMBOL)) {
            return ", as it has a currency or percent sign; read the column as a string and remove the sign in rows:select";
        }
        return text.chars().anyMatch(Character::isDigit)
                ? "; correct it, or read the column as a string"
                : TwoStepParser.adviceOnWord(text);
    }
}
