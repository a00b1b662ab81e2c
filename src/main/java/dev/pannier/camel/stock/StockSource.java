package dev.pannier.camel.stock;

import dev.pannier.rows.Batches;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.PannierException;
import dev.pannier.run.Extent;
import dev.pannier.run.Extract;
import dev.pannier.run.Memory;
import dev.pannier.run.Reading;
import dev.pannier.run.Repeat;
import dev.pannier.run.Source;
import dev.pannier.run.StreamKey;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.Message;
import org.apache.camel.StreamCache;

/** A body that a stock step made, as a source: a file, a stream or text to be parsed, or maps or lists. */
public final class StockSource implements Source {
    private final Object body;
    private final String name;
    private final Extent extent;
    private final String range;
    private final ZoneId zone;
    private final Exchange exchange;
    private final AtomicBoolean opened = new AtomicBoolean();

    /** {@code range} tells this body apart from the route's others, and is the same when it is delivered again. */
    public StockSource(Exchange exchange, Extent extent, String range, ZoneId zone) {
        Message message = exchange.getMessage();
        if (message.getBody() == null) {
            throw new PannierException("the message has no body, so there are no rows; read them first, as with poll:");
        }
        this.exchange = exchange;
        this.body = message.getBody();
        this.name = headers(message, Exchange.FILE_NAME_CONSUMED, "CamelAwsS3Key", "CamelKafkaTopic", "kafka.TOPIC")
                .findFirst()
                .orElse("the message");
        this.extent = extent;
        this.range = range;
        this.zone = zone;
    }

    /** What a stock consumer's headers say it delivered, if that names one version of one file, object or record. */
    public static Optional<String> deliveryName(Exchange exchange) {
        String name = headers(
                        exchange.getMessage(),
                        "CamelFileAbsolutePath",
                        Exchange.FILE_LAST_MODIFIED,
                        "CamelAwsS3Key",
                        "CamelAwsS3ETag",
                        "kafka.TOPIC",
                        "kafka.PARTITION",
                        "kafka.OFFSET",
                        "CamelKafkaTopic",
                        "CamelKafkaPartition",
                        "CamelKafkaOffset")
                .collect(Collectors.joining("/"));
        return Optional.of(name).filter(text -> !text.isEmpty());
    }

    private static Stream<String> headers(Message message, String... names) {
        return Stream.of(names).map(message::getHeader).filter(Objects::nonNull).map(String::valueOf);
    }

    /** True if reading the body uses it up. */
    public boolean isOneShot() {
        return body instanceof Iterator || (body instanceof InputStream && !(body instanceof StreamCache));
    }

    @Override
    public String describe() {
        return name;
    }

    @Override
    public String identity() {
        return "a stock step";
    }

    @Override
    public Extent extent() {
        return extent;
    }

    @Override
    public Memory memory(Repeat repeat) {
        return Memory.NONE;
    }

    @Override
    public Extract open(Reading reading) throws IOException {
        BodyFile file = new BodyFile(name);
        Batches batches;
        try {
            batches = isOneShot() ? reading.shared(range, () -> readOnce(reading, file)) : read(reading, file);
        } catch (IOException | RuntimeException e) {
            file.close();
            throw e;
        }
        if (batches.schema().size() == 0 && extent != Extent.WHOLE) {
            file.close();
            return Extract.NOTHING;
        }
        return new Extract() {
            @Override
            public Batches batches() {
                return batches;
            }

            @Override
            public Optional<String> rangeName() {
                return Optional.of(
                        new StreamKey(reading.run().routeId(), range, "").id().substring(0, 16));
            }

            @Override
            public void close() throws IOException {
                file.close();
            }
        };
    }

    private Batches readOnce(Reading reading, BodyFile file) throws IOException {
        if (opened.getAndSet(true)) {
            throw new PannierException(name + " was streamed by a stock step and cannot be read a second time;"
                    + " run the route again, or read it with files: or table:, which can start over");
        }
        return read(reading, file);
    }

    private Batches read(Reading reading, BodyFile file) throws IOException {
        if (body instanceof Iterator<?> records) {
            return ObjectRows.read(name, records, this::listNames);
        } else if (body instanceof Map || (body instanceof List<?> list && isOneRow(list))) {
            return ObjectRows.read(name, List.of(body).iterator(), this::listNames);
        } else if (body instanceof Iterable<?> records && !(body instanceof Path)) {
            return ObjectRows.read(name, records.iterator(), this::listNames);
        }
        return file.read(exchange, body, zone, reading.rejects());
    }

    private static boolean isOneRow(List<?> list) {
        return !list.isEmpty() && !(list.getFirst() instanceof Map) && !(list.getFirst() instanceof List);
    }

    private Optional<List<String>> listNames() {
        Object names = Optional.ofNullable(exchange.getProperty(StockSteps.CSV_HEADER))
                .orElseGet(() -> exchange.getMessage().getHeader("CamelCsvHeaderRecord"));
        if (names instanceof List<?> list) {
            return Optional.of(list.stream().map(String::valueOf).toList());
        } else if (exchange.getProperty(ExchangePropertyKey.SPLIT_INDEX) != null) {
            throw new ConfigurationException(
                    "the rows of " + name + " are lists with no column names; set useMaps: true on unmarshal: csv");
        }
        return Optional.empty();
    }
}
