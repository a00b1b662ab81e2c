package dev.pannier.table.dialect;

import dev.pannier.rows.ColumnType;
import dev.pannier.rows.DecimalVector;
import java.nio.charset.Charset;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the columns of a MariaDB or MySQL table, with every limit past which the server would bend a value. */
final class MySqlColumns {
    private static final Pattern LABEL = Pattern.compile("'((?:[^']|'')*+)'");
    private static final Map<String, Integer> INTEGER_BITS =
            Map.of("tinyint", 8, "smallint", 16, "mediumint", 24, "int", 32);
    private static final Limit NOT_NEGATIVE = (values, row) ->
            ((DecimalVector) values).getDecimal(row).signum() < 0 ? "is negative, and the column is unsigned" : null;
    private static final Limit WITHIN_64_BITS = (values, row) ->
            ((DecimalVector) values).getDecimal(row).unscaledValue().bitLength() > Long.SIZE
                    ? "is too large for BIGINT UNSIGNED"
                    : null;

    private final String typeName;
    private final String declared;
    private final long characters;
    private final long bytes;
    private final int precision;
    private final int scale;
    private final int fractionDigits;
    private final @Nullable String charset;

    private MySqlColumns(ResultSet row) throws SQLException {
        typeName = row.getString("data_type").toLowerCase(Locale.ROOT);
        declared = row.getString("column_type");
        characters = row.getLong("character_maximum_length");
        bytes = row.getLong("character_octet_length");
        precision = row.getInt("numeric_precision");
        scale = row.getInt("numeric_scale");
        fractionDigits = row.getInt("datetime_precision");
        charset = row.getString("character_set_name");
    }

    static List<TableColumn> read(Connection connection, TableName table) throws SQLException {
        DatabaseMetaData server = connection.getMetaData();
        boolean lateTimestamps = MySqlDialect.isMariaDb(connection)
                && server.getDatabaseMajorVersion() * 100 + server.getDatabaseMinorVersion() >= 1105;
        return Queries.list(
                connection,
                "SELECT * FROM information_schema.columns WHERE table_schema = ? AND table_name = ? ORDER BY ordinal_position",
                row -> new MySqlColumns(row).column(row, lateTimestamps),
                table.catalog(),
                table.name());
    }

    private TableColumn column(ResultSet row, boolean lateTimestamps) throws SQLException {
        String extra = row.getString("extra").toLowerCase(Locale.ROOT);
        String defaultSql = row.getString("column_default");
        TableColumn.Fill fill =
                defaultSql == null || defaultSql.equals("NULL") ? TableColumn.Fill.NULL : TableColumn.Fill.DEFAULT;
        if (extra.contains("auto_increment")) {
            fill = TableColumn.Fill.SEQUENCE_FOR_NULL;
        } else if (extra.matches(".*(virtual|stored) generated.*")) {
            fill = TableColumn.Fill.COMPUTED;
        }
        String collation = row.getString("collation_name");
        return new TableColumn(
                row.getString("column_name"),
                type(),
                declared.equals("tinyint(1)") ? "boolean" : typeName,
                row.getString("is_nullable").equals("YES"),
                declared + (collation == null ? "" : " COLLATE " + collation) + " NULL",
                fill,
                limits(lateTimestamps));
    }

    private boolean isUnsigned() {
        return declared.contains(" unsigned");
    }

    private ColumnType type() {
        return switch (typeName) {
            case "tinyint", "smallint", "mediumint", "int", "year" -> ColumnType.LONG;
            case "bigint" -> isUnsigned() ? MySqlDialect.UNSIGNED_64_BITS : ColumnType.LONG;
            case "decimal" -> PortableDialect.decimal(precision, scale);
            case "float", "double" -> ColumnType.DOUBLE;
            case "bit" -> precision == 1 ? ColumnType.BOOLEAN : ColumnType.BYTES;
            case "date" -> ColumnType.DATE;
            case "time" -> ColumnType.TIME;
            case "datetime" -> ColumnType.TIMESTAMP;
            case "timestamp" -> ColumnType.INSTANT;
            case "json" -> ColumnType.JSON;
            default ->
                typeName.matches(".*(binary|blob|point|linestring|polygon)|geom.*")
                        ? ColumnType.BYTES
                        : ColumnType.STRING;
        };
    }

    private List<Limit> limits(boolean lateTimestamps) {
        Integer bits = INTEGER_BITS.get(typeName);
        if (bits != null) {
            return List.of(isUnsigned() ? Limits.range(0, (1L << bits) - 1) : Limits.signedBits(bits));
        }
        Limit fraction = Limits.fractionDigits(fractionDigits);
        return switch (typeName) {
            case "bigint" -> isUnsigned() ? List.of(NOT_NEGATIVE, WITHIN_64_BITS) : List.of();
            case "decimal" -> isUnsigned() ? List.of(NOT_NEGATIVE) : List.of();
            case "year" -> List.of(Limits.range(1901, 2155));
            case "float", "double" -> floatLimits();
            case "date" -> List.of(Limits.years(0, 9999));
            case "time" -> List.of(fraction);
            case "datetime" -> List.of(Limits.years(0, 9999), fraction);
            case "timestamp" ->
                List.of(
                        lateTimestamps
                                ? Limits.seconds(1, (1L << Integer.SIZE) - 1, "1970 to February 2106")
                                : Limits.seconds(1, Integer.MAX_VALUE, "1970 to January 2038"),
                        fraction);
            case "char", "varchar" -> inCharset(Limits.characters(characters));
            case "tinytext", "text", "mediumtext", "longtext" ->
                inCharset(
                        String.valueOf(charset).startsWith("utf8")
                                ? Limits.bytes(bytes)
                                : Limits.characters(characters));
            case "binary", "varbinary", "tinyblob", "blob", "mediumblob" -> List.of(Limits.bytes(bytes));
            case "uuid" -> List.of(Limits.UUID_TEXT);
            case "enum" -> List.of(Limits.oneOf(labels()));
            default -> List.of();
        };
    }

    private List<Limit> floatLimits() {
        List<Limit> limits = new ArrayList<>(List.of(Limits.FINITE));
        if (typeName.equals("float")) {
            limits.add(Limits.SINGLE_PRECISION);
        }
        if (declared.contains(",")) {
            limits.add(Limits.decimalPlaces(scale));
        }
        return limits;
    }

    /** The server would also take a number, as the position of a label. */
    private Set<String> labels() {
        Set<String> labels = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        LABEL.matcher(declared)
                .results()
                .forEach(label -> labels.add(label.group(1).replace("''", "'").replace("\\\\", "\\")));
        return labels;
    }

    private List<Limit> inCharset(Limit length) {
        String name = String.valueOf(charset);
        Predicate<String> fits = switch (name) {
            case "ascii" -> _ -> false;
            case "latin1" ->
                text -> Charset.forName("windows-1252").newEncoder().canEncode(text);
            case "utf8", "utf8mb3" -> text -> text.codePoints().allMatch(Character::isBmpCodePoint);
            default -> null;
        };
        return fits == null ? List.of(length) : List.of(length, Limits.characterSet(name, fits));
    }
}
