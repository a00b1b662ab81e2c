package dev.pannier.compat;

import dev.pannier.rows.ConfigurationException;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Turns Ruby's time formats into {@code java.time} patterns. */
public final class Strftime {
    private static final Pattern PIECE = Pattern.compile("(?s)%([-0_^#]*)(\\d*)(:*)[EO]?(.?)|[^%]+");
    private static final Map<String, String> SHORTHANDS = Map.of(
            "F",
            "%Y-%m-%d",
            "T",
            "%H:%M:%S",
            "X",
            "%H:%M:%S",
            "D",
            "%m/%d/%y",
            "x",
            "%m/%d/%y",
            "R",
            "%H:%M",
            "r",
            "%I:%M:%S %p",
            "c",
            "%a %b %e %H:%M:%S %Y",
            "+",
            "%a %b %e %H:%M:%S %Z %Y");
    private static final Map<String, String> EPOCH_COUNTS = Map.of(
            "%s",
            "epochSecond",
            "%Q",
            "epochMilli",
            "%s%L",
            "epochMilli",
            "%s%3N",
            "epochMilli",
            "%s%6N",
            "epochMicro",
            "%s%N",
            "epochNano",
            "%s%9N",
            "epochNano");

    /** Ruby reads an offset in any of these ways, or a zone's abbreviation, whichever way it was asked for. */
    private static final String ANY_ZONE = "[XXX][XX][X][z]";

    private final String format;
    private final boolean parsing;
    private final StringBuilder pattern = new StringBuilder();
    private final StringBuilder literal = new StringBuilder();

    private Strftime(String format, boolean parsing) {
        this.format = format;
        this.parsing = parsing;
    }

    public static String forPrinting(String format) {
        return new Strftime(format, false).translate();
    }

    public static String forParsing(String format) {
        return format.matches("%s\\.%\\d?[NL]") ? "epochSecond" : new Strftime(format, true).translate();
    }

    private String translate() {
        if (EPOCH_COUNTS.containsKey(format)) {
            return EPOCH_COUNTS.get(format);
        }
        add(format);
        endLiteral();
        return pattern.toString();
    }

    private void add(String text) {
        for (MatchResult piece : PIECE.matcher(text).results().toList()) {
            String letter = piece.group(4);
            if (letter == null) {
                literal.append(piece.group());
            } else if (SHORTHANDS.containsKey(letter)) {
                add(SHORTHANDS.get(letter));
            } else if (letter.matches("[%nt]")) {
                literal.append(letter.replace("n", "\n").replace("t", "\t"));
            } else {
                String field = field(piece, letter);
                endLiteral();
                if (!pattern.isEmpty() && pattern.charAt(pattern.length() - 1) == field.charAt(0)) {
                    // An empty optional section keeps two runs of one letter apart.
                    pattern.append("[]");
                }
                pattern.append(field);
            }
        }
    }

    private String field(MatchResult piece, String letter) {
        String flags = piece.group(1);
        String width = piece.group(2);
        if (letter.equals("N") || letter.equals("L")) {
            int digits = width.matches("[1-9]") ? Integer.parseInt(width) : letter.equals("L") ? 3 : 9;
            return width.length() > 1 ? refuse(piece) : "S".repeat(digits);
        } else if (!parsing && (!width.isEmpty() || flags.contains("^") || flags.contains("#"))) {
            return refuse(piece);
        }
        return switch (letter) {
            case "Y" -> "yyyy";
            case "y" -> "yy";
            case "m" -> number("M", 2, flags, '0');
            case "d" -> number("d", 2, flags, '0');
            case "e" -> number("d", 2, flags, '_');
            case "j" -> number("D", 3, flags, '0');
            case "H" -> number("H", 2, flags, '0');
            case "k" -> number("H", 2, flags, '_');
            case "I" -> number("h", 2, flags, '0');
            case "l" -> number("h", 2, flags, '_');
            case "M" -> number("m", 2, flags, '0');
            case "S" -> number("s", 2, flags, '0');
            case "b", "h" -> parsing ? "[MMMM][MMM]" : "MMM";
            case "B" -> parsing ? "[MMMM][MMM]" : "MMMM";
            case "a" -> parsing ? "[EEEE][EEE]" : "EEE";
            case "A" -> parsing ? "[EEEE][EEE]" : "EEEE";
            case "p" -> "a";
            case "P" -> parsing ? "a" : refuse(piece);
            case "z" ->
                parsing
                        ? ANY_ZONE
                        : piece.group(3).isEmpty() ? "xx" : piece.group(3).equals(":") ? "xxx" : refuse(piece);
            case "Z" -> parsing ? ANY_ZONE : "z";
            default -> refuse(piece);
        };
    }

    private String number(String letter, int width, String flags, char usualPadding) {
        String chosen = flags.replaceAll("[\\^#]", "");
        char padding = chosen.isEmpty() ? usualPadding : chosen.charAt(chosen.length() - 1);
        if (padding == '0') {
            return letter.repeat(width);
        } else if (padding == '-') {
            return letter;
        }
        return parsing ? "[ ]" + letter : "p".repeat(width) + letter;
    }

    private void endLiteral() {
        String text = literal.toString().replace("'", "''");
        pattern.append(text.matches("(?s).*[A-Za-z\\[\\]{}#].*") ? "'" + text + "'" : text);
        literal.setLength(0);
    }

    private String refuse(MatchResult piece) {
        throw new ConfigurationException(
                "the time format " + format + " has " + piece.group() + ", which is not supported");
    }
}
