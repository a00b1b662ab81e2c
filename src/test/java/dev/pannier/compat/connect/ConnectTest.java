package dev.pannier.compat.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.compat.Migration;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.testing.KafkaBroker;
import dev.pannier.testing.PostgresServer;
import dev.pannier.testing.S3Server;
import dev.pannier.testing.Sql;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConnectTest {
    @TempDir
    Path folder;

    private final KafkaBroker kafka = KafkaBroker.shared();
    private final String prefix = kafka.newName() + "_";
    private String url;
    private Sql database;
    private Migration migration;

    @BeforeEach
    void start() {
        url = PostgresServer.shared().newDatabase();
        database = new Sql(url)
                .execute(
                        "create table orders (id int primary key, total numeric(10,2), at timestamp not null, edited timestamp)",
                        "insert into orders values (1, 12.34, '2024-03-01 09:00'), (2, 5, '2024-03-01 10:00')");
        migration = new Migration(folder).property("camel.component.kafka.brokers", kafka.address());
    }

    private String source(String settings) {
        return """
                {"name": "%ssource", "config": {
                  "connector.class": "io.confluent.connect.jdbc.JdbcSourceConnector",
                  "connection.url": "%s", "topic.prefix": "%s", "poll.interval.ms": 300000, "query": "",
                  "validate.non.null": "false", "topic.creation.default.replication.factor": 1,
                  %s}}
                """.formatted(prefix, url, prefix, settings.replace('\'', '"'));
    }

    /** What a consumer with Connect's own converter sees. */
    private List<Struct> consume(String topic) {
        try (JsonConverter converter = new JsonConverter()) {
            converter.configure(Map.of("schemas.enable", "true"), false);
            return kafka.values(topic).stream()
                    .map(value -> (Struct) converter
                            .toConnectData(topic, value.getBytes(StandardCharsets.UTF_8))
                            .value())
                    .toList();
        }
    }

    @Test
    void bulkPollsReachConsumersAndOneGrowingFile() {
        migration
                .file(
                        "source.json",
                        source("'mode': 'bulk', 'table.whitelist': 'orders', 'topic.creation.default.partitions': 2"))
                .file("sink.json", """
                        {"name": "%ssink", "config": {
                          "connector.class": "org.apache.kafka.connect.file.FileStreamSinkConnector", "file": "./orders.txt", "topics": "%sorders",
                          "key.converter": "org.apache.kafka.connect.json.JsonConverter", "key.converter.schemas.enable": "true",
                          "value.converter": "org.apache.kafka.connect.json.JsonConverter", "value.converter.schemas.enable": "true"}}
                        """.formatted(prefix, prefix))
                .file("orders.txt", "from before\n");

        migration
                .load("source.json", "sink.json")
                .load("source.json", "sink.json")
                .load("sink.json");

        assertThat(consume(prefix + "orders"))
                .extracting(row -> row.get("total").toString())
                .containsExactlyInAnyOrder("12.34", "5.00", "12.34", "5.00");
        assertThat(kafka.records(prefix + "orders"))
                .extracting(ConsumerRecord::key)
                .containsOnlyNulls();
        assertThat(kafka.ends(prefix + "orders")).hasSize(2);
        assertThat(migration.read("orders.txt").lines())
                .hasSize(5)
                .startsWith("from before")
                .contains("{\"id\":1,\"total\":12.34,\"at\":\"2024-03-01 09:00:00\",\"edited\":null}");
        assertThat(migration.convert("source.json")).contains("read=changed", "every: 5m");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            'mode': 'incrementing'                                                                      | 1 2 3
            'mode': 'timestamp', 'timestamp.column.name': 'at', 'timestamp.initial': 1709285400000      | 2 3
            'mode': 'timestamp+incrementing', 'timestamp.column.name': 'at', 'incrementing.column.name': 'id' | 1 2 3
            'mode': 'timestamp', 'timestamp.column.name': 'edited,at'                                   | 1 2 3 1
            """)
    void incrementalModesSendEachRowOnce(String mode, String ids) {
        migration
                .file("source.json", source(mode + ", 'table.whitelist': 'orders'"))
                .load("source.json");
        database.execute(
                "insert into orders values (3, 1, '2024-03-01 11:00')",
                "update orders set edited = '2024-03-01 12:00' where id = 1");

        migration.loadRoutes(migration.convert("source.json"));

        assertThat(consume(prefix + "orders"))
                .extracting(row -> row.get("id").toString())
                .containsExactly(ids.split(" "));
        assertThat(consume(prefix + "orders").get(0).schema().fields()).hasSize(4);
    }

    @Test
    void aWorkersPropertiesGiveTheBrokersAndTheConverter() {
        new Migration(folder)
                .file("worker.properties", """
                        bootstrap.servers=%s
                        security.protocol=SASL_PLAINTEXT
                        sasl.mechanism=PLAIN
                        sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required username="%s" password="%s";
                        value.converter=org.apache.kafka.connect.json.JsonConverter
                        value.converter.schemas.enable=false
                        offset.storage.file.filename=/tmp/connect.offsets
                        """.formatted(kafka.saslAddress(), KafkaBroker.USER, KafkaBroker.PASSWORD))
                .file("source.properties", """
                        name=%ssource
                        connector.class=JdbcSource
                        connection.url=${env:URL}
                        mode=bulk
                        query=SELECT id, total, at FROM orders WHERE id = 1
                        topic.prefix=%s
                        numeric.mapping=best_fit
                        db.timezone=Asia/Tokyo
                        """.formatted(prefix, prefix))
                .env("URL", url)
                .load("worker.properties", "source.properties");

        assertThat(kafka.values(prefix)).containsExactly("{\"id\":1,\"total\":12.34,\"at\":1709251200000}");
    }

    @Test
    void allTablesButSomeIntoTablesOfTheirOwn() {
        database.execute(
                "create table skipped (id int)",
                "create table people (id int, name text)",
                "insert into people values (1, 'old'), (1, 'new')");
        String target = PostgresServer.shared().newDatabase();

        migration
                .file("source.json", source("'mode': 'bulk', 'table.blacklist': 'skipped'"))
                .file("sink.json", """
                        {"name": "%ssink", "connector.class": "io.confluent.connect.jdbc.JdbcSinkConnector", "connection.url": "%s",
                         "topics": "%sorders, %speople", "table.name.format": "copy_${topic}", "insert.mode": "upsert",
                         "pk.mode": "record_value", "pk.fields": "id", "fields.whitelist": "total,name", "auto.create": true}
                        """.formatted(prefix, target, prefix, prefix))
                .load("source.json", "sink.json");

        assertThat(kafka.topics()).doesNotContain(prefix + "skipped");
        assertThat(new Sql(target).rows("select * from copy_" + prefix + "orders order by id"))
                .containsExactly("1|12.34", "2|5.00");
        assertThat(new Sql(target).rows("select * from copy_" + prefix + "people"))
                .containsExactly("1|new");
    }

    /** 30 December 2024 is in the first week of 2025, which Joda's YYYY does not care about. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            "partitioner.class": "io.confluent.connect.storage.partitioner.TimeBasedPartitioner", "path.format": "'y'=YYYY/MM/dd/HH-mm", "partition.duration.ms": 600000, "timestamp.extractor": "Record" | y=2024/12/30/09-10
            "partitioner.class": "HourlyPartitioner", "timestamp.extractor": "RecordField", "timestamp.field": "at" | year=2024/month=02/day=29/hour=09
            "partitioner.class": "DailyPartitioner"                            | year=2024/month=03/day=01
            "partitioner.class": "FieldPartitioner", "partition.field.name": "id" | id=7
            "tasks.max": 1                                                     | partition=0
            """)
    void objectsGoInConnectsFolders(String partitioner, String expected) {
        S3Server s3 = S3Server.shared();
        String bucket = s3.newBucket();
        String topic = kafka.newTopic(1, Map.of("retention.ms", "-1"));
        String payload = "{\"id\":7,\"at\":1709164800000,\"day\":19782}";
        kafka.send(List.of(new ProducerRecord<>(
                topic, 0, Instant.parse("2024-12-30T00:17:00Z").toEpochMilli(), null, """
                {"schema":{"type":"struct","fields":[{"type":"int32","field":"id"},
                {"type":"int64","name":"org.apache.kafka.connect.data.Timestamp","field":"at"},
                {"type":"int32","name":"org.apache.kafka.connect.data.Date","field":"day"}]},"payload":%s}""".formatted(payload))));

        migration
                .file("sink.json", """
                        {"name": "%ssink", "config": {"connector.class": "io.confluent.connect.s3.S3SinkConnector", "topics": "%s",
                         "s3.bucket.name": "%s", "store.url": "%s", "aws.access.key.id": "%s", "aws.secret.access.key": "%s",
                         "storage.class": "io.confluent.connect.s3.storage.S3Storage", "format.class": "io.confluent.connect.s3.format.json.JsonFormat",
                         "flush.size": 1000, "locale": "ko-KR", "timezone": "Asia/Seoul", %s}}
                        """.formatted(
                        prefix, topic, bucket, s3.endpoint(), S3Server.ACCESS_KEY, S3Server.SECRET_KEY, partitioner))
                .load("sink.json");

        assertThat(s3.keys(bucket))
                .singleElement()
                .asString()
                .startsWith("topics/" + topic + "/" + expected + "/" + topic + "+")
                .endsWith(".json");
        assertThat(s3.text(bucket, s3.keys(bucket).get(0))).isEqualTo(payload + "\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            'transforms': 'k', 'transforms.k.type': 'org.apache.kafka.connect.transforms.ValueToKey' | k (org.apache.kafka.connect.transforms.ValueToKey)
            'value.converter': 'io.confluent.connect.avro.AvroConverter'    | is io.confluent.connect.avro.AvroConverter, which is not supported
            'connector.class': 'io.debezium.connector.mysql.MySqlConnector' | MySqlConnector, which is not supported
            'table.whitelst': 'orders'                                      | line 5: table.whitelst is not a setting that Pannier knows here. Did you mean table.whitelist
            'connection.password': hunter2                                  | line 5: this is not valid JSON
            """)
    void whatIsNotSupportedIsRefusedByName(String setting, String message) {
        migration.file("source.json", source("'mode': 'bulk', " + setting));

        assertThatThrownBy(() -> migration.run("source.json"))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
    }
}
