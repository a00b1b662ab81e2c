package dev.pannier.topic;

import dev.pannier.rows.Batch;
import dev.pannier.rows.BatchReader;
import dev.pannier.rows.Batches;
import dev.pannier.run.Count;
import dev.pannier.run.Reading;
import dev.pannier.run.TransientException;
import java.nio.ByteBuffer;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Turns ranges of offsets into rows. A sink needs the columns before the first row, so the start of each partition is
 * surveyed for them. If a later record does not fit, the load starts over, and from then on whole ranges are surveyed.
 */
final class RangeRows implements AutoCloseable {
    private static final int SAMPLE_RECORDS = 1000;

    private final Brokers brokers;
    private final RecordOptions options;
    private final Deque<PartitionReader> spareReaders = new ConcurrentLinkedDeque<>();
    private volatile boolean samplesMislead;

    RangeRows(Brokers brokers, RecordOptions options) {
        this.brokers = brokers;
        this.options = options;
    }

    /** Where a run of at most {@code count} records ends. Aborted records at its start are not counted. */
    Offsets endAfter(Offsets starts, Offsets limits, long count) {
        if (starts.countUpTo(limits) <= count) {
            return limits;
        }
        Offsets firsts = new Offsets();
        try (Fetch fetch = new Fetch(starts, limits, 1)) {
            for (TopicPartition partition : limits.partitions()) {
                firsts.set(partition, fetch.firstOffset(partition));
            }
        }
        return firsts.advance(limits, count);
    }

    Survey survey(Offsets starts, Offsets ends) {
        return samplesMislead
                ? surveyAll(starts, ends)
                : survey(starts, ends, SAMPLE_RECORDS / ends.partitions().size() + 1);
    }

    Survey surveyAll(Offsets starts, Offsets ends) {
        return survey(starts, ends, Long.MAX_VALUE);
    }

    private Survey survey(Offsets starts, Offsets ends, long wanted) {
        Survey survey = new Survey(options);
        try (Fetch fetch = new Fetch(starts, ends, (int) Math.min(wanted, Batch.TARGET_ROWS))) {
            for (TopicPartition partition : ends.partitions()) {
                fetch.seek(partition);
                long seen = 0;
                for (Batch batch; seen < wanted && (batch = fetch.nextOfPartition()) != null; seen += batch.size()) {
                    survey.add(batch);
                }
                if (!fetch.fetched.isEmpty() || !fetch.reader.isAtEnd()) {
                    survey.markPartial();
                }
            }
        }
        return survey;
    }

    Batches read(Offsets starts, Offsets ends, Survey survey, Reading reading) {
        RecordDecoder decoder = new RecordDecoder(options, survey);
        int maxRows = Batch.targetRows(survey.schema().size());
        Batches batches = Batches.of(Records.SCHEMA, List.of(() -> new Fetch(starts, ends, maxRows)))
                .map(survey.schema(), batch -> {
                    reading.tally().add(Count.BYTES_READ, Records.of(batch).totalBytes());
                    try {
                        return decoder.decode(batch, reading);
                    } catch (RecordDecoder.Unforeseen e) {
                        samplesMislead = true;
                        throw new TransientException(
                                e.getMessage() + ", so all must be looked through for their columns", e);
                    }
                });
        return survey.hasDeletes() ? batches.carryingDeletes() : batches;
    }

    @Override
    public void close() {
        for (PartitionReader reader = spareReaders.poll(); reader != null; reader = spareReaders.poll()) {
            reader.close();
        }
    }

    /** Reads one partition after another, so that memory does not grow with their number. */
    private final class Fetch implements BatchReader {
        private final Offsets starts;
        private final Offsets ends;
        private final Iterator<TopicPartition> remaining;
        private final PartitionReader reader;
        private final int maxRows;
        private @Nullable TopicPartition current;
        private List<ConsumerRecord<ByteBuffer, ByteBuffer>> fetched = List.of();

        Fetch(Offsets starts, Offsets ends, int maxRows) {
            this.maxRows = maxRows;
            this.starts = starts;
            this.ends = ends;
            this.remaining = ends.partitions().iterator();
            this.reader = Objects.requireNonNullElseGet(spareReaders.poll(), () -> new PartitionReader(brokers));
        }

        void seek(TopicPartition partition) {
            current = partition;
            fetched = List.of();
            reader.seek(partition, starts.of(partition), ends.of(partition));
        }

        long firstOffset(TopicPartition partition) {
            seek(partition);
            return reader.next().stream()
                    .findFirst()
                    .map(ConsumerRecord::offset)
                    .orElse(ends.of(partition));
        }

        @Nullable
        Batch nextOfPartition() {
            if (current == null) {
                return null;
            }
            if (fetched.isEmpty()) {
                fetched = reader.next();
            }
            // A compressed fetch may hold far more than a batch should.
            int count = 0;
            for (int bytes = 0; count < Math.min(fetched.size(), maxRows) && bytes < Batch.TARGET_BYTES; count++) {
                bytes += Math.max(0, fetched.get(count).serializedValueSize());
            }
            Batch batch = count == 0 ? null : Records.fetched(current, fetched.subList(0, count));
            fetched = count == fetched.size() ? List.of() : fetched.subList(count, fetched.size());
            return batch;
        }

        @Override
        public @Nullable Batch next() {
            Batch batch = nextOfPartition();
            while (batch == null && remaining.hasNext()) {
                seek(remaining.next());
                batch = nextOfPartition();
            }
            return batch;
        }

        @Override
        public void close() {
            spareReaders.push(reader);
        }
    }
}
