package dev.pannier.topic;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Names;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Schema;
import dev.pannier.run.Extent;
import dev.pannier.run.Feed;
import dev.pannier.run.Source;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** A topic, cut into runs. Where a run starts is always the sink's to say; the group only shares out the partitions. */
public final class TopicFeed implements Feed.Continuous {
    /** A commit returns a moment before its records can be read, and a run may follow it at once. */
    private static final Duration COMMIT_LAG = Duration.ofSeconds(2);

    private static final Duration LOOK_AGAIN = Duration.ofMillis(200);

    /** A quiet topic still gets a run this often, which shows that the route is alive and notices a rewind. */
    private static final Duration IDLE_RUN = Duration.ofMinutes(1);

    private final Options options;
    private final BooleanSupplier comesLater;
    private final Brokers brokers;
    private final RangeRows rows;
    private @Nullable Membership membership;
    private volatile boolean stopped;

    /**
     * What the route says.
     *
     * @param group empty for one named after the route
     * @param skipLost whether to go on past records that the topic dropped before they were read
     */
    public record Options(
            String name,
            Optional<String> group,
            Duration flushEvery,
            long flushRows,
            boolean skipLost,
            RecordOptions records) {
        public Options {
            TopicShape.checkName(name);
            if (flushEvery.isZero() || flushRows < 1) {
                throw new ConfigurationException("flushEvery and flushRows must each be more than zero");
            }
        }

        String groupOf(String routeId) {
            return group.orElse("pannier-" + routeId);
        }
    }

    /** {@code comesLater} tells whether another route will create the topic, so that its absence is no fault. */
    public TopicFeed(ClientSettings settings, Options options, BooleanSupplier comesLater) {
        this.options = options;
        this.comesLater = comesLater;
        this.brokers = new Brokers(settings);
        this.rows = new RangeRows(brokers, options.records());
    }

    @Override
    public String describe() {
        return "topic " + options.name();
    }

    @Override
    public Extent extent() {
        return Extent.INCREMENT;
    }

    @Override
    public Optional<Schema> declaredSchema() {
        return options.records().columns();
    }

    @Override
    public Optional<Schema> inspect(Instant time) {
        Optional<Brokers.Topic> topic = find();
        return declaredSchema()
                .or(() -> topic.map(Brokers.Topic::partitions)
                        .map(all -> rows.survey(brokers.earliest(all), brokers.ends(all, IsolationLevel.READ_COMMITTED))
                                .schema())
                        .filter(schema -> schema.size() > 0));
    }

    /** Reads every partition without joining the group, so that it starts at once, also after a kill. */
    @Override
    public Firing fire(Instant time) {
        Optional<Brokers.Topic> topic = find();
        if (topic.isEmpty()) {
            return Firing.of(List.of());
        }
        Offsets limits = presentEnds(topic.get().partitions());
        return new Firing() {
            private @Nullable TopicSource last;

            @Override
            public Optional<Source> next() {
                if (last != null && !last.leftMore()) {
                    return Optional.empty();
                }
                last = new TopicSource(brokers, options, rows, topic.get(), limits, Optional.empty());
                return Optional.of(last);
            }
        };
    }

    private Offsets presentEnds(List<TopicPartition> partitions) {
        Offsets written = brokers.ends(partitions, IsolationLevel.READ_UNCOMMITTED);
        Deadline deadline = new Deadline(COMMIT_LAG);
        Offsets committed;
        do {
            committed = brokers.ends(partitions, IsolationLevel.READ_COMMITTED);
        } while (committed.countUpTo(written) > 0 && deadline.pause());
        return committed;
    }

    @Override
    public Firing follow(String routeId) {
        if (membership == null) {
            membership = new Membership(brokers, options.name(), options.groupOf(routeId));
        }
        return new Following(membership);
    }

    private Optional<Brokers.Topic> find() {
        Optional<Brokers.Topic> topic = brokers.find(options.name());
        if (topic.isEmpty() && !comesLater.getAsBoolean()) {
            throw new PannierException("there is no topic " + options.name() + " in " + brokers.settings() + "."
                    + Names.suggest(options.name(), brokers.topicNames()));
        }
        return topic;
    }

    @Override
    public void stop() {
        stopped = true;
    }

    @Override
    public void close() {
        if (membership != null) {
            membership.close();
        }
        rows.close();
        brokers.close();
    }

    /** Runs when this node is given partitions, and then whenever enough time has passed or enough has arrived. */
    private final class Following implements Firing {
        private final Membership member;
        private Deadline flush = new Deadline(Duration.ZERO);
        private Deadline idle = new Deadline(Duration.ZERO);
        private @Nullable TopicSource last;

        Following(Membership member) {
            this.member = member;
        }

        @Override
        public Optional<Source> next() {
            for (Duration wait = Duration.ZERO; !stopped; wait = shortest(LOOK_AGAIN, options.flushEvery())) {
                Optional<Brokers.Topic> topic = find();
                if (topic.isEmpty()) {
                    Deadline.sleep(wait);
                    continue;
                }
                Offsets limits = brokers.ends(member.partitions(topic.get(), wait), IsolationLevel.READ_COMMITTED);
                if (!limits.partitions().isEmpty() && isDue(limits)) {
                    flush = new Deadline(options.flushEvery());
                    idle = new Deadline(IDLE_RUN);
                    last = new TopicSource(brokers, options, rows, topic.get(), limits, Optional.of(member));
                    return Optional.of(last);
                }
            }
            return Optional.empty();
        }

        private boolean isDue(Offsets limits) {
            if (last == null || !last.reached().partitions().containsAll(limits.partitions())) {
                return true;
            }
            long waiting = last.reached().countUpTo(limits);
            return waiting >= options.flushRows() || (flush.hasPassed() && (waiting > 0 || idle.hasPassed()));
        }

        private static Duration shortest(Duration one, Duration other) {
            return one.compareTo(other) < 0 ? one : other;
        }
    }
}
