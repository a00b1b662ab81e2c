package dev.pannier.format.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.pannier.format.ColumnNames;
import dev.pannier.rows.BadValueException;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType.Kind;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.Vector;
import dev.pannier.rows.text.ValueParser;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which key of a JSON object fills which column, and how its value is typed. Thread-safe. */
final class JsonColumns {
    static final int UNKNOWN = -1;

    private final Schema schema;
    private final boolean declared;
    private final @Nullable String recordColumn;
    private final @Nullable String nullString;
    private final boolean exact;
    private final Map<String, Integer> exactKeys = new HashMap<>();
    private final Map<String, Integer> looseKeys = new HashMap<>();

    /** The columns that are found by a JSON pointer, by index. */
    private final Map<Integer, String> pointers = new HashMap<>();

    /** For each column, one parser for strings and one for numbers, which follow JSON's spelling, not the source's. */
    private final ValueParser[] ofStrings;

    private final ValueParser[] ofLiterals;

    JsonColumns(
            Schema schema,
            boolean declared,
            boolean exact,
            @Nullable String recordColumn,
            @Nullable String nullString) {
        this.recordColumn = recordColumn;
        this.nullString = nullString;
        this.schema = schema;
        this.declared = declared;
        this.exact = exact;
        ofStrings = new ValueParser[schema.size()];
        ofLiterals = new ValueParser[schema.size()];
        for (int i = 0; i < schema.size(); i++) {
            Column column = schema.column(i);
            ofStrings[i] = ValueParser.of(column.type(), column.spelling());
            ofLiterals[i] =
                    ValueParser.of(column.type(), column.spelling().withDecimalMark(Spelling.DecimalMark.POINT));
            if (column.name().equals(recordColumn)) {
                pointers.put(i, "");
            } else if (declared && column.name().startsWith("/")) {
                pointers.put(i, column.name());
            } else {
                exactKeys.put(column.name(), i);
                if (declared) {
                    looseKeys.putIfAbsent(ColumnNames.loosely(column.name()), i);
                }
            }
        }
    }

    JsonColumns withNullString(String text) {
        return new JsonColumns(schema, declared, exact, recordColumn, text);
    }

    Schema schema() {
        return schema;
    }

    /** True if a user listed them, so that other keys are left out. */
    boolean areDeclared() {
        return declared;
    }

    Map<Integer, String> pointers() {
        return pointers;
    }

    /** True if each value's own text is all that a column needs. */
    boolean takePlainValues() {
        return pointers.isEmpty()
                && nullString == null
                && schema.columns().stream().noneMatch(column -> column.type().kind() == Kind.JSON);
    }

    /** The index of the key's column, or UNKNOWN. */
    int find(String key) {
        Integer column = exactKeys.get(key);
        return column != null ? column : looseKeys.getOrDefault(ColumnNames.loosely(key), UNKNOWN);
    }

    boolean isNull(JsonParser parser) throws IOException {
        return parser.hasToken(JsonToken.VALUE_NULL)
                || (nullString != null
                        && parser.hasToken(JsonToken.VALUE_STRING)
                        && nullString.equals(parser.getText()));
    }

    /** As {@link ValueParser#parse}, for the text of a value that began with this token. */
    void parse(int column, JsonToken token, byte[] text, int from, int to, Vector into) {
        Kind kind = into.type().kind();
        if (token == JsonToken.VALUE_STRING && kind == Kind.STRING) {
            ((BytesVector) into).addBytes(text, from, to);
        } else if (exact && !isOfKind(token, kind)) {
            throw new BadValueException("is of another type than in the first records; state the type in columns");
        } else if (token == JsonToken.VALUE_STRING) {
            ofStrings[column].parse(text, from, to, into);
        } else {
            ofLiterals[column].parse(text, from, to, into);
        }
    }

    private static boolean isOfKind(JsonToken token, Kind kind) {
        return switch (kind) {
            case STRING -> token == JsonToken.VALUE_STRING;
            case LONG -> token == JsonToken.VALUE_NUMBER_INT;
            case DECIMAL -> token.isNumeric();
            case BOOLEAN -> token.isBoolean();
            default -> true;
        };
    }
}
