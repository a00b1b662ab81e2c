package dev.pannier.table.dialect;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.pannier.rows.BytesVector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Lets a JSON array, as files and topics hold one, load into an array column. */
final class ArrayText {
    private static final JsonFactory JSON = new JsonFactory();

    /** For a driver that takes an array of objects. */
    static final Parameter AS_ELEMENTS = (values, row) -> {
        String text = ((BytesVector) values).getString(row);
        return elements(text).map(Object.class::cast).orElse(text);
    };

    private ArrayText() {}

    /** The values with each JSON array spelled as PostgreSQL does. Other text is left for the server to judge. */
    static BytesVector withPostgresLiterals(BytesVector values) {
        BytesVector literals = new BytesVector(values.type(), values.size(), values.totalBytes());
        for (int row = 0; row < values.size(); row++) {
            if (values.isNull(row)) {
                literals.addNull();
            } else {
                String text = values.getString(row);
                literals.addString(
                        elements(text).map(ArrayText::postgresLiteral).orElse(text));
            }
        }
        return literals;
    }

    /** Each element as text, null or an array of its own. Empty if the text is not a JSON array. */
    private static Optional<@Nullable Object[]> elements(String text) {
        if (!text.stripLeading().startsWith("[")) {
            return Optional.empty();
        }
        try (JsonParser parser = JSON.createParser(text)) {
            parser.nextToken();
            @Nullable Object[] elements = elements(parser, text);
            return parser.nextToken() == null ? Optional.of(elements) : Optional.empty();
        } catch (IOException notJson) {
            return Optional.empty();
        }
    }

    private static @Nullable Object[] elements(JsonParser parser, String text) throws IOException {
        List<@Nullable Object> elements = new ArrayList<>();
        for (JsonToken token = parser.nextToken(); token != JsonToken.END_ARRAY; token = parser.nextToken()) {
            if (token == JsonToken.START_ARRAY) {
                elements.add(elements(parser, text));
            } else if (token == JsonToken.START_OBJECT) {
                int from = (int) parser.currentTokenLocation().getCharOffset();
                parser.skipChildren();
                elements.add(text.substring(from, (int) parser.currentLocation().getCharOffset()));
            } else {
                elements.add(token == JsonToken.VALUE_NULL ? null : parser.getText());
            }
        }
        return elements.toArray();
    }

    private static String postgresLiteral(@Nullable Object element) {
        if (element instanceof Object[] elements) {
            return Arrays.stream(elements).map(ArrayText::postgresLiteral).collect(Collectors.joining(",", "{", "}"));
        }
        return element == null
                ? "NULL"
                : '"' + element.toString().replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
