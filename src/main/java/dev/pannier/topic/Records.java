package dev.pannier.topic;

import dev.pannier.rows.Batch;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.LongVector;
import dev.pannier.rows.Origin;
import dev.pannier.rows.Schema;
import dev.pannier.rows.TimestampVector;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/**
 * Kafka records as a batch of bytes, so that they can be spooled and mapped as rows are.
 *
 * @param values NULL for a tombstone
 * @param hints what the key and value alone cannot say, as a JSON object that travels in a header: a tombstone's key by
 *     column, or the nanoseconds that Kafka Connect's milliseconds leave out
 */
record Records(BytesVector keys, BytesVector values, BytesVector hints) {
    static final Schema SCHEMA = Schema.of(
            new Column("key", ColumnType.BYTES),
            new Column("value", ColumnType.BYTES),
            new Column("hint", ColumnType.BYTES));

    private static final String KEY_HEADER = "pannier.key";
    private static final String NANOS_HEADER = "pannier.nanos";

    /** An upper bound for what a batch of one record needs besides its key, value and hint. */
    private static final int OVERHEAD_BYTES = 128;

    private static final byte[] NO_OPENING = {};

    /** What every key and every value of a run begins with, and is kept without until it is sent. */
    @SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
    record Openings(byte[] key, byte[] value) {}

    static Records empty(int capacity, int valueBytes) {
        return new Records(
                new BytesVector(ColumnType.BYTES, capacity, capacity * 8),
                new BytesVector(ColumnType.BYTES, capacity, valueBytes),
                new BytesVector(ColumnType.BYTES, capacity, 0));
    }

    static Records of(Batch batch) {
        return new Records((BytesVector) batch.column(0), (BytesVector) batch.column(1), (BytesVector) batch.column(2));
    }

    /** Records that were fetched from one partition, with their offsets and times. */
    static Batch fetched(TopicPartition partition, List<ConsumerRecord<ByteBuffer, ByteBuffer>> fetched) {
        int valueBytes = 0;
        for (ConsumerRecord<ByteBuffer, ByteBuffer> record : fetched) {
            valueBytes += Math.max(0, record.serializedValueSize());
        }
        Records records = empty(fetched.size(), valueBytes);
        LongVector offsets = new LongVector(ColumnType.LONG, fetched.size());
        TimestampVector times = new TimestampVector(ColumnType.INSTANT, fetched.size());
        for (ConsumerRecord<ByteBuffer, ByteBuffer> record : fetched) {
            records.add(record);
            offsets.addLong(record.offset());
            times.addTimestamp(
                    Math.floorDiv(record.timestamp(), 1000), Math.floorMod(record.timestamp(), 1000) * 1_000_000);
        }
        return new Batch(
                records.columns(),
                Origin.of(PartitionReader.name(partition), "offset", offsets).withTimes(times));
    }

    private void add(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
        Header hint = record.headers().lastHeader(record.value() == null ? KEY_HEADER : NANOS_HEADER);
        add(record.key(), keys);
        add(record.value(), values);
        hints.add(hint == null ? null : hint.value());
    }

    private static void add(@Nullable ByteBuffer bytes, BytesVector into) {
        if (bytes == null) {
            into.addNull();
        } else {
            int start = bytes.arrayOffset() + bytes.position();
            into.addBytes(bytes.array(), start, start + bytes.remaining());
        }
    }

    List<BytesVector> columns() {
        return List.of(keys, values, hints);
    }

    long totalBytes() {
        return (long) keys.totalBytes() + values.totalBytes();
    }

    int bytes(int row, Openings openings) {
        return OVERHEAD_BYTES
                + length(openings.key(), keys, row)
                + length(openings.value(), values, row)
                + length(NO_OPENING, hints, row);
    }

    ProducerRecord<byte[], byte[]> toSend(int row, Openings openings, String topic, Long time) {
        List<Header> headers = hints.isNull(row)
                ? null
                : List.of(
                        new RecordHeader(values.isNull(row) ? KEY_HEADER : NANOS_HEADER, copy(NO_OPENING, hints, row)));
        return new ProducerRecord<>(
                topic, null, time, copy(openings.key(), keys, row), copy(openings.value(), values, row), headers);
    }

    private static int length(byte[] opening, BytesVector column, int row) {
        return column.isNull(row) ? 0 : opening.length + column.end(row) - column.start(row);
    }

    private static byte @Nullable [] copy(byte[] opening, BytesVector column, int row) {
        if (column.isNull(row)) {
            return null;
        }
        byte[] whole = Arrays.copyOf(opening, length(opening, column, row));
        System.arraycopy(column.array(), column.start(row), whole, opening.length, whole.length - opening.length);
        return whole;
    }
}
