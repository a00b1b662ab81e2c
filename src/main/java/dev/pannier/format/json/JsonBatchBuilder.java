package dev.pannier.format.json;

import static dev.pannier.format.json.JsonColumns.UNKNOWN;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.filter.FilteringParserDelegate;
import com.fasterxml.jackson.core.filter.JsonPointerBasedFilter;
import com.fasterxml.jackson.core.filter.TokenFilter;
import dev.pannier.format.ColumnNames;
import dev.pannier.rows.BadRow;
import dev.pannier.rows.BadValueException;
import dev.pannier.rows.Batch;
import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.ColumnType.Kind;
import dev.pannier.rows.Origin;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Vector;
import dev.pannier.rows.text.JsonText;
import dev.pannier.rows.text.Utf8;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Fills one batch from its records, in order. */
final class JsonBatchBuilder {
    private final JsonColumns wanted;
    private final Schema schema;
    private final BytesVector records;
    private final Origin origin;
    private final Vector[] columns;
    private final ByteBuilder text = new ByteBuilder(64);

    /** The keys of the last object and their columns, since the next nearly always has the same. */
    private final List<String> lastKeys = new ArrayList<>();

    private final List<Integer> lastColumns = new ArrayList<>();

    /** Set once Jackson has read a good record, to that record's keys. */
    private @Nullable FlatObjects flat;

    private int[] flatColumns = {};
    private int keysRead;
    private boolean mayBeFlat;

    JsonBatchBuilder(JsonColumns wanted, BytesVector records, Origin origin) {
        this.wanted = wanted;
        this.schema = wanted.schema();
        this.records = records;
        this.origin = origin;
        columns = new Vector[schema.size()];
        Arrays.setAll(columns, i -> Vector.of(schema.column(i).type(), records.size()));
        mayBeFlat = wanted.takePlainValues()
                && records.totalBytes() <= Utf8.MAX_FIELD_LENGTH
                && Utf8.isValid(records.array(), 0, records.totalBytes());
    }

    Batch toBatch() {
        return new Batch(Arrays.asList(columns), origin);
    }

    /** Adds a value to every column, even for a bad row. */
    @Nullable
    BadRow read(int row) {
        FlatObjects scanner = flat;
        BadRow fault = scanner != null && scanner.scan(records.start(row), records.end(row))
                ? addScanned(scanner, row)
                : parse(row);
        for (Vector column : columns) {
            if (column.size() == row) {
                column.addNull();
            }
        }
        return fault;
    }

    private @Nullable BadRow addScanned(FlatObjects scanned, int row) {
        BadRow fault = null;
        for (int field = 0; field < flatColumns.length && fault == null; field++) {
            int column = flatColumns[field];
            JsonToken token = scanned.token(field);
            if (column == UNKNOWN || token == JsonToken.VALUE_NULL) {
                continue;
            }
            if (scanned.isEscaped(field)) {
                text.setLength(0);
                scanned.unescape(field, text);
                fault = addText(token, text.array(), 0, text.length(), column, row);
            } else {
                fault = addText(token, records.array(), scanned.start(field), scanned.end(field), column, row);
            }
        }
        return fault;
    }

    /** Takes the keys of the good record that was just parsed for those of the next ones. */
    private void expectSameKeys() {
        flatColumns =
                lastColumns.stream().limit(keysRead).mapToInt(Integer::intValue).toArray();
        if (wanted.areDeclared() || !lastColumns.contains(UNKNOWN)) {
            flat = new FlatObjects(records.array(), lastKeys.subList(0, keysRead));
        }
        mayBeFlat = false;
    }

    private @Nullable BadRow parse(int row) {
        BadRow fault;
        try {
            fault = readKeys(row);
            if (fault == null && mayBeFlat) {
                expectSameKeys();
            }
            if (fault == null && !wanted.pointers().isEmpty()) {
                fault = readPointers(row);
            }
        } catch (JsonProcessingException e) {
            fault = bad(row, "the record is not JSON: " + JsonText.reason(e));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return fault;
    }

    private JsonParser open(int row) throws IOException {
        return JsonText.factory()
                .createParser(records.array(), records.start(row), records.end(row) - records.start(row));
    }

    private @Nullable BadRow readKeys(int row) throws IOException {
        try (JsonParser parser = open(row)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                return bad(row, "the record is not a JSON object");
            }
            int position = 0;
            boolean matched = !wanted.pointers().isEmpty();
            for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                int column = columnOf(key, position++);
                BadRow fault = readValue(parser, key, column, row);
                if (fault != null) {
                    return fault;
                }
                matched |= column != UNKNOWN;
            }
            keysRead = position;
            if (parser.nextToken() != null) {
                return bad(row, "the record has more after its JSON object; set format=json if records share lines");
            }
            return matched || position == 0 || !wanted.areDeclared()
                    ? null
                    : bad(
                            row,
                            "the record has none of the keys in columns; it has "
                                    + ColumnNames.list(lastKeys.subList(0, position)));
        }
    }

    private @Nullable BadRow readValue(JsonParser parser, String key, int column, int row) throws IOException {
        JsonToken token = parser.nextToken();
        if (column != UNKNOWN) {
            return columns[column].size() > row
                    ? bad(
                            row,
                            "the record has the key \"" + schema.column(column).name() + "\" twice")
                    : add(parser, column, row);
        }
        parser.skipChildren();
        return wanted.areDeclared() || token == JsonToken.VALUE_NULL
                ? null
                : bad(
                        row,
                        "the record has the key \"" + ColumnNames.list(List.of(key))
                                + "\", which the first records lack; list the keys that you want in columns");
    }

    private @Nullable BadRow readPointers(int row) throws IOException {
        for (Map.Entry<Integer, String> pointer : wanted.pointers().entrySet()) {
            try (JsonParser parser = pointer.getValue().isEmpty()
                    ? open(row)
                    : new FilteringParserDelegate(
                            open(row),
                            new JsonPointerBasedFilter(pointer.getValue()),
                            TokenFilter.Inclusion.ONLY_INCLUDE_ALL,
                            false)) {
                BadRow fault = parser.nextToken() == null ? null : add(parser, pointer.getKey(), row);
                if (fault != null) {
                    return fault;
                }
            }
        }
        return null;
    }

    private int columnOf(String key, int position) {
        if (position == lastKeys.size()) {
            lastKeys.add(key);
            lastColumns.add(wanted.find(key));
        } else if (!lastKeys.get(position).equals(key)) {
            lastKeys.set(position, key);
            lastColumns.set(position, wanted.find(key));
        }
        return lastColumns.get(position);
    }

    private @Nullable BadRow add(JsonParser parser, int column, int row) throws IOException {
        JsonToken token = parser.currentToken();
        Vector into = columns[column];
        boolean json = into.type().kind() == Kind.JSON;
        text.setLength(0);
        try {
            if (wanted.isNull(parser)) {
                into.addNull();
                return null;
            }
            if (json || token.isStructStart()) {
                JsonText.copy(parser, schema.column(column).spelling().jsonDoubles(), text);
            } else {
                JsonText.writeText(parser, text);
            }
        } catch (BadValueException e) {
            return bad(row, column, text.toString(), e);
        }
        if (json) {
            ((BytesVector) into).addBytes(text.array(), 0, text.length());
            return null;
        }
        return addText(token, text.array(), 0, text.length(), column, row);
    }

    private @Nullable BadRow addText(JsonToken token, byte[] value, int from, int to, int column, int row) {
        try {
            wanted.parse(column, token, value, from, to, columns[column]);
            return null;
        } catch (BadValueException e) {
            return bad(row, column, new String(value, from, to - from, StandardCharsets.UTF_8), e);
        }
    }

    private BadRow bad(int row, int column, String value, BadValueException cause) {
        return new BadRow(
                origin.place(row), schema.column(column).name(), value, cause.reason(), records.getString(row));
    }

    private BadRow bad(int row, String reason) {
        return new BadRow(origin.place(row), null, null, reason, records.getString(row));
    }
}
