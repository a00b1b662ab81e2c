package dev.pannier.compat.connect;

import dev.pannier.compat.Address;
import dev.pannier.compat.Section;
import dev.pannier.compat.Translation;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code JdbcSourceConnector}: tables or a query, polled into topics. */
final class JdbcSource {
    private static final String CREATION = "topic.creation.default.";
    private static final String LATEST = "pannier_cursor";

    private final Connector connector;
    private final Section config;
    private final Translation translation;
    private final String mode;

    JdbcSource(Connector connector) {
        this.connector = connector;
        this.config = connector.config;
        this.translation = connector.translation;
        this.mode = config.choice("mode", null, List.of("bulk", "incrementing", "timestamp", "timestamp+incrementing"));
    }

    void translate() {
        config.unsupported("table.types", "TABLE", "Name the views in table.whitelist and leave this out");
        config.unsupported("query.suffix", null, "Put it in query, or leave it out if it only limits a batch");
        config.unsupported("timestamp.granularity", "connect_logical", "Times are sent as Connect's Timestamp");
        config.unsupported("value.converter.decimal.format", "BASE64", "Cast the column in query");
        config.tuning(
                "validate.non.null",
                "batch.max.rows",
                "table.poll.interval.ms",
                "query.retry.attempts",
                "transaction.isolation.mode");
        config.tuning(
                "incrementing.column.name",
                "timestamp.column.name",
                "timestamp.initial",
                "timestamp.delay.interval.ms");
        config.tuning("table.monitoring.startup.polling.limit.ms", "schema.pattern", "catalog.pattern", "table.types");
        if (mode.equals("bulk")) {
            translation.note(
                    "bulk mode sends every row on every poll. To send only the rows that are new or have changed, set read=changed");
        }
        Optional<String> query = config.text("query");
        List<String> tables = tables();
        String prefix = config.text("topic.prefix", "");
        if (query.isPresent()) {
            if (!tables.isEmpty()) {
                throw config.problem("query", "cannot go with a list of tables");
            }
            route("", connector.id(""), query, config.required("topic.prefix"));
        } else if (coalesces()) {
            if (tables.isEmpty()) {
                throw config.problem(
                        "timestamp.column.name", "has several columns, so the tables must be named in table.whitelist");
            }
            tables.forEach(table -> route(
                    tables.size() > 1 ? table : "",
                    table,
                    Optional.of("SELECT * FROM " + table),
                    prefix + table.substring(table.lastIndexOf('.') + 1)));
        } else {
            route("", tables.isEmpty() ? qualified("*") : String.join(",", tables), query, prefix + "{table}");
        }
    }

    private List<String> tables() {
        return Stream.concat(connector.list("table.whitelist").stream(), patterns("table.include.list"))
                .map(this::qualified)
                .toList();
    }

    /** The newer lists hold regular expressions of full names, of which the plain ones are understood. */
    private Stream<String> patterns(String key) {
        return connector.list(key).stream().map(expression -> {
            String glob = expression
                    .replaceFirst("^\\.\\*\\\\?\\.", "")
                    .replace(".*", "*")
                    .replace("\\.", ".");
            if (!glob.matches("[\\p{L}\\p{N}_.*-]+")) {
                throw config.problem(key, "has " + expression + "; only names and .* are supported");
            }
            return glob;
        });
    }

    private String qualified(String table) {
        Optional<String> schema = config.text("schema.pattern")
                .or(() -> config.text("catalog.pattern").filter(_ -> isMySql()));
        if (schema.filter(name -> name.contains("%")).isPresent()) {
            throw config.problem("schema.pattern", "must name one schema");
        }
        return table.contains(".") ? table : schema.map(name -> name + ".").orElse("") + table;
    }

    private boolean coalesces() {
        return mode.startsWith("timestamp")
                && connector.list("timestamp.column.name").size() > 1;
    }

    private boolean isMySql() {
        return translation.holes().present(config.required("connection.url")).matches("(?s)jdbc:(mysql|mariadb):.*");
    }

    private void route(String part, String table, Optional<String> query, String topic) {
        long interval = config.number("poll.interval.ms").orElse(5000L);
        Address source = connector
                .table(table)
                .with("every", Connector.duration(interval))
                .with("read", mode.equals("bulk") ? "all" : "new");
        List<String> excluded = Stream.concat(
                        connector.list("table.blacklist").stream(), patterns("table.exclude.list"))
                .map(name -> name.substring(name.lastIndexOf('.') + 1))
                .toList();
        source.withUnless("exclude", String.join(", ", excluded), "").withAny("query", query);
        connector.tolerate(source);
        List<Address> steps = new ArrayList<>();
        if (coalesces()) {
            source.with(
                    "query",
                    "SELECT q.*, COALESCE(" + config.required("timestamp.column.name") + ") AS " + LATEST + " FROM ("
                            + query.orElseThrow() + ") q");
            steps.add(new Address("rows:drop").with("columns", LATEST));
        }
        if (!mode.equals("bulk")) {
            position(connector.id(part), source);
        }
        convertTypes(steps);
        steps.add(topic(topic));
        translation.route(connector.id(part), source, steps);
    }

    private void position(String id, Address source) {
        List<String> cursor = new ArrayList<>();
        if (mode.startsWith("timestamp")) {
            cursor.add(coalesces() ? LATEST : config.required("timestamp.column.name"));
            // Connect waits this long for late commits; a route looks back for them instead.
            config.number("timestamp.delay.interval.ms")
                    .filter(delay -> delay > Duration.ofMinutes(75).toMillis())
                    .ifPresent(delay -> source.with("lookBack", Connector.duration(delay)));
        }
        if (mode.endsWith("incrementing")) {
            cursor.add(
                    cursor.isEmpty()
                            ? config.text("incrementing.column.name", "primary key")
                            : config.required("incrementing.column.name"));
        }
        Optional<String> initial = config.number("timestamp.initial")
                .filter(_ -> mode.startsWith("timestamp"))
                .map(millis -> millis < 0 ? Instant.now().truncatedTo(ChronoUnit.MILLIS) : Instant.ofEpochMilli(millis))
                .map(Instant::toString);
        String property = Translation.propertyName(id) + ".startAfter";
        source.with("cursor", String.join(", ", cursor))
                .with("startAfter", "{{" + property + ":" + initial.orElse("") + "}}");
        translation.warn(id + ": Kafka Connect's offsets are not read, so this route's first poll starts from "
                + initial.orElse("the first row") + ", unless -p " + property + "=VALUE gives the last "
                + String.join(", ", cursor) + " that was sent");
    }

    /** MySQL reports every exact number as DECIMAL, which Connect's numeric.mapping leaves alone. */
    private void convertTypes(List<Address> steps) {
        String mapping = config.choice(
                "numeric.mapping",
                config.flag("numeric.precision.mapping", false) ? "precision_only" : "none",
                List.of("none", "precision_only", "best_fit", "best_fit_eager_double"));
        if (!mapping.equals("none") && !isMySql()) {
            steps.add(Connector.each("\"decimal(18,0)\"", "CAST(value AS long)"));
            if (mapping.startsWith("best_fit")) {
                steps.add(Connector.each(
                        mapping.equals("best_fit") ? "\"decimal(18,18)\"" : "decimal", "CAST(value AS double)"));
            }
        }
        if (!connector.databaseZone().equals("UTC")) {
            steps.add(Connector.each("timestamp", "CAST(value AS instant)").with("zone", connector.databaseZone()));
        }
    }

    private Address topic(String name) {
        config.unsupported(
                "topic.creation.groups", null, "Create those topics beforehand, or give each group a connector");
        config.unsupported(CREATION + "cleanup.policy", "delete", "Create the topics beforehand");
        config.tuning("topic.creation.enable");
        return new Address("topic:" + name)
                .with("format", connector.hasEnvelope() ? "connect-json" : "connect-schemaless")
                .withAny("partitions", config.number(CREATION + "partitions").filter(count -> count > 0))
                .withAny(
                        "replicas",
                        config.number(CREATION + "replication.factor").filter(count -> count > 0))
                .withAny("retention", config.number(CREATION + "retention.ms").map(Connector::duration));
    }
}
