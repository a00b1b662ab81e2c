package dev.pannier.camel.rows;

import dev.pannier.camel.PannierEndpoint;
import dev.pannier.rows.Batch;
import dev.pannier.rows.BatchWriter;
import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Names;
import dev.pannier.rows.Rejects;
import dev.pannier.rows.Schema;
import dev.pannier.rows.text.ValuePrinter;
import dev.pannier.run.Durations;
import dev.pannier.run.Feed;
import dev.pannier.run.Sink;
import dev.pannier.run.Step;
import dev.pannier.transform.DiscardSink;
import dev.pannier.transform.Drop;
import dev.pannier.transform.Limit;
import dev.pannier.transform.PrintSink;
import dev.pannier.transform.Throttle;
import dev.pannier.transform.sql.Select;
import dev.pannier.transform.sql.Where;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
            "where", List.of("sql"),
            "select", List.of("sql"),
            "drop", List.of("columns"),
            "limit", List.of("count"),
            "throttle", List.of("rowsPerSecond", "bytesPerSecond", "logEvery"),
            "print", List.of(),
            "discard", List.of()));

    @UriPath(description = "What to do with the rows.", enums = "where,select,drop,limit,throttle,print,discard")
    @Metadata(required = true)
    private final String step;

    @UriParam(description = "For where, a SQL condition. For select, a SQL select list.")
    private @Nullable String sql;

    @UriParam(description = "For drop, the columns to leave out, separated by commas.")
    private @Nullable String columns;

    @UriParam(description = "For limit, how many rows to pass.")
    private @Nullable Long count;

    @UriParam(description = "For throttle, the most rows to pass in a second.")
    private @Nullable Long rowsPerSecond;

    @UriParam(description = "For throttle, the most data to pass in a second, such as 500KB or 10MB.")
    private @Nullable String bytesPerSecond;

    @UriParam(defaultValue = "10s", description = "For throttle, how often to log the speed; 0 for never.")
    private @Nullable String logEvery;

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
                    case "drop" ->
                        new Drop(List.of(required("columns", columns).strip().split("\\s*,\\s*")));
                    case "limit" -> new Limit(required("count", count));
                    case "throttle" -> throttle();
                    default -> null;
                });
    }

    @Override
    protected Sink createSink() {
        return step.equals("discard")
                ? new DiscardSink()
                : new PrintSink(RowsEndpoint::csv, "rows.csv", () -> System.out);
    }

    private static BatchWriter<byte[]> csv(String name, Schema schema, OutputStream out, Rejects rejects)
            throws IOException {
        out.write(lines(Stream.of(schema.names())));
        return new BatchWriter<>() {
            @Override
            public byte[] prepare(Batch batch) throws IOException {
                return lines(IntStream.range(0, batch.size())
                        .mapToObj(row -> batch.columns().stream()
                                .map(column -> ValuePrinter.text(column, row))
                                .toList()));
            }

            @Override
            public void write(byte[] lines) throws IOException {
                out.write(lines);
            }
        };
    }

    private static byte[] lines(Stream<List<String>> records) throws IOException {
        ByteBuilder text = new ByteBuilder(1024);
        try (de.siegmar.fastcsv.writer.CsvWriter csv = de.siegmar.fastcsv.writer.CsvWriter.builder()
                .lineDelimiter(de.siegmar.fastcsv.writer.LineDelimiter.LF)
                .quoteStrategy(de.siegmar.fastcsv.writer.QuoteStrategies.EMPTY)
                .build(text)) {
            records.forEach(csv::writeRecord);
        }
        return text.toByteArray();
    }

    private Throttle throttle() {
        if (rowsPerSecond != null && rowsPerSecond < 1) {
            throw new ConfigurationException("rowsPerSecond must be 1 or more; leave it out for no limit");
        }
        return new Throttle(
                Objects.requireNonNullElse(rowsPerSecond, 0L),
                bytesPerSecond == null ? 0 : Long.parseLong(bytesPerSecond),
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
        given.put("count", count);
        given.put("rowsPerSecond", rowsPerSecond);
        given.put("bytesPerSecond", bytesPerSecond);
        given.put("logEvery", logEvery);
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
}
