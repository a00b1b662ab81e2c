package dev.pannier.topic;

import static dev.pannier.testing.TestRows.row;
import static dev.pannier.topic.Topics.BROKER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.rows.Schema;
import dev.pannier.rows.text.ColumnsOption;
import dev.pannier.testing.Loads;
import dev.pannier.testing.TestSink;
import dev.pannier.testing.TestSource;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.json.JsonConverter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What records look like, checked in both directions against Kafka's own converter. */
class RecordFormatTest {
    private static final String COLUMNS = "id long, ok boolean, ratio double, total decimal(28,8), free decimal,"
            + " name string, blob bytes, day date, clock time, stamp timestamp, moment instant, doc json";
    private static final Schema SCHEMA = ColumnsOption.parse(COLUMNS);
    private static final List<List<Object>> ROWS = List.of(
            row(
                    1L,
                    true,
                    0.1,
                    new BigDecimal("12345678901234567890.12345678"),
                    new BigDecimal("12.34"),
                    "金額 \"a\"\n",
                    new byte[] {0, -1},
                    LocalDate.of(2024, 2, 29),
                    LocalTime.of(9, 15, 0, 123_456_789),
                    LocalDateTime.of(1988, 5, 8, 2, 30, 0, 123_456_000),
                    Instant.parse("1969-12-31T23:59:59.999999Z"),
                    "{\"a\":[1.50]}"),
            row(
                    Long.MAX_VALUE,
                    false,
                    -1e300,
                    new BigDecimal("-0.00000007"),
                    new BigDecimal("-5"),
                    "",
                    new byte[] {1},
                    LocalDate.of(7, 3, 2),
                    LocalTime.MIDNIGHT,
                    LocalDateTime.of(2024, 3, 1, 0, 0),
                    Instant.EPOCH,
                    "\"text\""),
            row(3L, null, null, null, null, null, null, null, null, null, null, null));

    private static final String ORDER_COLUMNS = "id long, total decimal(12,2), day date, clock time, at instant";
    private static final List<Object> ORDER = row(
            7L,
            new BigDecimal("12.34"),
            LocalDate.of(2024, 2, 29),
            LocalTime.of(0, 0, 1, 500_000_000),
            Instant.parse("2024-03-01T09:15:00.250Z"));

    private static final Struct ORDER_STRUCT = order();

    private final Topics topics = new Topics();
    private final String topic = BROKER.newTopic(1);
    private final TestSink out = new TestSink();
    private Loads loads;

    @BeforeEach
    void open(@TempDir Path state) {
        loads = topics.keep(new Loads(state)).route(topic);
    }

    @AfterEach
    void close() throws Exception {
        topics.close();
    }

    private JsonConverter converter(Map<String, Object> settings) {
        JsonConverter converter = topics.keep(new JsonConverter());
        converter.configure(settings, false);
        return converter;
    }

    private String connect(Map<String, Object> settings, org.apache.kafka.connect.data.Schema schema, Object value) {
        return new String(converter(settings).fromConnectData(topic, schema, value), StandardCharsets.UTF_8);
    }

    private Struct toConnect(String json) {
        return (Struct) converter(Map.of())
                .toConnectData(topic, json.getBytes(StandardCharsets.UTF_8))
                .value();
    }

    private void read(TopicFeed feed) {
        loads.fire(feed, out).forEach(report -> assertThat(report.error()).isEmpty());
    }

    @ParameterizedTest
    @EnumSource
    void everyTypeComesBackExactly(RecordFormat format) {
        loads.run(TestSource.of(SCHEMA, ROWS), topics.sink(topic, format, "id"));

        read(format == RecordFormat.CONNECT_JSON ? topics.feed(topic) : topics.feed(topic, format, COLUMNS));

        assertThat(out.schema().toString()).isEqualTo(SCHEMA.toString());
        assertThat(out.rows()).usingRecursiveComparison().isEqualTo(ROWS);
    }

    @Test
    void plainJsonKeepsEveryDigitAndNotTheSourcesSpelling() {
        Schema schema = ColumnsOption.parse("id long, total decimal(28,8), day date 'yyyyMMdd'");
        List<Object> row = row(7L, new BigDecimal("12345678901234567890.12345678"), LocalDate.of(2024, 2, 29));

        loads.run(TestSource.of(schema, List.of(row)), topics.sink(topic, RecordFormat.JSON, "id"));
        loads.run(TestSource.of(schema, List.of(row)), topics.sink(topic, RecordFormat.JSON, "day", "id"));
        loads.run(TestSource.of(schema, List.of(row)), topics.sink(topic, RecordFormat.JSON));

        assertThat(BROKER.values(topic))
                .containsOnly("{\"id\":7,\"total\":12345678901234567890.12345678,\"day\":\"2024-02-29\"}");
        assertThat(BROKER.records(topic))
                .extracting(ConsumerRecord::key)
                .containsExactly("7", "{\"day\":\"2024-02-29\",\"id\":7}", null);
    }

    @Test
    void kafkasConverterReadsWhatIsWrittenWhateverTheJvmsZone() {
        TimeZone usual = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo"));
        try {
            loads.run(TestSource.of(SCHEMA, ROWS), topics.sink(topic, RecordFormat.CONNECT_JSON, "id"));
        } finally {
            TimeZone.setDefault(usual);
        }

        List<ConsumerRecord<String, String>> records = BROKER.records(topic);
        Struct first = toConnect(records.get(0).value());
        assertThat(records.get(0).value()).contains("\"day\":19782", "\"free\":\"BNI=\"");
        assertThat(toConnect(records.get(0).key()).get("id")).isEqualTo(1L);
        assertThat(first.schema().fields().stream().map(first::get))
                .containsExactly(
                        1L,
                        true,
                        0.1,
                        new BigDecimal("12345678901234567890.12345678"),
                        new BigDecimal("12.34"),
                        "金額 \"a\"\n",
                        new byte[] {0, -1},
                        Date.from(Instant.parse("2024-02-29T00:00:00Z")),
                        Date.from(Instant.parse("1970-01-01T09:15:00.123Z")),
                        Date.from(Instant.parse("1988-05-08T02:30:00.123Z")),
                        new Date(-1),
                        "{\"a\":[1.50]}");
        assertThat(toConnect(records.get(1).value()).get("free")).isEqualTo(new BigDecimal("-5"));
        assertThat(toConnect(records.get(2).value())).hasToString("Struct{id=3}");
    }

    private static Struct order() {
        return new Struct(SchemaBuilder.struct()
                        .field("id", SchemaBuilder.int64().optional())
                        .field(
                                "total",
                                Decimal.builder(2)
                                        .parameter("connect.decimal.precision", "12")
                                        .optional())
                        .field(
                                "day",
                                org.apache.kafka.connect.data.Date.builder().optional())
                        .field("clock", Time.builder().optional())
                        .field("at", Timestamp.builder().optional())
                        .build())
                .put("id", 7L)
                .put("total", new BigDecimal("12.34"))
                .put("day", Date.from(Instant.parse("2024-02-29T00:00:00Z")))
                .put("clock", new Date(1500))
                .put("at", Date.from(Instant.parse("2024-03-01T09:15:00.250Z")));
    }

    @Test
    void recordsAreByteForByteThoseOfKafkaConnect() {
        Schema schema = ColumnsOption.parse(ORDER_COLUMNS);

        loads.run(TestSource.of(schema, List.of(ORDER)), topics.sink(topic, RecordFormat.CONNECT_JSON));
        loads.run(TestSource.of(schema, List.of(ORDER)), topics.sink(topic, RecordFormat.CONNECT_SCHEMALESS));

        assertThat(BROKER.values(topic))
                .containsExactly(
                        connect(Map.of(), ORDER_STRUCT.schema(), ORDER_STRUCT),
                        connect(Map.of("schemas.enable", false), ORDER_STRUCT.schema(), ORDER_STRUCT));
    }

    @Test
    void readsWhatKafkasConverterWrites() {
        BROKER.send(
                topic,
                0,
                List.of(
                        connect(Map.of(), ORDER_STRUCT.schema(), ORDER_STRUCT),
                        connect(Map.of("decimal.format", "NUMERIC"), ORDER_STRUCT.schema(), ORDER_STRUCT)));

        read(topics.feed(topic));

        assertThat(out.schema().toString()).isEqualTo(ORDER_COLUMNS);
        assertThat(out.rows()).containsExactly(ORDER, ORDER);
    }

    @Test
    void declaredColumnsPickAndConvertAnEnvelopesFields() {
        BROKER.send(topic, 0, List.of(connect(Map.of(), ORDER_STRUCT.schema(), ORDER_STRUCT)));

        read(topics.feed(topic, null, "AT timestamp, total string, id decimal(5,1), other date"));

        assertThat(out.rows())
                .containsExactly(
                        row(LocalDateTime.of(2024, 3, 1, 9, 15, 0, 250_000_000), "12.34", new BigDecimal("7.0"), null));
    }

    @Test
    void aNullIsNotReplacedByItsFieldsDefault() {
        BROKER.send(topic, 0, List.of("""
                { "payload": {"id": 1, "country": null},
                  "schema": {"type": "struct", "fields": [
                    {"type": "int32", "optional": false, "field": "id"},
                    {"type": "string", "optional": true, "default": "KR", "field": "country"}]} }
                """));

        read(topics.feed(topic, RecordFormat.CONNECT_JSON, null));

        assertThat(out.rows()).containsExactly(row(1L, null));
    }

    @Test
    void aSchemaThatChangesMidStreamLosesNothing() {
        var before = SchemaBuilder.struct()
                .field("id", SchemaBuilder.int32())
                .field("n", SchemaBuilder.int32())
                .build();
        var after = SchemaBuilder.struct()
                .field("id", SchemaBuilder.int64())
                .field("tags", SchemaBuilder.array(SchemaBuilder.string()))
                .field("n", Decimal.builder(1))
                .build();
        String old = connect(Map.of(), before, new Struct(before).put("id", 1).put("n", 5));
        List<String> values = new ArrayList<>(Collections.nCopies(9000, old));
        values.add(connect(
                Map.of(),
                after,
                new Struct(after).put("id", 2L).put("tags", List.of("a")).put("n", new BigDecimal("0.5"))));
        values.add(old);
        BROKER.send(topic, 0, values);

        read(topics.feed(topic));

        assertThat(out.schema().toString()).isEqualTo("id long, n decimal, tags json");
        assertThat(out.rows())
                .hasSize(9002)
                .endsWith(row(2L, new BigDecimal("0.5"), "[\"a\"]"), row(1L, new BigDecimal("5"), null));
    }

    @Test
    void aFieldThatIsNullAtFirstKeepsTheTypeItGetsLater() {
        List<String> values = new ArrayList<>(Collections.nCopies(9000, "{\"n\":null}"));
        values.add("{\"n\":5}");
        BROKER.send(topic, 0, values);

        read(topics.feed(topic));

        assertThat(out.rows()).hasSize(9001).endsWith(row(5L));
    }

    @Test
    void aRowWithColumnsNamedSchemaAndPayloadIsNoEnvelope() {
        BROKER.send(topic, 0, List.of("{\"schema\":\"public\",\"payload\":\"x\"}"));

        read(topics.feed(topic));

        assertThat(out.rows()).containsExactly(row("public", "x"));
    }

    @Test
    void anEnvelopeOfOneValueIsAColumnNamedValue() {
        BROKER.send(
                topic,
                0,
                List.of(
                        connect(Map.of(), SchemaBuilder.string().build(), "a line"),
                        connect(Map.of(), SchemaBuilder.string().build(), "another")));

        read(topics.feed(topic));

        assertThat(out.schema().toString()).isEqualTo("value string");
        assertThat(out.rows()).containsExactly(row("a line"), row("another"));
    }

    @Test
    void aPlainRecordAmongEnvelopesIsBadWhenTheFormatIsStated() {
        BROKER.send(topic, 0, List.of(connect(Map.of(), ORDER_STRUCT.schema(), ORDER_STRUCT), "{\"id\":8}"));

        assertThat(loads.fire(topics.feed(topic, RecordFormat.CONNECT_JSON, null), out)
                        .get(0)
                        .error()
                        .orElseThrow())
                .contains("partition 0, offset 1: the record is not an envelope");
    }
}
