package dev.pannier.camel.topic;

import dev.pannier.camel.SourceEndpoint;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.text.ColumnsOption;
import dev.pannier.run.Durations;
import dev.pannier.run.Feed;
import dev.pannier.run.Sink;
import dev.pannier.topic.ClientSettings;
import dev.pannier.topic.RecordFormat;
import dev.pannier.topic.RecordOptions;
import dev.pannier.topic.RecordOptions.Tombstones;
import dev.pannier.topic.TopicFeed;
import dev.pannier.topic.TopicShape;
import dev.pannier.topic.TopicSink;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.camel.Category;
import org.apache.camel.spi.Metadata;
import org.apache.camel.spi.UriEndpoint;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriPath;
import org.jspecify.annotations.Nullable;

/** Read rows from a Kafka topic, or write them to one, exactly once. */
@UriEndpoint(
        firstVersion = "0.1.0",
        scheme = "topic",
        title = "Pannier Topic",
        syntax = "topic:name",
        category = Category.MESSAGING)
public final class TopicEndpoint extends SourceEndpoint {
    @UriPath(description = "The topic. In a to:, {table} stands for the name of the table that is being read.")
    @Metadata(required = true)
    private final String name;

    @UriParam(
            enums = "json,connect-json,connect-schemaless",
            description = "A record's value: json (a plain object), connect-json (Kafka Connect's envelope) or connect-"
                    + " schemaless (that envelope's payload alone). By default a sink writes json, and a source"
                    + " reads json and envelopes alike.")
    private @Nullable RecordFormat format;

    @UriParam(
            description = "The columns of a record's key, separated by commas. A source needs it only for other"
                    + " programs' tombstones whose key is a bare value, and takes one column.")
    private @Nullable String key;

    @UriParam(defaultValue = "20s", description = "How long to wait for a broker that does not answer.")
    private String timeout = "20s";

    @UriParam(label = "consumer", description = "The consumer group. The default is pannier- and the route's id.")
    private @Nullable String group;

    @UriParam(label = "consumer", defaultValue = "10s", description = "Makes a run of what has arrived this often.")
    private String flushEvery = "10s";

    @UriParam(
            label = "consumer",
            defaultValue = "1000000",
            description = "Makes a run as soon as this many records are waiting, and takes no more in one.")
    private long flushRows = 1_000_000;

    @UriParam(
            label = "consumer",
            description = "The fields to read and their types, such as: id long, total decimal(12,2). By default every"
                    + " field is read.")
    private @Nullable String columns;

    @UriParam(
            label = "consumer",
            defaultValue = "delete",
            enums = "delete,skip",
            description = "What a record with no value does: delete the row of its key, or skip, which counts it as"
                    + " filtered.")
    private Tombstones tombstones = Tombstones.DELETE;

    @UriParam(
            label = "consumer",
            description = "Goes on, with a warning, when the topic has dropped records that the route had not read. By"
                    + " default that fails the run.")
    private boolean skipLost;

    @UriParam(
            label = "producer",
            description = "The partitions of a topic that is created. The default is the broker's.")
    private @Nullable Integer partitions;

    @UriParam(label = "producer", description = "The replicas of a topic that is created. The default is the broker's.")
    private @Nullable Integer replicas;

    @UriParam(
            label = "producer",
            description = "How long a topic that is created keeps records, such as 2h or 7d. The default is the"
                    + " broker's.")
    private @Nullable String retention;

    @UriParam(
            label = "producer",
            defaultValue = TopicSink.POSITIONS_TOPIC,
            description = "The compacted topic that holds the source's position.")
    private String positionsTopic = TopicSink.POSITIONS_TOPIC;

    private final TopicComponent topics;

    TopicEndpoint(String uri, TopicComponent component, String name) {
        super(uri, component);
        this.topics = component;
        this.name = name;
    }

    @Override
    protected Feed createFeed() {
        if (keyColumns().size() > 1) {
            throw new ConfigurationException("key=" + key + " names several columns, but a bare key holds one."
                    + " A key that is a JSON object names its own columns and needs no option");
        }
        RecordOptions records = new RecordOptions(
                Optional.ofNullable(format),
                Optional.ofNullable(columns).map(ColumnsOption::parse),
                keyColumns().stream().findFirst(),
                tombstones,
                zoneId());
        TopicFeed.Options options = new TopicFeed.Options(
                name,
                Optional.ofNullable(group),
                Durations.parse("flushEvery", flushEvery),
                flushRows,
                skipLost,
                records);
        return new TopicFeed(clientSettings(), options, () -> topics.writesTo(name));
    }

    @Override
    protected Sink createSink() {
        TopicShape shape = new TopicShape(
                Optional.ofNullable(partitions),
                Optional.ofNullable(replicas),
                Optional.ofNullable(retention).map(text -> Durations.parse("retention", text)));
        TopicSink.Options options = new TopicSink.Options(
                name, format == null ? RecordFormat.JSON : format, keyColumns(), shape, positionsTopic);
        topics.noteSink(options);
        return new TopicSink(clientSettings(), options);
    }

    private List<String> keyColumns() {
        return key == null
                ? List.of()
                : Arrays.stream(key.split(",")).map(String::strip).toList();
    }

    private ClientSettings clientSettings() {
        Duration wait = Durations.parse("timeout", timeout);
        if (wait.isZero()) {
            throw new ConfigurationException("timeout must be longer than zero");
        }
        return KafkaSettings.of(getCamelContext(), wait);
    }

    public @Nullable RecordFormat getFormat() {
        return format;
    }

    public void setFormat(@Nullable RecordFormat format) {
        this.format = format;
    }

    public @Nullable String getKey() {
        return key;
    }

    public void setKey(@Nullable String key) {
        this.key = key;
    }

    public String getTimeout() {
        return timeout;
    }

    public void setTimeout(String timeout) {
        this.timeout = timeout;
    }

    public @Nullable String getGroup() {
        return group;
    }

    public void setGroup(@Nullable String group) {
        this.group = group;
    }

    public String getFlushEvery() {
        return flushEvery;
    }

    public void setFlushEvery(String flushEvery) {
        this.flushEvery = flushEvery;
    }

    public long getFlushRows() {
        return flushRows;
    }

    public void setFlushRows(long flushRows) {
        this.flushRows = flushRows;
    }

    public @Nullable String getColumns() {
        return columns;
    }

    public void setColumns(@Nullable String columns) {
        this.columns = columns;
    }

    public Tombstones getTombstones() {
        return tombstones;
    }

    public void setTombstones(Tombstones tombstones) {
        this.tombstones = tombstones;
    }

    public boolean isSkipLost() {
        return skipLost;
    }

    public void setSkipLost(boolean skipLost) {
        this.skipLost = skipLost;
    }

    public @Nullable Integer getPartitions() {
        return partitions;
    }

    public void setPartitions(@Nullable Integer partitions) {
        this.partitions = partitions;
    }

    public @Nullable Integer getReplicas() {
        return replicas;
    }

    public void setReplicas(@Nullable Integer replicas) {
        this.replicas = replicas;
    }

    public @Nullable String getRetention() {
        return retention;
    }

    public void setRetention(@Nullable String retention) {
        this.retention = retention;
    }

    public String getPositionsTopic() {
        return positionsTopic;
    }

    public void setPositionsTopic(String positionsTopic) {
        this.positionsTopic = positionsTopic;
    }
}
