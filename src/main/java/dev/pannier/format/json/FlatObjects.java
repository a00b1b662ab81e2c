package dev.pannier.format.json;

import com.fasterxml.jackson.core.JsonToken;
import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.text.JsonText;
import dev.pannier.rows.text.Words;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the values of a record that has the expected keys in order, and only plain values. Nearly all records do, and their
 * values can be typed where they lie. It judges nothing: whatever it does not recognise is left to Jackson. For one thread.
 */
final class FlatObjects {
    private static final int LONGEST_NUMBER = 100;
    private static final byte[] NULL = {'n', 'u', 'l', 'l'};
    private static final byte[] TRUE = {'t', 'r', 'u', 'e'};
    private static final byte[] FALSE = {'f', 'a', 'l', 's', 'e'};

    private final byte[] text;
    private final byte[][] keys;
    private final @Nullable JsonToken[] tokens;
    private final int[] starts;
    private final int[] ends;
    private final boolean[] escaped;

    /** The text must be valid UTF-8. */
    FlatObjects(byte[] text, List<String> names) {
        this.text = text;
        keys = new byte[names.size()][];
        Arrays.setAll(keys, i -> key(names.get(i)));
        tokens = new JsonToken[keys.length];
        starts = new int[keys.length];
        ends = new int[keys.length];
        escaped = new boolean[keys.length];
    }

    private static byte[] key(String name) {
        byte[] bytes = name.getBytes(StandardCharsets.UTF_8);
        ByteBuilder key = new ByteBuilder(bytes.length + 3);
        JsonText.writeString(bytes, 0, bytes.length, key);
        key.write(':');
        return key.toByteArray();
    }

    /** True if the record is such an object, whose values can then be asked for. */
    boolean scan(int from, int to) {
        int at = from;
        for (int i = 0; i < keys.length; i++) {
            if (at >= to || text[at] != (i == 0 ? '{' : ',')) {
                return false;
            }
            at = pastSpace(past(keys[i], pastSpace(at + 1, to), to), to);
            at = at < to ? pastValue(i, at, to) : to;
        }
        return at == to - 1 && at > from && text[at] == '}';
    }

    @SuppressWarnings("NullAway") // A scan sets them all.
    JsonToken token(int field) {
        return tokens[field];
    }

    /** Where the value starts, inside any quotes. */
    int start(int field) {
        return starts[field];
    }

    int end(int field) {
        return ends[field];
    }

    boolean isEscaped(int field) {
        return escaped[field];
    }

    void unescape(int field, ByteBuilder out) {
        int at = starts[field];
        while (at < ends[field]) {
            at += text[at] == '\\' ? 1 : 0;
            out.write(text[at++]);
        }
    }

    // Each of these returns the record's end for text that it does not recognise, which no scan survives.

    private int pastValue(int field, int from, int to) {
        if (text[from] == '"') {
            return pastString(field, from + 1, to);
        }
        starts[field] = from;
        escaped[field] = false;
        ends[field] = text[from] <= '9' ? pastNumber(field, from, to) : pastWord(field, from, to);
        return ends[field];
    }

    private int pastString(int field, int from, int to) {
        tokens[field] = JsonToken.VALUE_STRING;
        starts[field] = from;
        int at = JsonText.firstToEscape(text, from, to);
        escaped[field] = false;
        while (at + 1 < to && text[at] == '\\' && (text[at + 1] == '"' || text[at + 1] == '\\')) {
            escaped[field] = true;
            at = JsonText.firstToEscape(text, at + 2, to);
        }
        ends[field] = at;
        return at < to && text[at] == '"' ? at + 1 : to;
    }

    private int pastNumber(int field, int from, int to) {
        int first = text[from] == '-' ? from + 1 : from;
        int at = pastDigits(first, to);
        if (at == to || (text[first] == '0' && at > first + 1)) {
            return to;
        }
        tokens[field] = text[at] == '.' ? JsonToken.VALUE_NUMBER_FLOAT : JsonToken.VALUE_NUMBER_INT;
        return text[at] == '.' ? pastDigits(at + 1, to) : at;
    }

    private int pastDigits(int from, int to) {
        int at = from;
        while (at < to && text[at] >= '0' && text[at] <= '9') {
            at++;
        }
        return at > from && at - from <= LONGEST_NUMBER ? at : to;
    }

    private int pastWord(int field, int from, int to) {
        if (text[from] == 'n') {
            tokens[field] = JsonToken.VALUE_NULL;
            return past(NULL, from, to);
        }
        tokens[field] = text[from] == 't' ? JsonToken.VALUE_TRUE : JsonToken.VALUE_FALSE;
        return past(text[from] == 't' ? TRUE : FALSE, from, to);
    }

    private int past(byte[] expected, int from, int to) {
        int end = from + expected.length;
        return end <= to && Words.startsWith(text, from, expected) ? end : to;
    }

    private int pastSpace(int from, int to) {
        return from < to && text[from] == ' ' ? from + 1 : from;
    }
}
