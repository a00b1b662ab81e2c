package dev.pannier.bench;

import dev.pannier.testing.S3Server;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** An Embulk config with Liquid, from gzipped CSV to S3, against a native route that writes the same bytes. */
final class EmbulkJobs implements Jobs {
    private static final String CONFIG = """
            in:
              type: file
              path_prefix: INPUT/part-
              decoders:
              - {type: gzip}
              parser:
                type: csv
                charset: UTF-8
                newline: LF
                escape: '"'
                null_string: 'NULL'
                skip_header_lines: 1
                columns:
                - {name: id, type: long}
                - {name: account, type: long}
                - {name: time, type: timestamp, format: '%Y-%m-%d %H:%M:%S'}
                - {name: purchase, type: timestamp, format: '%Y%m%d'}
                - {name: comment, type: string}
            out:
              type: s3
              path_prefix: {{ "now" | date: "%Y-%m-%d %H:%M" }}/{{ "now" | date: "%S" }}
              file_ext: .csv
              formatter: {type: csv}
            """;
    private static final String ROUTE = """
            - route:
                id: native
                from:
                  uri: "files:{{in}}/*.csv.gz"
                  parameters:
                    columns: "id long, account long, time instant, purchase instant 'yyyyMMdd', comment string"
                    nullString: "NULL"
                  steps:
                    - to:
                        uri: "files:s3://{{bucket}}/{run:yyyy-MM-dd HH:mm}/{part}.csv"
                        parameters: {lineEnd: CRLF, timestampPattern: "yyyy-MM-dd HH:mm:ss.SSSSSS xx"}
            """;

    @Override
    public List<Job> jobs(Bench bench) {
        // The Camel CLI reads only routes.
        return bench.way() == Way.CAMEL ? List.of() : List.of(new Job("embulk-config-to-s3", () -> toS3(bench)));
    }

    private static List<Contender> toS3(Bench bench) throws Exception {
        S3Server s3 = FileJobs.s3(bench);
        String bucket = s3.newBucket();
        Path in = bench.gzippedPurchases().folder();
        String config = CONFIG.replace("INPUT", in.toString())
                + "  bucket: %s\n  endpoint: %s\n  access_key_id: %s\n  secret_access_key: %s\n"
                        .formatted(bucket, s3.endpoint(), S3Server.ACCESS_KEY, S3Server.SECRET_KEY);
        List<String> properties = new ArrayList<>(List.of("in=" + in, "bucket=" + bucket));
        s3.properties().forEach((name, value) -> properties.add(name + "=" + value));
        Contender.Action prepare = () -> FileJobs.empty(bench, bucket);
        Callable<String> result = () -> FileJobs.linesIn(s3, bucket);
        return List.of(
                new Contender(
                        "Pannier", prepare, () -> bench.pannierFile("config.yml.liquid", config, "-Xmx128m"), result),
                new Contender(
                        "Pannier, native route",
                        prepare,
                        () -> bench.pannier(ROUTE, properties.toArray(String[]::new)),
                        result));
    }
}
