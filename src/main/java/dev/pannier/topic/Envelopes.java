package dev.pannier.topic;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.pannier.rows.text.JsonText;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Opens Kafka Connect's envelopes. Nearly every record begins with the same bytes as one before it, and then its schema is
 * not parsed again. For one thread.
 */
final class Envelopes {
    private static final int REMEMBERED = 8;
    private static final byte[] SCHEMA = "\"schema\"".getBytes(StandardCharsets.UTF_8);
    private static final byte[] PAYLOAD = "\"payload\"".getBytes(StandardCharsets.UTF_8);
    private static final byte[] NULL = "null".getBytes(StandardCharsets.UTF_8);

    private final List<Opening> openings = new ArrayList<>();
    private List<ConnectSchema.Field> fields = List.of();
    private int payloadStart;
    private int payloadEnd;

    @SuppressWarnings("ArrayRecordComponent") // Never compared as a whole.
    private record Opening(byte[] bytes, List<ConnectSchema.Field> fields) {}

    /** The fields of the envelope that was last opened; none if its schema is null or has none. */
    List<ConnectSchema.Field> fields() {
        return fields;
    }

    int payloadStart() {
        return payloadStart;
    }

    int payloadEnd() {
        return payloadEnd;
    }

    boolean payloadIsNull(byte[] text) {
        return startsWith(text, payloadStart, payloadEnd, NULL);
    }

    /**
     * Returns false for anything but an object of exactly {@code schema} and {@code payload}.
     *
     * @throws BadValueException if it is one, but not with a schema that Connect could have written
     */
    boolean open(byte[] text, int from, int to) {
        if (!mayBeOne(text, from, to)) {
            return false;
        }
        for (Opening opening : openings) {
            if (text[to - 1] == '}' && startsWith(text, from, to - 1, opening.bytes())) {
                fields = opening.fields();
                payloadStart = skipSpace(text, from + opening.bytes().length, to);
                payloadEnd = to - 1;
                return true;
            }
        }
        try (JsonParser parser = JsonText.factory().createParser(text, from, to - from)) {
            return parse(parser, text, from);
        } catch (IOException notJson) {
            return false;
        }
    }

    static boolean mayBeOne(byte[] text, int from, int to) {
        int name = skipSpace(text, skipSpace(text, from, to) + 1, to);
        return name + 1 < to && startsWith(text, name, to, text[name + 1] == 's' ? SCHEMA : PAYLOAD);
    }

    private boolean parse(JsonParser parser, byte[] text, int from) throws IOException {
        List<String> names = new ArrayList<>();
        parser.nextToken();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            names.add(name);
            JsonToken value = parser.nextToken();
            if (name.equals("schema")) {
                fields = value == JsonToken.VALUE_NULL ? List.of() : ConnectSchema.read(parser);
            } else {
                payloadStart = from + (int) parser.currentTokenLocation().getByteOffset();
                parser.skipChildren().finishToken();
                payloadEnd = from + (int) parser.currentLocation().getByteOffset();
            }
        }
        if (parser.nextToken() != null) {
            return false;
        }
        if (names.equals(List.of("schema", "payload"))) {
            if (openings.size() == REMEMBERED) {
                openings.removeFirst();
            }
            openings.add(new Opening(Arrays.copyOfRange(text, from, payloadStart), fields));
            return true;
        }
        return names.equals(List.of("payload", "schema"));
    }

    private static int skipSpace(byte[] text, int from, int to) {
        int at = from;
        while (at < to && text[at] >= 0 && text[at] <= ' ') {
            at++;
        }
        return at;
    }

    private static boolean startsWith(byte[] text, int from, int to, byte[] start) {
        return to - from >= start.length && Arrays.equals(text, from, from + start.length, start, 0, start.length);
    }
}
