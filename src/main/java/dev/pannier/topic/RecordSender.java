package dev.pannier.topic;

import dev.pannier.rows.Batch;
import dev.pannier.rows.BatchWriter;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Hands batches of {@link Records} to a producer in order, and finishes once the broker has them all. */
final class RecordSender implements BatchWriter<Records>, Callback {
    private final KafkaProducer<byte[], byte[]> producer;
    private final String topic;
    private final Records.Openings openings;
    private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
    private long bytes;

    RecordSender(KafkaProducer<byte[], byte[]> producer, String topic, Records.Openings openings) {
        this.openings = openings;
        this.producer = producer;
        this.topic = topic;
    }

    @Override
    public Records prepare(Batch batch) {
        return Records.of(batch);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The callback keeps the failure.
    public void write(Records records) {
        Long now = System.currentTimeMillis();
        for (int row = 0; row < records.values().size(); row++) {
            ProducerRecord<byte[], byte[]> record = records.toSend(row, openings, topic, now);
            bytes += length(record.key()) + length(record.value());
            producer.send(record, this);
            throwIfFailed();
        }
    }

    private static int length(byte @Nullable [] part) {
        return part == null ? 0 : part.length;
    }

    @Override
    public void onCompletion(RecordMetadata metadata, @Nullable Exception refusal) {
        if (refusal != null) {
            failure.compareAndSet(null, refusal);
        }
    }

    @Override
    public void finish() {
        producer.flush();
        throwIfFailed();
    }

    private void throwIfFailed() {
        Exception first = failure.get();
        if (first != null) {
            throw new KafkaException(first);
        }
    }

    long bytes() {
        return bytes;
    }
}
