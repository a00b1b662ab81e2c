package dev.pannier.topic;

import dev.pannier.rows.Batches;
import dev.pannier.rows.PannierException;
import dev.pannier.run.Count;
import dev.pannier.run.Extent;
import dev.pannier.run.Extract;
import dev.pannier.run.Failures;
import dev.pannier.run.Memory;
import dev.pannier.run.Reading;
import dev.pannier.run.Repeat;
import dev.pannier.run.RunReport;
import dev.pannier.run.Source;
import dev.pannier.run.StreamKey;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * One run's records: a slot per partition, whose position is the next offset. The first read fixes where the run ends,
 * and every sink and retry reads from its own position up to there.
 */
final class TopicSource implements Source {
    private static final Logger LOG = LoggerFactory.getLogger(TopicSource.class);

    private final Brokers brokers;
    private final TopicFeed.Options options;
    private final RangeRows rows;
    private final Brokers.Topic topic;
    private final Offsets limits;
    private final Optional<Membership> membership;
    private final Map<TopicPartition, OffsetAndMetadata> forGroup = new HashMap<>();
    private @Nullable Offsets ends;
    private boolean succeeded;

    /** {@code limits} are the ends of this node's partitions as the run begins. */
    TopicSource(
            Brokers brokers,
            TopicFeed.Options options,
            RangeRows rows,
            Brokers.Topic topic,
            Offsets limits,
            Optional<Membership> membership) {
        this.brokers = brokers;
        this.options = options;
        this.rows = rows;
        this.topic = topic;
        this.limits = limits;
        this.membership = membership;
    }

    @Override
    public String describe() {
        return "topic " + topic.name();
    }

    /** A topic that is made anew counts its offsets from zero again, so it is another source. */
    @Override
    public String identity() {
        return describe() + " (" + topic.id() + ")"
                + options.group().map(group -> " in group " + group).orElse("");
    }

    @Override
    public Extent extent() {
        return Extent.INCREMENT;
    }

    @Override
    public Memory memory(Repeat repeat) {
        return Memory.OFFSETS;
    }

    @Override
    public Set<String> slots() {
        return limits.partitions().stream().map(TopicSource::slot).collect(Collectors.toSet());
    }

    private static String slot(TopicPartition partition) {
        return Integer.toString(partition.partition());
    }

    @Override
    public synchronized Extract open(Reading reading) {
        String groupName = options.groupOf(reading.run().routeId());
        if (limits.partitions().size() < topic.partitions().size() && !reading.positionsAreShared()) {
            throw new PannierException("another process reads " + describe() + " in group " + groupName
                    + ", and each would repeat the other's rows, since they keep their positions apart."
                    + " Stop one, or give both the same pannier.state.url");
        }
        GroupOffsets group = new GroupOffsets(brokers, groupName);
        Offsets earliest = brokers.earliest(limits.partitions());
        Offsets starts = new Offsets();
        limits.partitions().forEach(partition -> starts.set(partition, start(partition, reading, group, earliest)));
        if (ends == null) {
            // A dry run moves no position, so a second run would read the same records.
            ends = reading.run().dryRun() ? limits : rows.endAfter(starts, limits, options.flushRows());
        }
        reading.tally().add(Count.LAG, ends.countUpTo(limits));
        Survey survey = reading.canStartOver() ? rows.survey(starts, ends) : rows.surveyAll(starts, ends);
        for (TopicPartition partition : limits.partitions()) {
            long end = ends.of(partition);
            Optional<Long> position = position(partition, reading);
            if (!survey.isEmpty()) {
                forGroup.putIfAbsent(partition, GroupOffsets.signed(end, end));
            } else if (position.isPresent() || group.leftByOthers(partition).isEmpty()) {
                forGroup.put(partition, GroupOffsets.signed(Math.min(end, position.orElse(starts.of(partition))), end));
            }
        }
        return survey.isEmpty() ? Extract.NOTHING : new Range(starts, ends, survey, reading);
    }

    private long start(TopicPartition partition, Reading reading, GroupOffsets group, Offsets earliest) {
        long first = earliest.of(partition);
        Optional<Long> position = position(partition, reading).map(offset -> group.pastEmpty(partition, offset));
        if (position.isEmpty() && group.leftByOthers(partition).isPresent()) {
            reading.tally().note("started where the group's earlier consumer stopped");
            position = group.leftByOthers(partition);
        }
        // A new sink starts at the earliest record, but what expired before the route saw it is lost all the same.
        long start = position.orElseGet(
                () -> Math.min(first, group.reached(partition).orElse(first)));
        if (start < first) {
            reportLoss(partition, start, first, reading);
        } else if (start > limits.of(partition)) {
            checkStillThere(partition, start, reading);
        }
        return Math.max(start, first);
    }

    private static Optional<Long> position(TopicPartition partition, Reading reading) {
        return reading.position(slot(partition)).map(position -> {
            if (!position.matches("\\d{1,18}")) {
                throw new PannierException(PartitionReader.name(partition) + " was rewound to \"" + position
                        + "\", which is not an offset");
            }
            return Long.parseLong(position);
        });
    }

    /** Transaction markers take offsets too, so the count is an upper bound. */
    private void reportLoss(TopicPartition partition, long from, long to, Reading reading) {
        String loss = PartitionReader.name(partition) + " dropped up to " + (to - from) + " records (offsets " + from
                + " to " + (to - 1) + ") before this route read them";
        if (!options.skipLost()) {
            throw new PannierException(
                    loss + ". Give the topic a longer retention, and set skipLost=true to go on without them");
        }
        LOG.warn("{}: {}", reading.run().routeId(), loss);
        reading.tally().note(loss);
    }

    /** Another node may have read on since this run began; anything else means that the log was cut. */
    private void checkStillThere(TopicPartition partition, long position, Reading reading) {
        long end = brokers.ends(List.of(partition), IsolationLevel.READ_UNCOMMITTED)
                .of(partition);
        if (position > end) {
            throw new PannierException(PartitionReader.name(partition) + " ends at offset " + end
                    + ", but this route is at " + position + ", so new records would be skipped. Set the position"
                    + " with: pannier state rewind " + reading.run().routeId());
        }
    }

    /** Where the next run will start. */
    synchronized Offsets reached() {
        return ends == null ? limits : ends;
    }

    /** Whether this run landed and {@code flushRows} kept it from reading all there was. */
    synchronized boolean leftMore() {
        return succeeded && reached().countUpTo(limits) > 0;
    }

    /** The rows have landed by now, so a group that refuses its offsets does not fail the run. */
    @Override
    public synchronized void end(RunReport report) {
        succeeded = report.outcome().succeeded();
        if (!succeeded || report.run().dryRun() || forGroup.isEmpty()) {
            return;
        }
        String group = options.groupOf(report.run().routeId());
        try {
            membership.ifPresentOrElse(
                    member -> member.commit(forGroup),
                    () -> brokers.answer(
                            "group " + group,
                            brokers.admin()
                                    .alterConsumerGroupOffsets(group, forGroup)
                                    .all()));
        } catch (PannierException e) {
            // For a member this is routine during a rebalance, and a run within the minute makes up for it.
            LOG.atLevel(membership.isPresent() ? Level.DEBUG : Level.WARN)
                    .log(
                            "{}: lag tools will be behind until the next run, as the offsets were not taken by {}",
                            report.run().routeId(),
                            Failures.describe(e));
        }
    }

    private final class Range implements Extract {
        private final Offsets from;
        private final Offsets to;
        private final Survey survey;
        private final Reading reading;

        Range(Offsets from, Offsets to, Survey survey, Reading reading) {
            this.from = from;
            this.to = to;
            this.survey = survey;
            this.reading = reading;
        }

        @Override
        public Batches batches() {
            return rows.read(from, to, survey, reading);
        }

        /** Every slot is stored, moved or not, so that a rewind ends for all and a later loss is noticed in any. */
        @Override
        public Map<String, String> finish() {
            return to.partitions().stream()
                    .collect(Collectors.toMap(
                            TopicSource::slot,
                            partition -> Long.toString(Math.max(from.of(partition), to.of(partition)))));
        }

        /** Only one committed run ever starts a partition at a given offset, whichever node made it. */
        @Override
        public Optional<String> rangeName() {
            String route = new StreamKey(reading.run().routeId(), identity(), "").id();
            return to.partitions().stream()
                    .filter(partition -> from.countUpTo(to, partition) > 0)
                    .findFirst()
                    .map(partition -> String.format(
                            Locale.ROOT, "p%d-%012d-%.8s", partition.partition(), from.of(partition), route));
        }
    }
}
