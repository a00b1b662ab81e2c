package dev.pannier.table.dialect;

import dev.pannier.rows.ColumnType;
import dev.pannier.rows.TimestampVector;
import dev.pannier.rows.Vector;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** SQL Server, written from Microsoft's documentation. */
final class SqlServerDialect extends PortableDialect {
    private static final int UTF_8_CODE_PAGE = 65_001;

    @Override
    public Product product() {
        return Product.SQL_SERVER;
    }

    @Override
    public Connection connect(String url, Properties settings, Access access, Duration timeout, Connector connector)
            throws SQLException {
        if (!url.contains("loginTimeout=")) {
            settings.setProperty("loginTimeout", Long.toString(timeout.toSeconds()));
        }
        return connector.connect(url, settings);
    }

    @Override
    public String quote(String name) {
        return '[' + name.replace("]", "]]") + ']';
    }

    @Override
    ColumnType type(int jdbcType, String typeName, int precision, int scale) {
        return typeName.equals("datetimeoffset")
                ? ColumnType.INSTANT
                : super.type(jdbcType, typeName, precision, scale);
    }

    @Override
    public Session session(Connection connection, Patience patience) {
        return new SqlServerSession(connection, this, patience);
    }

    @Override
    public List<String> searchPath(Connection connection) throws SQLException {
        return Stream.of(connection.getSchema(), "dbo").distinct().toList();
    }

    @Override
    List<TableColumn> columns(Connection connection, TableName name) throws SQLException {
        String catalog = name.catalog();
        String sql = """
                SELECT c.name, COALESCE(TYPE_NAME(c.system_type_id), TYPE_NAME(c.user_type_id)), c.max_length, c.precision,
                    c.scale, c.is_nullable, c.collation_name, CAST(COLLATIONPROPERTY(c.collation_name, 'CodePage') AS int),
                    CASE WHEN c.is_computed = 1 OR c.generated_always_type > 0 OR c.system_type_id = 189 THEN 'COMPUTED'
                        WHEN c.is_identity = 1 THEN 'SEQUENCE' WHEN c.default_object_id > 0 THEN 'DEFAULT' ELSE 'NULL' END
                FROM %ssys.columns c WHERE c.object_id = OBJECT_ID(?) ORDER BY c.column_id""".formatted(catalog == null ? "" : quote(catalog) + ".");
        return Queries.list(connection, sql, SqlServerDialect::column, quote(name));
    }

    private static TableColumn column(ResultSet row) throws SQLException {
        String typeName = row.getString(2);
        int length = typeName.startsWith("n") && row.getInt(3) > 0 ? row.getInt(3) / 2 : row.getInt(3);
        int scale = row.getInt(5);
        ColumnType type = switch (typeName) {
            case "bit" -> ColumnType.BOOLEAN;
            case "tinyint", "smallint", "int", "bigint" -> ColumnType.LONG;
            case "real", "float" -> ColumnType.DOUBLE;
            case "decimal", "numeric", "money", "smallmoney" -> decimal(row.getInt(4), scale);
            case "binary", "varbinary", "image", "timestamp", "geometry", "geography", "hierarchyid" ->
                ColumnType.BYTES;
            case "date" -> ColumnType.DATE;
            case "time" -> ColumnType.TIME;
            case "datetime", "datetime2", "smalldatetime" -> ColumnType.TIMESTAMP;
            case "datetimeoffset" -> ColumnType.INSTANT;
            default -> ColumnType.STRING;
        };
        String size = switch (typeName) {
            case "char", "varchar", "nchar", "nvarchar", "binary", "varbinary" ->
                "(" + (length < 0 ? "max" : length) + ")";
            case "decimal", "numeric" -> size(type, "");
            case "time", "datetime2", "datetimeoffset" -> "(" + scale + ")";
            default -> "";
        };
        String collation = row.getString(7);
        return new TableColumn(
                row.getString(1),
                type,
                typeName,
                row.getBoolean(6),
                typeName + size + (collation == null ? "" : " COLLATE " + collation),
                TableColumn.Fill.valueOf(row.getString(9)),
                limits(typeName, length < 0 ? Integer.MAX_VALUE : length, scale, row.getInt(8)));
    }

    /** The server rounds fractions, and writes a question mark for a character that a code page lacks. */
    private static List<Limit> limits(String typeName, int length, int scale, int codePage) {
        return switch (typeName) {
            case "tinyint" -> List.of(Limits.range(0, 255));
            case "smallint" -> List.of(Limits.signedBits(Short.SIZE));
            case "int" -> List.of(Limits.signedBits(Integer.SIZE));
            case "real" -> List.of(Limits.FINITE, Limits.SINGLE_PRECISION);
            case "float" -> List.of(Limits.FINITE);
            case "nchar", "nvarchar" -> List.of(Limits.characters(length));
            case "char", "varchar" -> List.of(Limits.characters(length), inCodePage(codePage));
            case "text" -> List.of(inCodePage(codePage));
            case "binary", "varbinary" -> List.of(Limits.bytes(length));
            case "uniqueidentifier" -> List.of(Limits.UUID_TEXT);
            case "date" -> List.of(Limits.years(1, 9999));
            case "time" -> List.of(Limits.fractionDigits(scale));
            case "datetime2", "datetimeoffset" -> List.of(Limits.years(1, 9999), Limits.fractionDigits(scale));
            case "datetime" ->
                List.of(Limits.years(1753, 9999), Limits.fractionDigits(3), SqlServerDialect::offTheTick);
            case "smalldatetime" -> List.of(Limits.years(1900, 2079), SqlServerDialect::offTheMinute);
            default -> List.of();
        };
    }

    private static Limit inCodePage(int codePage) {
        Charset charset = codePage == UTF_8_CODE_PAGE
                ? StandardCharsets.UTF_8
                : Charset.forName((Charset.isSupported("windows-" + codePage) ? "windows-" : "cp") + codePage);
        return Limits.characterSet(
                "code page " + codePage, text -> charset.newEncoder().canEncode(text));
    }

    private static @Nullable String offTheTick(Vector values, int row) {
        int lastDigit = ((TimestampVector) values).nano(row) / 1_000_000 % 10;
        return lastDigit == 0 || lastDigit == 3 || lastDigit == 7
                ? null
                : "would be rounded by a datetime column, whose milliseconds end in 0, 3 or 7";
    }

    private static @Nullable String offTheMinute(Vector values, int row) {
        TimestampVector times = (TimestampVector) values;
        return times.nano(row) == 0 && times.epochSecond(row) % 60 == 0
                ? null
                : "would be rounded to the minute by a smalldatetime column";
    }

    @Override
    public String sqlType(Connection connection, ColumnType type, boolean key) {
        return switch (type.kind()) {
            case BOOLEAN -> "bit";
            case LONG -> "bigint";
            case DOUBLE -> "float";
            case DECIMAL -> "decimal" + size(type, "(38,10)");
            case STRING, JSON -> key ? "nvarchar(200) COLLATE Latin1_General_100_BIN2" : "nvarchar(max)";
            case BYTES -> key ? "varbinary(400)" : "varbinary(max)";
            case DATE -> "date";
            case TIME -> "time(7)";
            case TIMESTAMP -> "datetime2(7)";
            case INSTANT -> "datetimeoffset(7)";
        };
    }
}
