package dev.pannier.bench;

import dev.pannier.testing.KafkaBroker;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** A standalone Kafka Connect worker with one sink, given its batching options. */
record KafkaConnect(Bench bench, KafkaBroker broker) {
    /** The records are copied as strings, which is faster than any converter that reads them. */
    ProcessBuilder fileSink(String topic, Path file) throws Exception {
        return worker(
                "connector.class=org.apache.kafka.connect.file.FileStreamSinkConnector",
                "value.converter=org.apache.kafka.connect.storage.StringConverter",
                "topics=" + topic,
                "file=" + file);
    }

    /** Debezium's JDBC sink, with a task for each core. */
    ProcessBuilder jdbcSink(String topic, String url) throws Exception {
        return worker(
                "connector.class=io.debezium.connector.jdbc.JdbcSinkConnector",
                "tasks.max=" + Runtime.getRuntime().availableProcessors(),
                "topics=" + topic,
                "connection.url=" + url + "&reWriteBatchedInserts=true",
                "connection.username=postgres",
                "connection.password=unused",
                "collection.name.format=purchases",
                "insert.mode=upsert",
                "primary.key.mode=record_value",
                "primary.key.fields=id",
                "batch.size=5000");
    }

    private ProcessBuilder worker(String... connector) throws Exception {
        Files.write(
                bench.work().resolve("worker.properties"),
                List.of(
                        "bootstrap.servers=" + broker.address(),
                        "listeners=http://127.0.0.1:0",
                        "key.converter=org.apache.kafka.connect.storage.StringConverter",
                        "value.converter=org.apache.kafka.connect.json.JsonConverter",
                        "offset.storage.file.filename=offsets",
                        "plugin.discovery=service_load",
                        "consumer.max.poll.records=5000",
                        "consumer.receive.buffer.bytes=-1",
                        "consumer.isolation.level=read_committed"));
        Files.writeString(
                bench.work().resolve("sink.properties"),
                "name=" + UUID.randomUUID() + "\n" + String.join("\n", connector));
        return bench.javaProcess(
                "-Duser.timezone=UTC",
                "-cp",
                classPath(),
                "org.apache.kafka.connect.cli.ConnectStandalone",
                "worker.properties",
                "sink.properties");
    }

    private String classPath() throws Exception {
        Path list = bench.data("kafka-connect.classpath");
        if (!Files.exists(list)) {
            Path pom = bench.data("kafka-connect-pom.xml");
            try (InputStream in = KafkaConnect.class.getResourceAsStream("/bench/kafka-connect-pom.xml")) {
                Files.write(pom, in.readAllBytes());
            }
            bench.shell(
                    "mvn -B -q -f '" + pom + "' org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath"
                            + " '-Dmdep.outputFile=" + list + "'");
        }
        return Files.readString(list).strip();
    }
}
