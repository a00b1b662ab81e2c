package dev.pannier.topic;

import dev.pannier.rows.PannierException;
import dev.pannier.rows.Spool;
import dev.pannier.run.Advance;
import dev.pannier.run.Failures;
import dev.pannier.run.Mark;
import dev.pannier.run.OvertakenException;
import dev.pannier.run.TransientException;
import dev.pannier.run.UnknownOutcomeException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/** Sends records and their positions in one transaction, and keeps its producer for the next one. */
final class TransactionWriter implements AutoCloseable {
    private final Brokers brokers;
    private final PositionLog positions;
    private long bytesSent;
    private @Nullable KafkaProducer<byte[], byte[]> producer;
    private @Nullable Delivery servedLast;

    /**
     * Where a transaction goes, and in whose name.
     *
     * @param transactionalIds the id to write under, and then those under which a killed node may have left a
     *     transaction open for the same input
     * @param maxBytes the largest record that the topic takes
     */
    record Delivery(Brokers.Topic topic, List<String> transactionalIds, int maxBytes, boolean keyed) {
        /** Records without a key fill one partition's batch at a time. */
        int partitionsAtOnce() {
            return keyed ? topic.partitions().size() : 1;
        }
    }

    /** A spool of {@link Records}, and what they begin with. */
    record Spooled(Spool spool, Records.Openings openings) {}

    TransactionWriter(Brokers brokers, PositionLog positions) {
        this.brokers = brokers;
        this.positions = positions;
    }

    /** Returns the bytes of the keys and values. */
    synchronized long commit(Spooled records, Delivery delivery, Optional<Advance> advance) throws IOException {
        if (advance.isPresent()) {
            positions.create();
        }
        KafkaProducer<byte[], byte[]> sender;
        try {
            sender = sendAll(records, delivery, advance);
        } catch (KafkaException e) {
            throw explain(delivery, e);
        }
        try {
            sender.commitTransaction();
            return bytesSent;
        } catch (KafkaException e) {
            // Even a refusal may be the answer to a repeat of a commit that worked.
            close();
            throw new UnknownOutcomeException(
                    Failures.describe(brokers.explain(
                                    "the commit to topic " + delivery.topic().name(), e))
                            + ". The rows may or may not have been committed",
                    e);
        }
    }

    private KafkaProducer<byte[], byte[]> sendAll(Spooled records, Delivery delivery, Optional<Advance> advance)
            throws IOException {
        if (producer != null && delivery.equals(servedLast)) {
            try {
                return send(producer, records, delivery, advance);
            } catch (KafkaException e) {
                // Another node may have run the route since, or the broker let the idle id expire.
                if (Failures.find(e, RetriableException.class).isPresent()) {
                    throw e;
                }
            }
        }
        close();
        // Starting a producer fences the one before it, which a stale node must not do to its successor.
        advance.ifPresent(next -> compare(next, positions.marks(next.stream(), delivery.topic())));
        return send(start(delivery), records, delivery, advance);
    }

    private KafkaProducer<byte[], byte[]> start(Delivery delivery) {
        List<String> ids = delivery.transactionalIds();
        brokers.fence(ids.subList(1, ids.size()));
        KafkaProducer<byte[], byte[]> started = brokers.settings()
                .newProducer(
                        ids.getFirst(),
                        brokers.longestTransactionMillis(),
                        delivery.maxBytes(),
                        delivery.partitionsAtOnce());
        producer = started;
        started.initTransactions();
        servedLast = delivery;
        return started;
    }

    /** Does everything but the commit, or else aborts and drops the producer. */
    private KafkaProducer<byte[], byte[]> send(
            KafkaProducer<byte[], byte[]> sender, Spooled records, Delivery delivery, Optional<Advance> advance)
            throws IOException {
        try {
            sender.beginTransaction();
            RecordSender sending = new RecordSender(sender, delivery.topic().name(), records.openings());
            records.spool().batches().drain(sending);
            bytesSent = sending.bytes();
            advance.ifPresent(next -> compareAndSet(sender, next, delivery.topic()));
            return sender;
        } catch (IOException | RuntimeException | Error e) {
            abort(sender, e);
            throw e;
        }
    }

    private void compareAndSet(KafkaProducer<byte[], byte[]> sender, Advance advance, Brokers.Topic topic) {
        List<Future<RecordMetadata>> sent =
                positions.records(advance, topic).stream().map(sender::send).toList();
        sender.flush();
        try {
            compare(advance, positions.marksBefore(sent.getFirst().get().offset(), advance.stream(), topic));
        } catch (ExecutionException e) {
            throw new KafkaException(e.getCause());
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }

    private static void compare(Advance advance, Map<String, Mark> marks) {
        for (String slot : advance.next().keySet()) {
            if (!Objects.equals(marks.get(slot), advance.expected().get(slot))) {
                throw new OvertakenException();
            }
        }
    }

    /** An open transaction holds up readers. If the broker is away, the next producer's start aborts it. */
    private void abort(KafkaProducer<byte[], byte[]> sender, Throwable failure) {
        try {
            if (Failures.find(failure, RetriableException.class).isEmpty()) {
                sender.abortTransaction();
            }
        } catch (RuntimeException e) {
            failure.addSuppressed(e);
        } finally {
            close();
        }
    }

    private PannierException explain(Delivery delivery, KafkaException failure) {
        close();
        String subject = "topic " + delivery.topic().name();
        if (Failures.find(failure, ProducerFencedException.class).isPresent()
                || Failures.find(failure, InvalidProducerEpochException.class).isPresent()) {
            return new PannierException(
                    subject + ": Kafka aborted the transaction, because another process took over this route or"
                            + " sending took longer than a transaction may (transaction.max.timeout.ms); nothing"
                            + " was committed",
                    failure);
        }
        PannierException explained = brokers.explain(subject, failure);
        return Failures.find(failure, RetriableException.class).isPresent()
                ? new TransientException(Failures.describe(explained), failure)
                : explained;
    }

    @Override
    public synchronized void close() {
        if (producer != null) {
            producer.close(Duration.ZERO);
            producer = null;
        }
    }
}
