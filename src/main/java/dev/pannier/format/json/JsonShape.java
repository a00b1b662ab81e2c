package dev.pannier.format.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.pannier.format.ColumnNames;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.text.JsonText;
import java.io.IOException;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Works out columns for JSON objects that come with none. Every value stays exact: numbers are longs or decimals of any
 * size, strings are untyped text that a table may type, and whatever is nested or mixed is json.
 */
public final class JsonShape {
    /** An exponent beyond this would make a decimal of mostly zeros. */
    private static final int MAX_DECIMAL_EXPONENT = 30;

    private final Map<String, Set<Seen>> keys = new LinkedHashMap<>();

    private enum Seen {
        BOOLEAN,
        LONG,
        DECIMAL,
        STRING,
        OTHER
    }

    /** Looks at each of these records. Those that are not objects are passed over, to be rejected when they are read. */
    public void add(BytesVector records) {
        for (int row = 0; row < records.size(); row++) {
            add(records.array(), records.start(row), records.end(row));
        }
    }

    /** As {@link #add(BytesVector)}, for one record. Returns whether it was an object. */
    public boolean add(byte[] record, int from, int to) {
        try (JsonParser parser = JsonText.factory().createParser(record, from, to - from)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                return false;
            }
            Map<String, Set<Seen>> own = new LinkedHashMap<>();
            for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                own.put(key, next(parser));
            }
            own.forEach((key, seen) ->
                    keys.computeIfAbsent(key, _ -> EnumSet.noneOf(Seen.class)).addAll(seen));
        } catch (IOException _) {
            return false;
        }
        if (keys.size() > ColumnNames.MAX_COLUMNS) {
            throw new PannierException("the JSON objects have more than " + ColumnNames.MAX_COLUMNS
                    + " different keys; list those that you want in columns");
        }
        return true;
    }

    private static Set<Seen> next(JsonParser parser) throws IOException {
        JsonToken token = parser.nextToken();
        parser.skipChildren();
        return switch (token) {
            case VALUE_NULL -> Set.of();
            case VALUE_TRUE, VALUE_FALSE -> Set.of(Seen.BOOLEAN);
            case VALUE_STRING -> Set.of(Seen.STRING);
            case VALUE_NUMBER_INT ->
                Set.of(parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER ? Seen.DECIMAL : Seen.LONG);
            case VALUE_NUMBER_FLOAT -> Set.of(isModest(parser) ? Seen.DECIMAL : Seen.OTHER);
            default -> Set.of(Seen.OTHER);
        };
    }

    private static boolean isModest(JsonParser parser) throws IOException {
        String text = parser.getText();
        int exponent = Math.max(text.indexOf('e'), text.indexOf('E'));
        return exponent < 0 || Math.abs(Double.parseDouble(text.substring(exponent + 1))) <= MAX_DECIMAL_EXPONENT;
    }

    /** The columns, if all the records that will be read have been looked at. Empty if no key was seen. */
    public Optional<Schema> ofAll(Spelling spelling) {
        return schema(ColumnType.LONG, spelling);
    }

    /** The columns, if more records may follow, in which a whole number may then have a fraction. */
    public Optional<Schema> ofSample(Spelling spelling) {
        return schema(ColumnType.ANY_DECIMAL, spelling);
    }

    private Optional<Schema> schema(ColumnType wholeNumber, Spelling spelling) {
        return Optional.of(new Schema(keys.entrySet().stream()
                        .map(key -> new Column(key.getKey(), type(key.getValue(), wholeNumber), spelling))
                        .toList()))
                .filter(schema -> schema.size() > 0);
    }

    private static ColumnType type(Set<Seen> seen, ColumnType wholeNumber) {
        if (Set.of(Seen.STRING).containsAll(seen)) {
            return ColumnType.UNTYPED;
        }
        if (Set.of(Seen.LONG, Seen.DECIMAL).containsAll(seen)) {
            return seen.contains(Seen.DECIMAL) ? ColumnType.ANY_DECIMAL : wholeNumber;
        }
        return seen.equals(Set.of(Seen.BOOLEAN)) ? ColumnType.BOOLEAN : ColumnType.JSON;
    }
}
