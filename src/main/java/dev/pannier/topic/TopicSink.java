package dev.pannier.topic;

import dev.pannier.rows.Batch;
import dev.pannier.rows.Batches;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Spool;
import dev.pannier.run.Advance;
import dev.pannier.run.Count;
import dev.pannier.run.Extent;
import dev.pannier.run.Load;
import dev.pannier.run.Positions;
import dev.pannier.run.Repeat;
import dev.pannier.run.Run;
import dev.pannier.run.Sink;
import dev.pannier.run.Source;
import dev.pannier.run.Staged;
import dev.pannier.run.Tally;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.kafka.common.config.TopicConfig;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One record per row, in one transaction per run. The rows are spooled first and the transaction is opened only for
 * the commit, so however slow the source is, it neither runs into the broker's time limit nor holds up readers.
 */
public final class TopicSink implements Sink {
    public static final String POSITIONS_TOPIC = "pannier-positions";

    private static final Logger LOG = LoggerFactory.getLogger(TopicSink.class);
    private static final Pattern VARIABLE = Pattern.compile("\\{(\\w+)}");

    /** Kafka's default for {@code max.message.bytes}. */
    private static final int USUAL_MAX_BYTES = 1_048_588;

    private final Options options;
    private final Brokers brokers;
    private final PositionLog positions;
    private final TransactionWriter writer;
    private final Set<String> warnings = ConcurrentHashMap.newKeySet();

    /**
     * What the route says.
     *
     * @param name may hold variables of the source, such as {@code {table}}
     * @param key the columns of the record's key; none for records without one
     */
    public record Options(String name, RecordFormat format, List<String> key, TopicShape shape, String positionsTopic) {
        /** Whether the name, whatever its variables hold, can be this one. */
        public boolean canName(String topic) {
            return topic.matches(VARIABLE.matcher(Pattern.quote(name)).replaceAll("\\\\E.+\\\\Q"));
        }
    }

    public TopicSink(ClientSettings settings, Options options) {
        if (!VARIABLE.matcher(options.name()).find()) {
            TopicShape.checkName(options.name());
        }
        this.options = options;
        this.brokers = new Brokers(settings);
        this.positions = new PositionLog(brokers, options.positionsTopic());
        this.writer = new TransactionWriter(brokers, positions);
    }

    @Override
    public String describe(Run run) {
        return "topic " + fillIn(run);
    }

    @Override
    public String identity(Run run) {
        return describe(run);
    }

    @Override
    public Repeat repeat() {
        return Repeat.DUPLICATES;
    }

    @Override
    public Optional<Positions> positions(Run run) {
        return Optional.of(stream -> brokers.find(name(run))
                .map(topic -> positions.marks(stream, topic))
                .orElse(Map.of()));
    }

    @Override
    public void check(Run run, Optional<Schema> columns) {
        columns.ifPresent(schema -> new RecordEncoder(schema, options.format(), options.key()));
        if (VARIABLE.matcher(fillIn(run)).find()) {
            brokers.nodes();
        } else {
            survey(name(run), new Tally());
        }
    }

    @Override
    public Staged stage(Batches input, Load load, Consumer<String> leftovers) throws IOException {
        String name = name(load.run());
        if (input.carriesDeletes() && options.key().isEmpty()) {
            throw new ConfigurationException("the input has deletes, which become tombstones in topic " + name
                    + ", and a tombstone needs a key; set key to the columns that identify a row");
        }
        RecordEncoder encoder = new RecordEncoder(input.schema(), options.format(), options.key());
        int maxBytes = survey(name, load.tally());
        Spool spool = Spool.of(input.map(
                Records.SCHEMA, batch -> count(encoder.encode(batch, maxBytes, load.rejects()), load.tally())));
        return new Staged.Transaction() {
            @Override
            public void commit(Optional<Advance> advance) throws IOException {
                try (spool) {
                    Brokers.Topic topic = brokers.find(name)
                            .orElseGet(() -> brokers.create(options.shape().newTopic(name)));
                    List<String> ids = transactionalIds(load, name, advance);
                    boolean keyed = !options.key().isEmpty();
                    long bytes = writer.commit(
                            new TransactionWriter.Spooled(spool, encoder.openings()),
                            new TransactionWriter.Delivery(topic, ids, maxBytes, keyed),
                            advance);
                    load.tally().add(Count.BYTES_WRITTEN, bytes);
                }
            }

            @Override
            public void abort() throws IOException {
                spool.close();
            }
        };
    }

    private static Batch count(Batch batch, Tally tally) {
        tally.add(Count.WRITTEN, batch.size());
        long tombstones = IntStream.range(0, batch.size())
                .filter(batch.origin()::isDelete)
                .count();
        if (tombstones > 0) {
            tally.add(Count.DELETED, tombstones);
        }
        return batch;
    }

    /** Makes sure that the topic exists or can be created, changing nothing, and returns its largest record's size. */
    private int survey(String name, Tally tally) {
        Optional<Brokers.Topic> topic = brokers.find(name);
        Optional<String> maxBytes;
        if (topic.isPresent()) {
            Function<String, Optional<String>> config = brokers.configOf(name);
            options.shape().differences(topic.get(), config).ifPresent(difference -> {
                tally.note(difference);
                if (warnings.add(difference)) {
                    LOG.warn(difference);
                }
            });
            maxBytes = config.apply(TopicConfig.MAX_MESSAGE_BYTES_CONFIG);
        } else {
            brokers.checkCanCreate(options.shape().newTopic(name));
            maxBytes = brokers.brokerConfig().apply("message.max.bytes");
        }
        return maxBytes.map(Integer::parseInt).orElse(USUAL_MAX_BYTES);
    }

    /**
     * A route has one id, so that its restart aborts what a kill left open. Nodes that work side by side must not fence
     * one another, so each slot of a topic has its own, and so has each node for the pieces of a stock consumer.
     */
    private static List<String> transactionalIds(Load load, String topic, Optional<Advance> advance) {
        String route = "pannier-" + load.run().routeId() + "-" + topic;
        if (load.extent() == Extent.PIECE) {
            return List.of(route + "-" + ThisNode.NAME);
        }
        return advance.map(next -> next.next().keySet()).orElse(Set.of(Source.ONLY_SLOT)).stream()
                .sorted()
                .map(slot -> slot.equals(Source.ONLY_SLOT) ? route : route + "-" + slot)
                .toList();
    }

    private String name(Run run) {
        String name = fillIn(run);
        Matcher unknown = VARIABLE.matcher(name);
        if (unknown.find()) {
            throw new ConfigurationException("topic:" + options.name() + " uses " + unknown.group()
                    + ", which this source does not offer; a table: source offers {table}");
        }
        return TopicShape.checkName(name);
    }

    private String fillIn(Run run) {
        return VARIABLE.matcher(options.name())
                .replaceAll(variable ->
                        Matcher.quoteReplacement(run.variables().getOrDefault(variable.group(1), variable.group())));
    }

    @Override
    public void close() {
        writer.close();
        positions.close();
        brokers.close();
    }

    /** The host and the working folder, which stay the same over a restart. Looked up only when needed. */
    private static final class ThisNode {
        static final String NAME =
                host() + "-" + Integer.toHexString(Path.of("").toAbsolutePath().hashCode());

        private static String host() {
            try {
                return InetAddress.getLocalHost().getHostName();
            } catch (UnknownHostException _) {
                return UUID.randomUUID().toString();
            }
        }
    }
}
