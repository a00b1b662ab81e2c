package dev.pannier.topic;

import dev.pannier.rows.text.ColumnsOption;
import dev.pannier.testing.KafkaBroker;
import dev.pannier.testing.TestSink;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;

/** Sinks and feeds on the shared broker, closed after each test. */
final class Topics implements AutoCloseable {
    static final KafkaBroker BROKER = KafkaBroker.shared();

    private final List<AutoCloseable> open = new ArrayList<>();

    static ClientSettings settings() {
        Map<String, Object> consumer = BROKER.clientSettings();
        consumer.put("session.timeout.ms", 3000);
        return new ClientSettings(BROKER.clientSettings(), consumer, Duration.ofSeconds(60));
    }

    static RecordOptions reading(RecordFormat format, String columns) {
        return new RecordOptions(
                Optional.ofNullable(format),
                Optional.ofNullable(columns).map(ColumnsOption::parse),
                Optional.empty(),
                RecordOptions.Tombstones.DELETE,
                ZoneOffset.UTC);
    }

    static TopicFeed.Options options(String topic, long flushRows, RecordOptions reading) {
        return new TopicFeed.Options(topic, Optional.empty(), Duration.ofHours(1), flushRows, false, reading);
    }

    /** Records like {@code {"id":7}}. */
    static List<String> idRecords(long from, long to) {
        return LongStream.rangeClosed(from, to)
                .mapToObj(id -> "{\"id\":" + id + "}")
                .toList();
    }

    /** The first column of each row, as text. */
    static List<String> ids(TestSink sink) {
        return sink.rows().stream().map(row -> String.valueOf(row.get(0))).toList();
    }

    static List<String> ids(long from, long to) {
        return LongStream.rangeClosed(from, to).mapToObj(Long::toString).toList();
    }

    TopicSink sink(String topic, RecordFormat format, String... key) {
        return sink(topic, format, new TopicShape(Optional.empty(), Optional.empty(), Optional.empty()), key);
    }

    TopicSink sink(String topic, RecordFormat format, TopicShape shape, String... key) {
        return keep(new TopicSink(
                settings(), new TopicSink.Options(topic, format, List.of(key), shape, TopicSink.POSITIONS_TOPIC)));
    }

    TopicFeed feed(String topic) {
        return feed(options(topic, 1_000_000, reading(null, null)));
    }

    TopicFeed feed(String topic, RecordFormat format, String columns) {
        return feed(options(topic, 1_000_000, reading(format, columns)));
    }

    TopicFeed feed(TopicFeed.Options options) {
        return keep(new TopicFeed(settings(), options, () -> false));
    }

    <T extends AutoCloseable> T keep(T closeable) {
        open.add(closeable);
        return closeable;
    }

    @Override
    public void close() throws Exception {
        for (AutoCloseable closeable : open) {
            closeable.close();
        }
    }
}
