package dev.pannier.format.xlsx;

import dev.pannier.rows.BadValueException;
import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ColumnType.Kind;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.Vector;
import dev.pannier.rows.text.ValuePrinter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.jspecify.annotations.Nullable;

/** Turns a column's cells into text that its parser reads as the values that the spreadsheet shows. */
final class CellText {
    /** Digits beyond these are what binary arithmetic has left behind, and a spreadsheet never shows them. */
    private static final MathContext SHOWN_DIGITS = new MathContext(15);

    private static final double DAYS_TO_YEAR_10000 = 2_958_466;
    private static final Pattern ESCAPE = Pattern.compile("_x([0-9A-Fa-f]{4})_");

    private final Column column;
    private final Map<String, Kind> formats;
    private final Map<Kind, ValuePrinter> printers = new HashMap<>();

    /** The columns of a sheet share {@code formats}, in which each number format's meaning is noted. */
    CellText(Column column, Map<String, Kind> formats) {
        this.column = column;
        this.formats = formats;
    }

    /** What a cell holds, or null if it is empty. A spreadsheet knows a date from a number only by its format. */
    @Nullable
    Kind kind(@Nullable Cell cell) {
        Object value = cell == null ? null : cell.getValue();
        if (cell == null || value == null || value.equals("")) {
            return null;
        }
        if (!(value instanceof BigDecimal number)) {
            return value instanceof Boolean ? Kind.BOOLEAN : Kind.STRING;
        }
        Kind shown = shownAs(cell);
        if (shown == Kind.DECIMAL || number.signum() < 0 || number.doubleValue() >= DAYS_TO_YEAR_10000) {
            return isPadded(cell)
                    ? Kind.STRING
                    : number.scale() == 0 && number.precision() < 19 ? Kind.LONG : Kind.DECIMAL;
        }
        if (shown == Kind.TIME && number.doubleValue() < 1) {
            return Kind.TIME;
        }
        return shown == Kind.DATE && cell.asDate().toLocalTime().equals(LocalTime.MIDNIGHT)
                ? Kind.DATE
                : Kind.TIMESTAMP;
    }

    private Kind shownAs(Cell cell) {
        String format = cell.getDataFormatString();
        if (format != null) {
            return formats.computeIfAbsent(format, CellText::meaning);
        }
        // These built-in formats are the dates and times of East Asia, which a file does not spell out.
        int id = cell.getDataFormatId() == null ? 0 : cell.getDataFormatId();
        if (id >= 32 && id <= 35) {
            return Kind.TIME;
        }
        return (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? Kind.DATE : Kind.DECIMAL;
    }

    private static Kind meaning(String format) {
        if (format.matches("(?i).*\\[[hms]+].*")) {
            // A length of time, which stays a number of days.
            return Kind.DECIMAL;
        }
        String codes = format.replaceAll("(?i)\"[^\"]*\"|\\[[^]]*]|[\\\\_*].|general|standard|AM/PM", "");
        boolean time = codes.matches("(?i).*[hs].*");
        if (codes.matches("(?i).*[yd].*") || (!time && codes.matches("(?i).*m.*"))) {
            return time ? Kind.TIMESTAMP : Kind.DATE;
        }
        return time ? Kind.TIME : Kind.DECIMAL;
    }

    /** A format such as {@code 00000} is how postal codes keep their leading zeros. */
    private static boolean isPadded(Cell cell) {
        String format = cell.getDataFormatString();
        return format != null && format.startsWith("00") && format.matches("0+");
    }

    String of(@Nullable Cell cell) {
        Kind kind = kind(cell);
        if (cell == null || kind == null) {
            return "";
        }
        if (kind == Kind.DATE || kind == Kind.TIME || kind == Kind.TIMESTAMP) {
            return moment(cell.asDate(), kind);
        }
        return cell.getValue() instanceof BigDecimal number
                ? number(number, cell)
                : unescape(cell.getValue().toString());
    }

    private String number(BigDecimal stored, Cell cell) {
        if (Math.abs(stored.scale()) > 400) {
            throw new BadValueException("has a number out of range in " + cell.getAddress());
        }
        BigDecimal number = stored;
        if (stored.scale() > 0) {
            number = (column.type().kind() == Kind.DOUBLE ? stored : stored.round(SHOWN_DIGITS)).stripTrailingZeros();
        }
        String text = number.toPlainString();
        if (isPadded(cell) && number.signum() >= 0) {
            text = "0".repeat(Math.max(0, cell.getDataFormatString().length() - text.length())) + text;
        }
        if (number.scale() == 3
                && column.type().kind() != Kind.STRING
                && column.type().kind() != Kind.JSON) {
            // Text such as 1.234 may be over a thousand, but a number cell is not, and a leading zero says so.
            text = (number.signum() < 0 ? "-0" : "0") + number.abs().toPlainString();
        }
        boolean comma = column.spelling().decimalMark() == Spelling.DecimalMark.COMMA;
        return comma ? text.replace('.', ',') : text;
    }

    /** In the column's own pattern, if it has one, so that date cells and cells typed as text are read alike. */
    private String moment(LocalDateTime value, Kind kind) {
        ColumnType type = ColumnType.of(kind);
        Vector one = Vector.of(type, 1);
        one.add(kind == Kind.DATE ? value.toLocalDate() : kind == Kind.TIME ? value.toLocalTime() : value);
        ByteBuilder text = new ByteBuilder(32);
        printers.computeIfAbsent(kind, _ -> ValuePrinter.of(type, column.spelling()))
                .print(one, 0, text);
        return text.toString();
    }

    /** A workbook spells characters that XML cannot hold, such as a carriage return, as {@code _x000D_}. */
    private static String unescape(String text) {
        return text.contains("_x")
                ? ESCAPE.matcher(text).replaceAll(code -> Matcher.quoteReplacement(unescaped(code)))
                : text;
    }

    private static String unescaped(MatchResult code) {
        char character = (char) Integer.parseInt(code.group(1), 16);
        return Character.isSurrogate(character) ? code.group() : String.valueOf(character);
    }
}
