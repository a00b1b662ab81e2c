package dev.pannier.bench;

import dev.pannier.testing.S3Server;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Files to S3 and to disk, and the cost of looking at a full inbox. */
final class FileJobs implements Jobs {
    private static final int INBOX_FILES = 100_000;
    private static final int SMALL_OBJECTS = 1000;
    private static final String COPY = """
            - route:
                id: copy
                from:
                  uri: "files:{{in}}/*"
                  parameters: {columns: "%s", nullString: "NULL"}
                  steps:
                    - to: "files:{{out}}"
            """.formatted(Purchases.COLUMNS);
    private static final String INBOX = """
            - route:
                id: inbox
                from:
                  uri: "files:{{in}}/*.csv"
                  parameters: {read: new, settle: "0", columns: "id long"}
                  steps:
                    - to: "files:out/{part}.csv?rollSize=1GB"
            """;

    @Override
    public List<Job> jobs(Bench bench) {
        return List.of(
                new Job("gzip-to-s3", () -> toS3(bench, s3(bench).endpoint().toString())),
                new Job(
                        "far-gzip-to-s3",
                        () -> toS3(bench, bench.distant(s3(bench).endpoint().toString()))),
                new Job("gzip-to-csv", () -> toDisk(bench)),
                new Job(
                        "s3-to-csv",
                        () -> fromS3(bench, bench.gzippedPurchases().files())),
                new Job(
                        "s3-small-files",
                        () -> fromS3(bench, ShapeJobs.smallFiles(bench).subList(0, SMALL_OBJECTS))),
                new Job("split-by-day", () -> splitByDay(bench)),
                new Job("inbox-idle", () -> inbox(bench)));
    }

    private static List<Contender> toS3(Bench bench, String endpoint) throws Exception {
        S3Server s3 = s3(bench);
        String bucket = s3.newBucket();
        List<String> properties = List.of(
                "in=" + bench.gzippedPurchases().folder(),
                "bucket=" + bucket,
                "out=s3://" + bucket + "/out/{run:yyyy-MM-dd}/{part}.csv");
        String[] settings = withS3(s3, endpoint, properties);
        Contender.Action prepare = () -> empty(bench, bucket);
        Callable<String> result = () -> linesIn(s3, bucket);
        List<String> stock = List.of("once.yaml", "gzip-to-s3.yaml");
        return List.of(
                new Contender("Pannier", prepare, () -> bench.pannier(COPY, settings), result),
                new Contender("stock Camel", prepare, () -> bench.stockCamel(stock, settings), result));
    }

    private static String[] withS3(S3Server s3, String endpoint, List<String> others) {
        List<String> properties = new ArrayList<>(others);
        s3.properties()
                .forEach((name, value) ->
                        properties.add(name + "=" + (name.endsWith("endpoint-override") ? endpoint : value)));
        return properties.toArray(String[]::new);
    }

    private static List<Contender> toDisk(Bench bench) throws Exception {
        String in = "in=" + bench.gzippedPurchases().folder();
        Callable<String> result = () -> DuckDb.fingerprint(bench.work().resolve("*.csv"));
        return Contender.all(
                new Contender("Pannier", bench::clearWork, () -> bench.pannier(COPY, in, "out={part}.csv"), result),
                DuckDb.contenders(bench, "COPY (" + DuckDb.scan(bench.gzippedPurchases()) + ") TO 'out.csv'", result));
    }

    /** No peer here reads S3, so this shows what the distance costs. */
    private static List<Contender> fromS3(Bench bench, List<Path> files) throws Exception {
        S3Server s3 = s3(bench);
        String bucket = s3.newBucket();
        for (Path file : files) {
            s3.put(bucket, "in/" + file.getFileName(), Files.readAllBytes(file));
        }
        List<String> paths = List.of("in=s3://" + bucket + "/in", "out=out.csv");
        String[] near = withS3(s3, s3.endpoint().toString(), paths);
        String[] far = withS3(s3, bench.distant(s3.endpoint().toString()), paths);
        Callable<String> result = () -> DuckDb.fingerprint(bench.work().resolve("out.csv"));
        return List.of(
                new Contender("Pannier", bench::clearWork, () -> bench.pannier(COPY, near), result),
                new Contender("Pannier, 20 ms away", bench::clearWork, () -> bench.pannier(COPY, far), result));
    }

    /** Shows what splitting costs, against the same rows written as they come. */
    private static List<Contender> splitByDay(Bench bench) throws Exception {
        String in = "in=" + bench.gzippedPurchases().folder();
        Callable<String> result = () -> linesIn(bench.work().resolve("out"));
        return List.of(
                new Contender(
                        "Pannier",
                        bench::clearWork,
                        () -> bench.pannier(COPY, in, "out=out/{column:purchase}.csv"),
                        result),
                new Contender(
                        "Pannier, not split",
                        bench::clearWork,
                        () -> bench.pannier(COPY, in, "out=out/{part}.csv"),
                        result));
    }

    private static List<Contender> inbox(Bench bench) throws Exception {
        Path inbox = Files.createDirectories(bench.data("inbox"));
        for (int id = inbox.toFile().list().length; id < INBOX_FILES; id++) {
            Files.writeString(inbox.resolve(id + ".csv"), "id\n" + id + "\n");
        }
        bench.clearWork();
        bench.pannier(INBOX, "in=" + inbox);
        return List.of(new Contender(
                "Pannier",
                () -> {},
                () -> bench.pannier(INBOX, "in=" + inbox),
                () -> linesIn(bench.work().resolve("out"))));
    }

    static S3Server s3(Bench bench) throws Exception {
        return bench.server(S3Server.class, () -> Minio.start(bench.data("s3")));
    }

    static void empty(Bench bench, String bucket) throws Exception {
        bench.clearWork();
        S3Server s3 = s3(bench);
        s3.keys(bucket)
                .forEach(key ->
                        s3.client().deleteObject(delete -> delete.bucket(bucket).key(key)));
    }

    static String linesIn(S3Server s3, String bucket) throws IOException {
        Lines lines = new Lines();
        for (String key : s3.keys(bucket)) {
            lines.add(s3.client().getObject(get -> get.bucket(bucket).key(key)));
        }
        return lines.toString();
    }

    private static String linesIn(Path folder) throws IOException {
        Lines lines = new Lines();
        for (File file : folder.toFile().listFiles()) {
            lines.add(Files.newInputStream(file.toPath()));
        }
        return lines.toString();
    }

    /** Sums rows in any order. Dashes are left out, since a peer that keeps dates as text writes {@code 20240301}. */
    private static final class Lines {
        private long count;
        private long sum;

        void add(InputStream csv) throws IOException {
            try (BufferedReader reader = new BufferedReader(new InputStreamReader(csv, StandardCharsets.UTF_8))) {
                reader.lines().skip(1).forEach(line -> {
                    count++;
                    sum += line.replace("-", "").hashCode();
                });
            }
        }

        @Override
        public String toString() {
            return count + " rows, sum " + sum;
        }
    }
}
