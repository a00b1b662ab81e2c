package dev.pannier.compat.connect;

import dev.pannier.compat.Address;
import dev.pannier.compat.PathText;
import dev.pannier.compat.Section;
import dev.pannier.compat.Translation;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** What all connectors have: a name, converters, transforms, error handling and, for a sink, its topics. */
final class Connector {
    private static final String CLIENT_TUNING =
            "(producer|consumer)\\.(override\\.)?(linger\\.ms|batch\\.size|buffer\\.memory|compression\\.type|acks|retries"
                    + "|enable\\.idempotence|max\\.(poll|partition|request|in|block)\\..+|fetch\\..+|.+\\.(timeout|interval|backoff)\\.ms|client\\.id|isolation\\.level)";

    final Section config;
    final Translation translation;
    final String name;

    Connector(Section config, Translation translation) {
        this.config = config;
        this.translation = translation;
        this.name = config.known("name").orElse(translation.name());
    }

    static boolean isClientTuning(String key) {
        return key.matches(CLIENT_TUNING);
    }

    void translate() {
        config.required("connector.class");
        refuseTransforms();
        switch (className(
                "connector.class",
                "",
                "JdbcSourceConnector",
                "JdbcSinkConnector",
                "FileStreamSinkConnector",
                "S3SinkConnector")) {
            case "JdbcSourceConnector" -> new JdbcSource(this).translate();
            case "JdbcSinkConnector" -> new JdbcSink(this).translate();
            case "FileStreamSinkConnector" -> fileSink();
            default -> new S3Sink(this).translate();
        }
        config.keys().stream()
                .filter(key -> isClientTuning(key) || key.startsWith("errors."))
                .forEach(config::tuning);
        config.tuning(
                "tasks.max",
                "config.action.reload",
                "header.converter",
                "exactly.once.support",
                "transaction.boundary");
    }

    /** In the largest unit that is exact. */
    static String duration(long millis) {
        return millis % 3_600_000 == 0
                ? millis / 3_600_000 + "h"
                : millis % 60_000 == 0
                        ? millis / 60_000 + "m"
                        : millis % 1000 == 0 ? millis / 1000 + "s" : millis + "ms";
    }

    static Address each(String types, String sql) {
        return new Address("rows:each").with("types", types).with("sql", sql);
    }

    /** The simple name of one of these classes. Connect also takes a connector's name without its last word. */
    String className(String key, String otherwise, String... supported) {
        String written = config.known(key).orElse(otherwise);
        String simple = written.substring(written.lastIndexOf('.') + 1);
        return Stream.of(supported)
                .filter(name -> (name.equals(simple) || name.equals(simple + "Connector"))
                        && !written.startsWith("io.debezium."))
                .findFirst()
                .orElseThrow(() -> config.problem(
                        key,
                        "is " + written + ", which is not supported; the choices are " + String.join(", ", supported)));
    }

    private void refuseTransforms() {
        List<String> transforms = list("transforms").stream()
                .map(alias -> alias + " (" + config.text("transforms." + alias + ".type", "no type") + ")")
                .toList();
        if (!transforms.isEmpty()) {
            throw config.problem(
                    "transforms",
                    "has " + String.join(", ", transforms) + ", and no transform is supported."
                            + " Convert the config without it, and add a rows: step to the route");
        }
    }

    List<String> list(String key) {
        return config.text(key).stream()
                .flatMap(text -> Stream.of(text.split(",")))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    /** Whether values have Connect's envelope, which they do by default. */
    boolean hasEnvelope() {
        className(
                "key.converter",
                "JsonConverter",
                "JsonConverter",
                "StringConverter",
                "ByteArrayConverter",
                "LongConverter",
                "IntegerConverter");
        className("value.converter", "JsonConverter", "JsonConverter");
        config.tuning(
                "key.converter.schemas.enable",
                "key.converter.schemas.cache.size",
                "value.converter.schemas.cache.size",
                "value.converter.replace.null.with.default");
        return config.flag("value.converter.schemas.enable", true);
    }

    /** Adds a route for each of a sink's topics. */
    void eachTopic(BiFunction<String, Address, List<Address>> steps) {
        config.unsupported("topics.regex", null, "List the topics in topics");
        config.required("topics");
        config.unsupported("consumer.override.auto.offset.reset", "earliest", "A new route starts at the beginning");
        config.tuning("value.converter.decimal.format");
        // A source tells an envelope from a bare object by itself.
        hasEnvelope();
        List<String> topics = list("topics");
        for (String topic : topics) {
            Address source = new Address("topic:" + topic)
                    .with("group", config.text("consumer.override.group.id", "connect-" + name));
            tolerate(source);
            translation.route(id(topics.size() > 1 ? topic : ""), source, steps.apply(topic, source));
        }
    }

    void tolerate(Address source) {
        if (config.choice("errors.tolerance", "none", List.of("none", "all")).equals("all")) {
            source.with("maxRejects", "100%");
        } else if (!translation.isConversion()) {
            source.with(
                    "rejectAdvice", "Set errors.tolerance to all to skip bad records and keep them in a reject file");
        }
        if (config.has("errors.deadletterqueue.topic.name")) {
            translation.warn(config.describe(
                    "errors.deadletterqueue.topic.name", "is not written to; bad records go to a reject file"));
        }
    }

    /** The id of one of the connector's routes; {@code part} is empty if there is only one. */
    String id(String part) {
        return Translation.identifier(
                part.isEmpty() ? name : name + "-" + translation.holes().present(part));
    }

    /** Adds the settings that both JDBC connectors have. */
    Address table(String table) {
        config.tuning("connection.attempts", "connection.backoff.ms", "dialect.name", "quote.sql.identifiers");
        return new Address("table:" + table)
                .with("url", translation.url("url", config.required("connection.url")))
                .withAny("user", config.text("connection.user"))
                .withAny(
                        "password",
                        config.text("connection.password").map(password -> translation.secret("password", password)))
                .with("zone", databaseZone());
    }

    String databaseZone() {
        return config.text("db.timezone", "UTC");
    }

    private void fileSink() {
        Optional<String> file = config.text("file").map(path -> PathText.literal(config, "file", path));
        if (file.isPresent() && list("topics").size() > 1) {
            throw config.problem(
                    "topics", "lists several topics for one file; give each a connector and a file of its own");
        }
        translation.note("each record is written as a line of JSON, where Kafka Connect writes Struct{...}");
        eachTopic((_, source) -> {
            source.with("tombstones", "skip");
            return List.of(file.map(path -> new Address("files:" + path).with("ifExists", "append"))
                    .orElse(new Address("rows:print"))
                    .with("format", "jsonl"));
        });
    }
}
