package dev.pannier.compat.connect;

import dev.pannier.compat.Address;
import dev.pannier.compat.Section;
import dev.pannier.transform.NameLists;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code JdbcSinkConnector}: each topic into a table. */
final class JdbcSink {
    private final Connector connector;
    private final Section config;

    JdbcSink(Connector connector) {
        this.connector = connector;
        this.config = connector.config;
    }

    void translate() {
        boolean upsert = config.choice("insert.mode", "insert", List.of("insert", "upsert"))
                .equals("upsert");
        String keyMode = config.choice("pk.mode", "none", List.of("none", "record_key", "record_value"));
        List<String> keys = keyMode.equals("none") ? List.of() : connector.list("pk.fields");
        boolean deletes = config.flag("delete.enabled", false);
        if (deletes && !upsert) {
            throw config.problem("delete.enabled", "needs insert.mode upsert");
        }
        config.unsupported("table.types", "TABLE", "Leave it out; a partitioned table needs no setting");
        config.tuning("pk.fields", "batch.size", "max.retries", "retry.backoff.ms", "mssql.use.merge.holdlock");
        connector.eachTopic((topic, source) -> {
            source.with("tombstones", deletes ? "delete" : "skip");
            if (keyMode.equals("record_key") && keys.size() == 1) {
                source.with("key", keys.getFirst());
            }
            List<Address> steps = new ArrayList<>();
            List<String> fields = connector.list("fields.whitelist");
            if (!fields.isEmpty()) {
                String kept = Stream.concat(keys.stream(), fields.stream())
                        .distinct()
                        .map(NameLists::quote)
                        .collect(Collectors.joining(", "));
                steps.add(new Address("rows:drop").with("keep", kept).with("ignoreMissing", true));
            }
            if (!connector.databaseZone().equals("UTC")) {
                // Connect's Timestamp is an instant, also where a route sent a timestamp without a zone.
                steps.add(Connector.each("timestamp", "CAST(value AS instant)").with("zone", "UTC"));
            }
            steps.add(connector
                    .table(config.text("table.name.format", "${topic}").replace("${topic}", topic))
                    .with("mode", upsert ? "upsert" : "append")
                    .withUnless("keys", keys.stream().map(NameLists::quote).collect(Collectors.joining(", ")), "")
                    .withUnless("create", config.flag("auto.create", false), false)
                    .withUnless("evolve", config.flag("auto.evolve", false), false));
            return steps;
        });
    }
}
