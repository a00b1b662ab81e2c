package dev.pannier.camel.rows;

import dev.pannier.camel.PannierEndpoint;
import dev.pannier.camel.files.FormatOptions;
import dev.pannier.format.FileFormat;
import dev.pannier.format.csv.CsvStyle.Quoting;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Names;
import dev.pannier.run.Durations;
import dev.pannier.run.Feed;
import dev.pannier.run.Sink;
import dev.pannier.run.Sizes;
import dev.pannier.run.Step;
import dev.pannier.transform.DiscardSink;
import dev.pannier.transform.Drop;
import dev.pannier.transform.Limit;
import dev.pannier.transform.NameLists;
import dev.pannier.transform.PrintSink;
import dev.pannier.transform.Rename;
import dev.pannier.transform.Throttle;
import dev.pannier.transform.sql.Each;
import dev.pannier.transform.sql.Select;
import dev.pannier.transform.sql.Where;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.camel.Category;
import org.apache.camel.spi.Metadata;
import org.apache.camel.spi.UriEndpoint;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriPath;
import org.jspecify.annotations.Nullable;

/** Filter, reshape or print rows on their way to a sink. */
@UriEndpoint(
        firstVersion = "0.1.0",
        scheme = "rows",
        title = "Pannier Rows",
        syntax = "rows:step",
        producerOnly = true,
        remote = false,
        category = Category.TRANSFORMATION)
public final class RowsEndpoint extends PannierEndpoint {
    private static final Map<String, List<String>> OPTIONS_BY_STEP = new TreeMap<>(Map.of(
            "where",
            List.of("sql"),
            "select",
            List.of("sql"),
            "each",
            List.of("sql", "types"),
            "drop",
            List.of("columns", "keep", "ignoreMissing"),
            "rename",
            List.of("columns", "rules"),
            "limit",
            List.of("count"),
            "throttle",
            List.of("rowsPerSecond", "bytesPerSecond", "logEvery"),
            "print",
            List.of("format", "header", "columns", "timestampPattern", "quoting"),
            "discard",
            List.of()));

    @UriPath(
            description = "What to do with the rows.",
            enums = "where,select,each,drop,rename,limit,throttle,print,discard")
    @Metadata(required = true)
    private final String step;

    @UriParam(
            description =
                    "For where, a SQL condition. For select, a SQL select list. For each, an expression of value.")
    private @Nullable String sql;

    @UriParam(description = "For each, the types of the columns to change, separated by commas.")
    private @Nullable String types;

    @UriParam(
            description =
                    "For drop, the columns to leave out, separated by commas. For rename, pairs such as old AS new. For print, the types and patterns of some columns, as for files:.")
    private @Nullable String columns;

    @UriParam(description = "For drop, in place of columns: the only columns to keep.")
    private @Nullable String keep;

    @UriParam(defaultValue = "false", description = "For drop, allows a listed column to be absent from the input.")
    private @Nullable Boolean ignoreMissing;

    @UriParam(
            description =
                    "For rename, what to do to every name, in turn: lower, upper, truncate(30), replace('[^a-z]', '_') and unique.")
    private @Nullable String rules;

    @UriParam(description = "For limit, how many rows to pass.")
    private @Nullable Long count;

    @UriParam(description = "For throttle, the most rows to pass in a second.")
    private @Nullable Long rowsPerSecond;

    @UriParam(description = "For throttle, the most data to pass in a second, such as 500KB or 10MB.")
    private @Nullable String bytesPerSecond;

    @UriParam(defaultValue = "10s", description = "For throttle, how often to log the speed; 0 for never.")
    private @Nullable String logEvery;

    @UriParam(defaultValue = "csv", enums = "csv,tsv,jsonl", description = "For print, the format.")
    private @Nullable String format;

    @UriParam(defaultValue = "true", description = "For print, whether to start with the column names.")
    private @Nullable Boolean header;

    @UriParam(description = "For print, the java.time pattern of timestamps and instants.")
    private @Nullable String timestampPattern;

    @UriParam(
            defaultValue = "MINIMAL",
            description = "For print, which values are quoted: those that need it, all but NULL, or none.")
    private @Nullable Quoting quoting;

    RowsEndpoint(String uri, RowsComponent component, String step) {
        super(uri, component);
        this.step = step;
    }

    @Override
    protected Feed createFeed() {
        throw new ConfigurationException("rows: cannot start a route; read with files:, table: or topic:");
    }

    @Override
    protected Optional<Step> createStep() {
        refuseOtherStepsOptions();
        return Optional.ofNullable(
                switch (step) {
                    case "where" -> new Where(required("sql", sql), zoneId());
                    case "select" -> new Select(required("sql", sql), zoneId());
                    case "each" ->
                        new Each(NameLists.names("types", required("types", types)), required("sql", sql), zoneId());
                    case "drop" -> drop();
                    case "rename" ->
                        new Rename(
                                rules == null ? required("columns", columns) : Objects.requireNonNullElse(columns, ""),
                                Objects.requireNonNullElse(rules, ""));
                    case "limit" -> new Limit(required("count", count));
                    case "throttle" -> throttle();
                    default -> null;
                });
    }

    @Override
    protected Sink createSink() {
        return step.equals("discard")
                ? new DiscardSink()
                : new PrintSink(printFormat().writer(zoneId()), () -> System.out);
    }

    private FormatOptions printFormat() {
        if (format != null && !format.matches("csv|tsv|jsonl")) {
            throw new ConfigurationException("format=" + format + " must be one of csv, tsv, jsonl");
        }
        FormatOptions options = new FormatOptions();
        options.setFormat(
                FileFormat.valueOf(Objects.requireNonNullElse(format, "csv").toUpperCase(Locale.ROOT)));
        options.setHeader(!Boolean.FALSE.equals(header));
        options.setColumns(columns);
        options.setTimestampPattern(timestampPattern);
        options.setQuoting(Objects.requireNonNullElse(quoting, Quoting.MINIMAL));
        return options;
    }

    private Drop drop() {
        if (keep != null && columns != null) {
            throw new ConfigurationException("rows:drop takes columns or keep, not both");
        }
        List<String> names =
                keep != null ? NameLists.names("keep", keep) : NameLists.names("columns", required("columns", columns));
        return new Drop(names, keep != null, Boolean.TRUE.equals(ignoreMissing));
    }

    private Throttle throttle() {
        if (rowsPerSecond != null && rowsPerSecond < 1) {
            throw new ConfigurationException("rowsPerSecond must be 1 or more; leave it out for no limit");
        }
        return new Throttle(
                Objects.requireNonNullElse(rowsPerSecond, 0L),
                bytesPerSecond == null ? 0 : Sizes.parse("bytesPerSecond", bytesPerSecond),
                Durations.parse("logEvery", Objects.requireNonNullElse(logEvery, "10s")));
    }

    private void refuseOtherStepsOptions() {
        List<String> allowed = OPTIONS_BY_STEP.get(step);
        if (allowed == null) {
            throw new ConfigurationException(
                    "rows:" + step + " is not a step; there are " + String.join(", ", OPTIONS_BY_STEP.keySet()) + "."
                            + Names.suggest(step, OPTIONS_BY_STEP.keySet()));
        }
        Map<String, @Nullable Object> given = new LinkedHashMap<>();
        given.put("sql", sql);
        given.put("columns", columns);
        given.put("types", types);
        given.put("keep", keep);
        given.put("ignoreMissing", ignoreMissing);
        given.put("rules", rules);
        given.put("count", count);
        given.put("rowsPerSecond", rowsPerSecond);
        given.put("bytesPerSecond", bytesPerSecond);
        given.put("logEvery", logEvery);
        given.put("format", format);
        given.put("header", header);
        given.put("timestampPattern", timestampPattern);
        given.put("quoting", quoting);
        given.forEach((option, value) -> {
            if (value != null && !allowed.contains(option)) {
                throw new ConfigurationException("rows:" + step + " has no option " + option + "; it takes "
                        + (allowed.isEmpty() ? "none" : String.join(", ", allowed)));
            }
        });
    }

    private <T> T required(String option, @Nullable T value) {
        if (value == null) {
            throw new ConfigurationException("rows:" + step + " needs the option " + option);
        }
        return value;
    }

    public @Nullable String getSql() {
        return sql;
    }

    public void setSql(@Nullable String sql) {
        this.sql = sql;
    }

    public @Nullable String getColumns() {
        return columns;
    }

    public void setColumns(@Nullable String columns) {
        this.columns = columns;
    }

    public @Nullable Long getCount() {
        return count;
    }

    public void setCount(@Nullable Long count) {
        this.count = count;
    }

    public @Nullable Long getRowsPerSecond() {
        return rowsPerSecond;
    }

    public void setRowsPerSecond(@Nullable Long rowsPerSecond) {
        this.rowsPerSecond = rowsPerSecond;
    }

    public @Nullable String getBytesPerSecond() {
        return bytesPerSecond;
    }

    public void setBytesPerSecond(@Nullable String bytesPerSecond) {
        this.bytesPerSecond = bytesPerSecond;
    }

    public @Nullable String getLogEvery() {
        return logEvery;
    }

    public void setLogEvery(@Nullable String logEvery) {
        this.logEvery = logEvery;
    }

    public @Nullable String getKeep() {
        return keep;
    }

    public void setKeep(@Nullable String keep) {
        this.keep = keep;
    }

    public @Nullable Boolean getIgnoreMissing() {
        return ignoreMissing;
    }

    public void setIgnoreMissing(@Nullable Boolean ignoreMissing) {
        this.ignoreMissing = ignoreMissing;
    }

    public @Nullable String getRules() {
        return rules;
    }

    public void setRules(@Nullable String rules) {
        this.rules = rules;
    }

    public @Nullable String getFormat() {
        return format;
    }

    public void setFormat(@Nullable String format) {
        this.format = format;
    }

    public @Nullable Boolean getHeader() {
        return header;
    }

    public void setHeader(@Nullable Boolean header) {
        this.header = header;
    }

    public @Nullable String getTimestampPattern() {
        return timestampPattern;
    }

    public void setTimestampPattern(@Nullable String timestampPattern) {
        this.timestampPattern = timestampPattern;
    }

    public @Nullable Quoting getQuoting() {
        return quoting;
    }

    public void setQuoting(@Nullable Quoting quoting) {
        this.quoting = quoting;
    }

    public @Nullable String getTypes() {
        return types;
    }

    public void setTypes(@Nullable String types) {
        this.types = types;
    }
}
