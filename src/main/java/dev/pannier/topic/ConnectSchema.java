package dev.pannier.topic;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.pannier.rows.BadValueException;
import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ColumnType.Kind;
import dev.pannier.rows.text.JsonText;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** The {@code schema} of Kafka Connect's envelope, to and from columns. */
final class ConnectSchema {
    private static final String LOGICAL = "org.apache.kafka.connect.data.";
    private static final String SCALE = "scale";
    private static final String PRECISION = "connect.decimal.precision";

    /** Tells apart types that Connect has one name for. Connect passes parameters on and otherwise ignores them. */
    private static final String OWN_TYPE = "pannier.type";

    /**
     * One field.
     *
     * @param scale where the point stands in a decimal's digits; negative values are legal
     */
    record Field(Column column, OptionalInt scale) {
        /** A decimal of any size has no scale until a value gives it one. */
        static Field of(Column column) {
            return new Field(
                    column,
                    column.type().precision() > 0 ? OptionalInt.of(column.type().scale()) : OptionalInt.empty());
        }
    }

    private ConnectSchema() {}

    /** An envelope's text up to its payload, in the order that Connect writes it. */
    static byte[] opening(List<Field> fields) {
        ByteBuilder out = new ByteBuilder(256);
        out.writeUtf8("{\"schema\":{\"type\":\"struct\",\"fields\":[");
        for (int i = 0; i < fields.size(); i++) {
            out.writeUtf8((i == 0 ? "{" : ",{") + typeOf(fields.get(i)) + ",\"field\":");
            byte[] name = fields.get(i).column().name().getBytes(StandardCharsets.UTF_8);
            JsonText.writeString(name, 0, name.length, out);
            out.write('}');
        }
        out.writeUtf8("],\"optional\":false},\"payload\":");
        return out.toByteArray();
    }

    private static String typeOf(Field field) {
        ColumnType type = field.column().type();
        return switch (type.kind()) {
            case BOOLEAN -> plain("boolean");
            case LONG -> plain("int64");
            case DOUBLE -> plain("double");
            case STRING -> plain("string");
            case BYTES -> plain("bytes");
            case JSON -> plain("string") + parameters(pair(OWN_TYPE, type));
            case DATE -> logical("int32", "Date");
            case TIME -> logical("int32", "Time");
            case INSTANT -> logical("int64", "Timestamp");
            case TIMESTAMP -> logical("int64", "Timestamp") + parameters(pair(OWN_TYPE, type));
            case DECIMAL ->
                logical("bytes", "Decimal")
                        + parameters(pair(SCALE, field.scale().orElse(0))
                                + (type.precision() > 0 ? "," + pair(PRECISION, type.precision()) : ""));
        };
    }

    private static String plain(String type) {
        return pair("type", type) + ",\"optional\":true";
    }

    private static String logical(String type, String name) {
        return plain(type) + "," + pair("name", LOGICAL + name) + ",\"version\":1";
    }

    private static String parameters(String pairs) {
        return ",\"parameters\":{" + pairs + "}";
    }

    private static String pair(String name, Object value) {
        return "\"" + name + "\":\"" + value + "\"";
    }

    /**
     * Reads the schema at the parser's current token. Defaults are left out on purpose: a null stays NULL.
     *
     * @return a struct's fields, or one nameless field for a schema of any other type
     */
    static List<Field> read(JsonParser parser) throws IOException {
        List<Field> fields = new ArrayList<>();
        Map<String, String> schema = readObject(parser, fields);
        if (fields.stream().map(field -> field.column().name()).distinct().count() < fields.size()) {
            throw new BadValueException("has a schema that names a field twice");
        }
        return "struct".equals(schema.get("type")) ? fields : List.of(field(schema));
    }

    /** An object's own values and parameters as text. Its {@code fields}, if it has any, are added to the list. */
    private static Map<String, String> readObject(JsonParser parser, List<Field> fields) throws IOException {
        if (parser.currentToken() != JsonToken.START_OBJECT) {
            throw new BadValueException("has a schema that is not Kafka Connect's");
        }
        Map<String, String> values = new HashMap<>();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            JsonToken token = parser.nextToken();
            if (name.equals("fields") && token == JsonToken.START_ARRAY) {
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    fields.add(field(readObject(parser, new ArrayList<>())));
                }
            } else if (name.equals("parameters") && token == JsonToken.START_OBJECT) {
                readObject(parser, new ArrayList<>()).forEach(values::putIfAbsent);
            } else if (token.isScalarValue()) {
                values.put(name, parser.getText());
            } else {
                parser.skipChildren();
            }
        }
        return values;
    }

    private static Field field(Map<String, String> schema) {
        String name = schema.getOrDefault("field", "");
        String logical = schema.getOrDefault("name", "");
        String own = schema.getOrDefault(OWN_TYPE, "");
        if (logical.equals(LOGICAL + "Decimal")) {
            return decimal(name, schema);
        }
        Kind kind = switch (logical.startsWith(LOGICAL) ? logical : schema.getOrDefault("type", "")) {
            case LOGICAL + "Date" -> Kind.DATE;
            case LOGICAL + "Time" -> Kind.TIME;
            case LOGICAL + "Timestamp" -> own.equals("timestamp") ? Kind.TIMESTAMP : Kind.INSTANT;
            case "boolean" -> Kind.BOOLEAN;
            case "int8", "int16", "int32", "int64" -> Kind.LONG;
            case "float", "double" -> Kind.DOUBLE;
            case "string" -> own.equals("json") ? Kind.JSON : Kind.STRING;
            case "bytes" -> Kind.BYTES;
            case "struct", "array", "map" -> Kind.JSON;
            default -> throw new BadValueException("has a schema with the unknown type " + schema.get("type"));
        };
        return Field.of(new Column(name, ColumnType.of(kind)));
    }

    private static Field decimal(String name, Map<String, String> schema) {
        if (!schema.getOrDefault(SCALE, "").matches("-?\\d{1,4}")) {
            throw new BadValueException("has a schema whose decimal " + name + " has no scale");
        }
        int scale = Integer.parseInt(schema.getOrDefault(SCALE, ""));
        String digits = schema.getOrDefault(PRECISION, "");
        int precision = digits.matches("\\d{1,4}") ? Integer.parseInt(digits) : 0;
        boolean bounded = precision > 0 && scale >= 0 && scale <= precision;
        return new Field(
                new Column(name, bounded ? ColumnType.decimal(precision, scale) : ColumnType.ANY_DECIMAL),
                OptionalInt.of(scale));
    }
}
