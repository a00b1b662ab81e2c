package dev.pannier.rows.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.pannier.rows.BadValueException;
import dev.pannier.rows.ByteBuilder;
import java.io.IOException;
import java.util.Arrays;

/** JSON as compact UTF-8 text, with numbers kept digit for digit. */
public final class JsonText {
    public static final int MAX_NESTING = 500;

    private static final String HEX = "0123456789abcdef";

    private JsonText() {}

    /** Holds the factory, so that a route which only writes JSON does not load the parser. */
    private static final class Parsers {
        static final JsonFactory FACTORY = JsonFactory.builder()
                .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                .disable(JsonFactory.Feature.CHARSET_DETECTION)
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(MAX_NESTING)
                        .maxStringLength(Utf8.MAX_FIELD_LENGTH)
                        .build())
                .build();
    }

    /** Makes parsers that keep to the limits. */
    public static JsonFactory factory() {
        return Parsers.FACTORY;
    }

    /** What is wrong with the JSON, without the parser's notes on its own settings. */
    public static String reason(JsonProcessingException e) {
        return e.getOriginalMessage()
                .replaceAll("(?s)(, from `Stream[^)]*)| \\((start marker at|for \\w+ starting at) .*|: enable `.*", "")
                .replaceAll(" \\(not recognized as one since.*", "");
    }

    /** Writes UTF-8 text as a JSON string. */
    public static void writeString(byte[] text, int from, int to, ByteBuilder out) {
        if (firstToEscape(text, from, to) == to) {
            int start = out.length();
            int end = start + 1 + to - from;
            byte[] bytes = out.reserve(end + 1 - start);
            bytes[start] = '"';
            System.arraycopy(text, from, bytes, start + 1, to - from);
            bytes[end] = '"';
            out.setLength(end + 1);
        } else {
            writeEscaped(text, from, to, out);
        }
    }

    private static void writeEscaped(byte[] text, int from, int to, ByteBuilder out) {
        out.write('"');
        int plain = from;
        for (int at = firstToEscape(text, from, to); at < to; at = firstToEscape(text, plain, to)) {
            out.write(text, plain, at - plain);
            writeEscape(text[at], out);
            plain = at + 1;
        }
        out.write(text, plain, to - plain);
        out.write('"');
    }

    /** Where the first quote, backslash or control character is, or else {@code to}. */
    public static int firstToEscape(byte[] text, int from, int to) {
        int at = from;
        for (; at < to && at + Long.BYTES <= text.length; at += Long.BYTES) {
            long word = Words.read(text, at);
            long found = Words.below(word, ' ') | Words.equalTo(word, '"') | Words.equalTo(word, '\\');
            if (found != 0) {
                return Math.min(to, at + Words.first(found));
            }
        }
        while (at < to && (text[at] & 0xff) >= ' ' && text[at] != '"' && text[at] != '\\') {
            at++;
        }
        return Math.min(to, at);
    }

    private static void writeEscape(byte character, ByteBuilder out) {
        int known = "\"\\\n\r\t\b\f".indexOf(character);
        out.write('\\');
        if (known >= 0) {
            out.write("\"\\nrtbf".charAt(known));
        } else {
            out.writeUtf8("u00" + HEX.charAt(character >> 4) + HEX.charAt(character & 15));
        }
    }

    /** Copies the value at the parser's current token, and leaves the parser on its last token. */
    public static void copy(JsonParser parser, boolean fractionsAsDoubles, ByteBuilder out) throws IOException {
        int start = out.length();
        int depth = 0;
        boolean needsComma = false;
        for (JsonToken token = parser.currentToken(); ; token = parser.nextToken()) {
            if (needsComma && !token.isStructEnd()) {
                out.write(',');
            }
            if (token == JsonToken.FIELD_NAME || token == JsonToken.VALUE_STRING) {
                copyString(parser, out);
            } else if (token == JsonToken.VALUE_NUMBER_FLOAT
                    && fractionsAsDoubles
                    && Double.isFinite(parser.getDoubleValue())) {
                Digits.writeDouble(parser.getDoubleValue(), out);
            } else {
                writeText(parser, out);
            }
            if (token == JsonToken.FIELD_NAME) {
                out.write(':');
            }
            depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
            needsComma = token != JsonToken.FIELD_NAME && !token.isStructStart();
            if (out.length() - start > Utf8.MAX_FIELD_LENGTH) {
                throw new BadValueException("is over the limit of " + Utf8.MAX_FIELD_LENGTH
                        + " bytes; if it holds an array of records, point root at that");
            }
            if (depth == 0) {
                return;
            }
        }
    }

    private static void copyString(JsonParser parser, ByteBuilder out) throws IOException {
        int start = out.length();
        out.write('"');
        writeText(parser, out);
        if (firstToEscape(out.array(), start + 1, out.length()) == out.length()) {
            out.write('"');
        } else {
            byte[] text = Arrays.copyOfRange(out.array(), start + 1, out.length());
            out.setLength(start);
            writeString(text, 0, text.length, out);
        }
    }

    /** Writes the current token's text, which for a string is its content. */
    public static void writeText(JsonParser parser, ByteBuilder out) throws IOException {
        char[] text = parser.getTextCharacters();
        Utf8.write(text, parser.getTextOffset(), parser.getTextLength(), out);
    }
}
