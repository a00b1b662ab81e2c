package dev.pannier.camel.files;

import dev.pannier.camel.Settings;
import dev.pannier.format.AnyFileReader;
import dev.pannier.format.AnyFileWriter;
import dev.pannier.format.Charsets;
import dev.pannier.format.Compression;
import dev.pannier.format.FileFormat;
import dev.pannier.format.FileReader;
import dev.pannier.format.FileWriter;
import dev.pannier.format.LineEnd;
import dev.pannier.format.Packing;
import dev.pannier.format.ReadOptions;
import dev.pannier.format.WriteOptions;
import dev.pannier.format.csv.CsvStyle;
import dev.pannier.format.csv.CsvStyle.Quoting;
import dev.pannier.format.csv.CsvSyntax;
import dev.pannier.format.grid.GridOptions;
import dev.pannier.format.json.JsonOptions;
import dev.pannier.format.json.JsonOptions.BadEscapes;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.Spelling.DateOrder;
import dev.pannier.rows.Spelling.DecimalMark;
import dev.pannier.rows.text.ColumnsOption;
import dev.pannier.rows.text.ValuePrinter;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriParams;
import org.jspecify.annotations.Nullable;

/** The options that say what is inside files. */
@UriParams
public final class FormatOptions {
    /** The decimal marks that a user can state. */
    public enum Mark {
        POINT,
        COMMA
    }

    @UriParam(
            enums = "csv,tsv,jsonl,json,parquet,xlsx",
            description = "The format. By default the extension tells, and an unknown one is csv.")
    private @Nullable FileFormat format;

    @UriParam(
            enums = "none,gzip,bzip2,zstd,zip",
            description = "The compression. By default the extension tells: .gz, .bz2, .zst or .zip. For Parquet"
                    + " output it is the codec inside the file, by default Snappy.")
    private @Nullable Compression compression;

    @UriParam(
            label = "producer",
            description = "From 1, the fastest, to 9, or 19 for zstd. The default is 1 for gzip, 9 for bzip2 and 3"
                    + " for zstd.")
    private @Nullable Integer compressionLevel;

    @UriParam(
            description = "Names and types, such as: id long, price decimal(10,2), sold date 'yyyyMMdd', at instant"
                    + " zone 'Asia/Seoul'. A source reads just these, matched to the header by name. A sink"
                    + " converts and prints these as stated, and the others as usual.")
    private @Nullable String columns;

    @UriParam(
            defaultValue = "true",
            description = "Whether a CSV file or a sheet has a row of column names. Without one, columns go by"
                    + " position.")
    private boolean header = true;

    @UriParam(
            description = "What separates CSV fields; write tab for a tab. By default a source finds a comma,"
                    + " semicolon, tab or pipe in each file, and a sink writes a comma, or a tab for TSV.")
    private @Nullable String delimiter;

    @UriParam(defaultValue = "\"", description = "The CSV quote character, or none.")
    private String quote = "\"";

    @UriParam(
            description = "The character, usually a backslash, that escapes a quote inside quotes, or a delimiter"
                    + " or line break where nothing is quoted. By default a quote is doubled.")
    private @Nullable String escape;

    @UriParam(description = "The unquoted text that stands for NULL. By default that is an empty field.")
    private @Nullable String nullString;

    @UriParam(
            defaultValue = "UTF-8",
            description = "The charset of text formats. Bytes or characters that do not fit it are an error.")
    private String charset = "UTF-8";

    @UriParam(
            enums = "point,comma",
            description = "The mark before a number's fraction, which settles values such as 1,234. A sink writes"
                    + " it in CSV.")
    private @Nullable Mark decimalMark;

    @UriParam(description = "What each line break inside a CSV field becomes. By default it is kept as it is.")
    private @Nullable LineEnd lineEndInField;

    @UriParam(
            label = "consumer",
            description = "Whether the day or the month comes first, which settles values such as 03/04/2024.")
    private @Nullable DateOrder dateOrder;

    @UriParam(
            label = "consumer",
            defaultValue = "0",
            description = "How many lines or sheet rows to pass over at the top of each file, before any header.")
    private int skipLines;

    @UriParam(label = "consumer", description = "CSV lines that start with this text are passed over.")
    private @Nullable String comment;

    @UriParam(
            label = "consumer",
            description = "Whether to drop the spaces around unquoted CSV fields and before an opening quote.")
    private boolean trim;

    @UriParam(label = "consumer", description = "Whether nullString stands for NULL in quotes too.")
    private boolean quotedNull;

    @UriParam(
            label = "consumer",
            description = "Whether a quote inside a quoted field is plain text unless the field ends after it.")
    private boolean strayQuotes;

    @UriParam(
            label = "consumer",
            description = "Whether a short row, or a header that lacks a column, gives NULL instead of an error.")
    private boolean allowMissingColumns;

    @UriParam(
            label = "consumer",
            description = "Whether the fields of a row that is too long, and columns that the first file lacks, are"
                    + " dropped instead of being an error.")
    private boolean allowExtraColumns;

    @UriParam(
            label = "consumer",
            description = "Whether a row of nothing but delimiters is a row of NULLs instead of being passed over.")
    private boolean keepBlankRows;

    @UriParam(
            label = "consumer",
            description = "Turns leniency off: no search for the delimiter or the header, no padding or blank rows,"
                    + " only plain numbers, and empty text is no number or date.")
    private boolean strict;

    @UriParam(
            label = "consumer",
            description =
                    "The xlsx sheet, by name or by number from 1. It is needed where several sheets could be meant.")
    private @Nullable String sheet;

    @UriParam(
            label = "consumer",
            description = "The files to read from a zip archive, as a name or a * glob. By default all are read, in"
                    + " name order.")
    private @Nullable String entry;

    @UriParam(
            label = "consumer",
            defaultValue = "500",
            description = "How many times its own size a compressed file may expand to, once past 64 MB.")
    private int maxExpansion = 500;

    @UriParam(
            label = "consumer",
            description = "A JSON pointer, such as /data/items, to the record or the array of records within each"
                    + " JSON value.")
    private @Nullable String root;

    @UriParam(label = "consumer", description = "The name of a json column that takes each JSON record whole.")
    private @Nullable String recordColumn;

    @UriParam(
            label = "consumer",
            defaultValue = "FAIL",
            description =
                    "What becomes of a backslash sequence that JSON does not have: an error, nothing (skip), or its character (unescape).")
    private BadEscapes badEscapes = BadEscapes.FAIL;

    @UriParam(
            label = "consumer",
            description = "The only line end of a CSV file, where the others are data. By default any will do.")
    private @Nullable LineEnd onlyLineEnd;

    @UriParam(
            label = "consumer",
            description = "Whether fractions inside json values are respelled as doubles, 1.50 as 1.5, instead of"
                    + " keeping their digits.")
    private boolean jsonDoubles;

    @UriParam(
            label = "producer",
            defaultValue = "minimal",
            enums = "minimal,all,none,raw",
            description =
                    "Which CSV values are quoted: those that need it, all but NULL, or none. With raw, none is quoted or escaped even if it cannot be read back.")
    private Quoting quoting = Quoting.MINIMAL;

    @UriParam(label = "producer", defaultValue = "LF", description = "What ends each line.")
    private LineEnd lineEnd = LineEnd.LF;

    @UriParam(
            label = "producer",
            description = "Writes CSV for spreadsheets: a byte order mark, and an apostrophe before text that would"
                    + " run as a formula.")
    private boolean excel;

    @UriParam(
            label = "producer",
            description = "The java.time pattern for timestamps and instants that have none in columns.")
    private @Nullable String timestampPattern;

    @UriParam(
            label = "producer",
            description = "The zone of instants that are printed by a pattern, if it is not the endpoint's.")
    private @Nullable String timestampZone;

    /** Reads files as these options say; the zone is that of instants written without one. */
    public FileReader reader(ZoneId zone) {
        return new AnyFileReader(readOptions(zone));
    }

    public ReadOptions readOptions(ZoneId zone) {
        if (skipLines < 0 || maxExpansion < 1) {
            throw new ConfigurationException("skipLines must not be negative, and maxExpansion must be at least 1");
        }
        if (root != null && !root.startsWith("/")) {
            throw new ConfigurationException("root is a JSON pointer, so it starts with a slash: /" + root);
        }
        Spelling spelling = new Spelling(null, zone, mark(), dateOrder, strict, jsonDoubles);
        return new ReadOptions(
                packing(),
                declared(spelling),
                spelling,
                Charsets.named(charset),
                new GridOptions(
                        header,
                        skipLines,
                        allowMissingColumns,
                        allowExtraColumns,
                        keepBlankRows,
                        nullString,
                        quotedNull,
                        strict),
                syntax(),
                new JsonOptions(root, recordColumn, badEscapes),
                sheet);
    }

    /** Writes files as these options say; the zone is that of instants printed by a pattern. */
    public FileWriter writer(ZoneId endpointZone) {
        ZoneId zone = timestampZone == null ? endpointZone : Settings.zone("timestampZone", timestampZone);
        Spelling spelling = new Spelling(timestampPattern, null).withDecimalMark(mark());
        // Making a printer is what checks a pattern.
        ValuePrinter.of(ColumnType.TIMESTAMP, spelling);
        Charset encoding = Charsets.named(charset);
        if (!encoding.canEncode()) {
            throw new ConfigurationException("charset " + charset + " can be read but not written");
        }
        return new AnyFileWriter(new WriteOptions(
                packing(),
                compressionLevel,
                columns == null ? null : ColumnsOption.parse(columns),
                spelling,
                zone,
                encoding,
                lineEnd,
                new CsvStyle(syntax(), quoting, nullString == null ? "" : nullString, header, excel)));
    }

    private @Nullable Schema declared(Spelling spelling) {
        List<Column> all = new ArrayList<>(
                columns == null ? List.of() : ColumnsOption.parse(columns).columns());
        if (recordColumn != null
                && all.stream().noneMatch(column -> column.name().equals(recordColumn))) {
            all.add(new Column(recordColumn, ColumnType.JSON));
        }
        all.replaceAll(column ->
                new Column(column.name(), column.type(), column.spelling().within(spelling)));
        return all.isEmpty() ? null : new Schema(all);
    }

    private Packing packing() {
        return new Packing(format, compression, entry, maxExpansion);
    }

    private DecimalMark mark() {
        return decimalMark == null ? DecimalMark.USUAL : DecimalMark.valueOf(decimalMark.name());
    }

    private CsvSyntax syntax() {
        return new CsvSyntax(
                "tab".equalsIgnoreCase(delimiter) || "\\t".equals(delimiter) ? "\t" : delimiter,
                CsvSyntax.character("quote", quote),
                CsvSyntax.character("escape", escape),
                comment == null || comment.isEmpty() ? null : comment,
                trim,
                strayQuotes,
                lineEndInField,
                onlyLineEnd);
    }

    public @Nullable FileFormat getFormat() {
        return format;
    }

    public void setFormat(@Nullable FileFormat format) {
        this.format = format;
    }

    public @Nullable Compression getCompression() {
        return compression;
    }

    public void setCompression(@Nullable Compression compression) {
        this.compression = compression;
    }

    public @Nullable Integer getCompressionLevel() {
        return compressionLevel;
    }

    public void setCompressionLevel(@Nullable Integer compressionLevel) {
        this.compressionLevel = compressionLevel;
    }

    public @Nullable String getColumns() {
        return columns;
    }

    public void setColumns(@Nullable String columns) {
        this.columns = columns;
    }

    public boolean isHeader() {
        return header;
    }

    public void setHeader(boolean header) {
        this.header = header;
    }

    public @Nullable String getDelimiter() {
        return delimiter;
    }

    public void setDelimiter(@Nullable String delimiter) {
        this.delimiter = delimiter;
    }

    public String getQuote() {
        return quote;
    }

    public void setQuote(String quote) {
        this.quote = quote;
    }

    public @Nullable String getEscape() {
        return escape;
    }

    public void setEscape(@Nullable String escape) {
        this.escape = escape;
    }

    public @Nullable String getNullString() {
        return nullString;
    }

    public void setNullString(@Nullable String nullString) {
        this.nullString = nullString;
    }

    public String getCharset() {
        return charset;
    }

    public void setCharset(String charset) {
        this.charset = charset;
    }

    public @Nullable Mark getDecimalMark() {
        return decimalMark;
    }

    public void setDecimalMark(@Nullable Mark decimalMark) {
        this.decimalMark = decimalMark;
    }

    public @Nullable LineEnd getLineEndInField() {
        return lineEndInField;
    }

    public void setLineEndInField(@Nullable LineEnd lineEndInField) {
        this.lineEndInField = lineEndInField;
    }

    public @Nullable DateOrder getDateOrder() {
        return dateOrder;
    }

    public void setDateOrder(@Nullable DateOrder dateOrder) {
        this.dateOrder = dateOrder;
    }

    public int getSkipLines() {
        return skipLines;
    }

    public void setSkipLines(int skipLines) {
        this.skipLines = skipLines;
    }

    public @Nullable String getComment() {
        return comment;
    }

    public void setComment(@Nullable String comment) {
        this.comment = comment;
    }

    public boolean isTrim() {
        return trim;
    }

    public void setTrim(boolean trim) {
        this.trim = trim;
    }

    public boolean isQuotedNull() {
        return quotedNull;
    }

    public void setQuotedNull(boolean quotedNull) {
        this.quotedNull = quotedNull;
    }

    public boolean isStrayQuotes() {
        return strayQuotes;
    }

    public void setStrayQuotes(boolean strayQuotes) {
        this.strayQuotes = strayQuotes;
    }

    public boolean isAllowMissingColumns() {
        return allowMissingColumns;
    }

    public void setAllowMissingColumns(boolean allowMissingColumns) {
        this.allowMissingColumns = allowMissingColumns;
    }

    public boolean isAllowExtraColumns() {
        return allowExtraColumns;
    }

    public void setAllowExtraColumns(boolean allowExtraColumns) {
        this.allowExtraColumns = allowExtraColumns;
    }

    public boolean isKeepBlankRows() {
        return keepBlankRows;
    }

    public void setKeepBlankRows(boolean keepBlankRows) {
        this.keepBlankRows = keepBlankRows;
    }

    public boolean isStrict() {
        return strict;
    }

    public void setStrict(boolean strict) {
        this.strict = strict;
    }

    public @Nullable String getSheet() {
        return sheet;
    }

    public void setSheet(@Nullable String sheet) {
        this.sheet = sheet;
    }

    public @Nullable String getEntry() {
        return entry;
    }

    public void setEntry(@Nullable String entry) {
        this.entry = entry;
    }

    public int getMaxExpansion() {
        return maxExpansion;
    }

    public void setMaxExpansion(int maxExpansion) {
        this.maxExpansion = maxExpansion;
    }

    public @Nullable String getRoot() {
        return root;
    }

    public void setRoot(@Nullable String root) {
        this.root = root;
    }

    public @Nullable String getRecordColumn() {
        return recordColumn;
    }

    public void setRecordColumn(@Nullable String recordColumn) {
        this.recordColumn = recordColumn;
    }

    public boolean isJsonDoubles() {
        return jsonDoubles;
    }

    public void setJsonDoubles(boolean jsonDoubles) {
        this.jsonDoubles = jsonDoubles;
    }

    public Quoting getQuoting() {
        return quoting;
    }

    public void setQuoting(Quoting quoting) {
        this.quoting = quoting;
    }

    public LineEnd getLineEnd() {
        return lineEnd;
    }

    public void setLineEnd(LineEnd lineEnd) {
        this.lineEnd = lineEnd;
    }

    public boolean isExcel() {
        return excel;
    }

    public void setExcel(boolean excel) {
        this.excel = excel;
    }

    public @Nullable String getTimestampPattern() {
        return timestampPattern;
    }

    public void setTimestampPattern(@Nullable String timestampPattern) {
        this.timestampPattern = timestampPattern;
    }

    public @Nullable String getTimestampZone() {
        return timestampZone;
    }

    public void setTimestampZone(@Nullable String timestampZone) {
        this.timestampZone = timestampZone;
    }

    public BadEscapes getBadEscapes() {
        return badEscapes;
    }

    public void setBadEscapes(BadEscapes badEscapes) {
        this.badEscapes = badEscapes;
    }

    public @Nullable LineEnd getOnlyLineEnd() {
        return onlyLineEnd;
    }

    public void setOnlyLineEnd(@Nullable LineEnd onlyLineEnd) {
        this.onlyLineEnd = onlyLineEnd;
    }
}
