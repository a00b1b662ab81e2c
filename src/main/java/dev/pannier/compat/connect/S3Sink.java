package dev.pannier.compat.connect;

import dev.pannier.compat.Address;
import dev.pannier.compat.PathText;
import dev.pannier.compat.S3Account;
import dev.pannier.compat.Section;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code S3SinkConnector}: each topic into objects, in Connect's folders. */
final class S3Sink {
    private static final String DAILY = "'year'=YYYY/'month'=MM/'day'=dd";
    private static final long HOUR = 3_600_000;
    private static final long DAY = 24 * HOUR;

    private final Connector connector;
    private final Section config;

    S3Sink(Connector connector) {
        this.connector = connector;
        this.config = connector.config;
    }

    void translate() {
        boolean json = connector
                .className("format.class", "JsonFormat", "JsonFormat", "ParquetFormat")
                .equals("JsonFormat");
        boolean gzip = config.choice("s3.compression.type", "none", List.of("none", "gzip"))
                        .equals("gzip")
                && json;
        String extension = json ? ".json" + (gzip ? ".gz" : "") : ".parquet";
        connector.className("storage.class", "S3Storage", "S3Storage");
        for (String key : List.of("s3.ssea.name", "s3.sse.kms.key.id", "s3.sse.customer.key", "s3.acl.canned")) {
            config.unsupported(key, null, "Set it as the bucket's default, or in its policy");
        }
        config.unsupported("store.kafka.keys", "false", "Only values are stored");
        config.unsupported("store.kafka.headers", "false", "Only values are stored");
        config.unsupported("directory.delim", "/", "Folders are separated by a slash");
        config.choice("behavior.on.null.values", "ignore", List.of("ignore", "fail"));
        config.tuning(
                "s3.part.size",
                "s3.part.retries",
                "s3.retry.backoff.ms",
                "schema.compatibility",
                "schemas.cache.config",
                "schema.generator.class");
        config.tuning(
                "s3.http.send.expect.continue",
                "s3.path.style.access.enabled",
                "retry.backoff.ms",
                "filename.offset.zero.pad.width",
                "parquet.codec");
        S3Account account = account();
        connector.eachTopic((topic, source) -> {
            Optional<Long> interval = Stream.of("rotate.schedule.interval.ms", "rotate.interval.ms")
                    .flatMap(key -> config.number(key).stream())
                    .filter(millis -> millis > 0)
                    .min(Long::compare);
            source.with("tombstones", "skip")
                    .withAny("flushRows", config.number("flush.size"))
                    .with("flushEvery", Connector.duration(interval.orElse(10 * 60_000L)));
            String top = PathText.literal(
                            config,
                            "topics.dir",
                            config.keys().contains("topics.dir") ? config.text("topics.dir", "") : "topics")
                    .replaceAll("^/+|/+$", "");
            Address sink = new Address("files:s3://" + config.required("s3.bucket.name") + "/"
                            + (top.isEmpty() ? "" : top + "/") + topic + "/" + folders() + "/" + topic
                            + config.text("file.delim", "+") + "{part}" + extension)
                    .with("zone", config.text("timezone", "UTC"))
                    .withAny(
                            "compressionLevel",
                            config.number("s3.compression.level").filter(level -> gzip && level > 0));
            account.attach(sink);
            List<Address> steps = new ArrayList<>(List.of(
                    Connector.each("timestamp", "CAST(value AS instant)").with("zone", "UTC")));
            if (json) {
                steps.add(Connector.each("date", "value - DATE '1970-01-01'"));
                steps.add(Connector.each("time", "CAST(format_time(value, 'A') AS long)"));
                sink.with("format", "jsonl").with("timestampPattern", "epochMilli");
            }
            steps.add(sink);
            return steps;
        });
    }

    /** With no keys of its own, the connector uses the AWS SDK's usual chain. */
    private S3Account account() {
        S3Account account = new S3Account(connector.translation, "sink");
        account.locate(config, "store.url", "s3.region");
        connector.className(
                "s3.credentials.provider.class",
                "DefaultAWSCredentialsProviderChain",
                "DefaultAWSCredentialsProviderChain",
                "DefaultCredentialsProvider");
        if (config.has("aws.access.key.id") || config.has("aws.secret.access.key")) {
            account.keys(config.required("aws.access.key.id"), config.required("aws.secret.access.key"));
        } else {
            account.shared();
        }
        return account;
    }

    private String folders() {
        String partitioner = connector.className(
                "partitioner.class",
                "DefaultPartitioner",
                "DefaultPartitioner",
                "TimeBasedPartitioner",
                "DailyPartitioner",
                "HourlyPartitioner",
                "FieldPartitioner");
        config.tuning(
                "path.format",
                "partition.duration.ms",
                "partition.field.name",
                "timestamp.extractor",
                "timestamp.field",
                "locale");
        return switch (partitioner) {
            case "DefaultPartitioner" -> "partition={partition}";
            case "FieldPartitioner" -> {
                config.required("partition.field.name");
                yield connector.list("partition.field.name").stream()
                        .map(field -> field + "={column:" + field + "}")
                        .collect(Collectors.joining("/"));
            }
            case "DailyPartitioner" -> byTime(DAILY, DAY);
            case "HourlyPartitioner" -> byTime(DAILY + "/'hour'=HH", HOUR);
            default ->
                byTime(
                        config.required("path.format"),
                        config.number("partition.duration.ms").orElse(1L));
        };
    }

    private String byTime(String joda, long duration) {
        String pattern = fromJoda(joda).replaceAll("^/+|/+$", "");
        String letters = pattern.replaceAll("'[^']*'", "");
        long finest = letters.contains("s")
                ? 1000
                : letters.contains("m") ? 60_000 : letters.matches(".*[HhKk].*") ? HOUR : DAY;
        if (duration < 1 || (finest % duration != 0 && (DAY % duration != 0 || duration % 1000 != 0))) {
            throw config.problem("partition.duration.ms", "must divide a day evenly");
        }
        if (letters.matches(".*(MMM|E|a).*") && !config.text("locale", "en").matches("(?i)(en|us).*")) {
            throw config.problem("locale", "is not supported where path.format has names, which are always English");
        }
        String step = finest % duration == 0 ? "" : "/" + Connector.duration(duration);
        String field =
                switch (connector.className("timestamp.extractor", "Wallclock", "Wallclock", "Record", "RecordField")) {
                    case "Wallclock" -> "run" + step;
                    case "Record" -> "record" + step;
                    default -> "column" + step + ":" + config.text("timestamp.field", "timestamp");
                };
        return "{" + field + ":" + pattern + "}";
    }

    /** Joda's Y is the plain year. Its week-based letters count ISO weeks, which java.time's do only in some locales. */
    private String fromJoda(String joda) {
        return Pattern.compile("'[^']*'|[A-Za-z\\[\\]#{}]").matcher(joda).replaceAll(found -> {
            String piece = found.group();
            if (piece.matches("[A-Za-z{}]") && !piece.matches("[YyMdDEaHhKkmsZ]")) {
                throw config.problem("path.format", "has " + piece + ", which is not supported");
            }
            return Matcher.quoteReplacement(
                    piece.equals("Y") ? "y" : piece.matches("[\\[\\]#]") ? "'" + piece + "'" : piece);
        });
    }
}
