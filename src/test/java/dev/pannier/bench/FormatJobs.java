package dev.pannier.bench;

import dev.pannier.testing.TestWorkbook;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;

/** One file of each format to CSV and back, typed, against DuckDB where it has the format built in. */
final class FormatJobs implements Jobs {
    private static final List<String> WRITTEN = List.of("csv.gz", "csv.zst", "csv.bz2", "jsonl", "parquet");
    private static final List<String> READ =
            List.of("csv", "csv.gz", "csv.zst", "csv.bz2", "zip", "jsonl", "json", "parquet", "xlsx");
    private static final List<String> NOT_IN_DUCKDB = List.of("csv.bz2", "zip", "xlsx");
    private static final int SHEET_ROWS = 1_000_000;
    private static final String ROUTE = """
            - route:
                id: convert
                from:
                  uri: "files:{{in}}"
                  parameters: {columns: "id long, account long, time timestamp, purchase date, comment string"}
                  steps:
                    - to: "files:{{out}}"
            """;

    @Override
    public List<Job> jobs(Bench bench) {
        List<Job> jobs = new ArrayList<>();
        READ.forEach(from -> jobs.add(new Job("format-" + from + "-to-csv", () -> convert(bench, from, "csv"))));
        WRITTEN.forEach(to -> jobs.add(new Job("format-csv-to-" + to, () -> convert(bench, "csv", to))));
        jobs.add(new Job("one-file-on-one-core", () -> cores(bench)));
        return jobs;
    }

    private static List<Contender> convert(Bench bench, String from, String to) throws Exception {
        Path in = input(bench, from);
        Path out = bench.work().resolve("out." + to);
        Callable<String> result = () -> fingerprint(out);
        List<Contender> contenders = new ArrayList<>(List.of(new Contender(
                "Pannier", bench::clearWork, () -> bench.pannier(ROUTE, "in=" + in, "out=" + out), result)));
        if (!NOT_IN_DUCKDB.contains(from) && !NOT_IN_DUCKDB.contains(to)) {
            contenders.addAll(DuckDb.contenders(bench, copy(scan(in), out), result));
        }
        return contenders;
    }

    private static List<Contender> cores(Bench bench) throws Exception {
        Contender all = convert(bench, "csv", "csv").get(0);
        return List.of(
                all,
                new Contender("Pannier, one core", all.prepare(), () -> bench.onOneCore(all.work()), all.result()));
    }

    private static String scan(Path file) {
        String name = file.getFileName().toString();
        if (name.endsWith(".parquet")) {
            return "FROM '" + file + "'";
        }
        return "FROM " + (name.contains(".json") ? "read_json" : "read_csv") + "('" + file + "', " + DuckDb.PURCHASES
                + (name.contains(".json") ? ")" : ", " + DuckDb.STATED + ")");
    }

    private static String copy(String query, Path file) {
        return "COPY (" + query + ") TO '" + file + "'" + (file.toString().endsWith(".json") ? " (ARRAY true)" : "");
    }

    private static String fingerprint(Path file) throws Exception {
        Path readable = file;
        if (file.toString().endsWith(".bz2")) {
            readable = file.resolveSibling("expanded.csv");
            try (var in = new BZip2CompressorInputStream(new BufferedInputStream(Files.newInputStream(file)), true)) {
                Files.copy(in, readable);
            }
        }
        return DuckDb.run(
                "SELECT count(*) || ' ' || sum(hash(id, account, time, purchase, comment)) " + scan(readable));
    }

    private static Path input(Bench bench, String format) throws Exception {
        Path file = bench.data("formats-" + bench.rows() + "." + format);
        if (Files.exists(file)) {
            return file;
        }
        Path unfinished = bench.data("unfinished." + format);
        switch (format) {
            case "csv" -> DuckDb.run(copy(DuckDb.scan(bench.purchases(Purchases.Version.BASE)), unfinished));
            case "csv.bz2" -> {
                try (OutputStream out = new BZip2CompressorOutputStream(create(unfinished))) {
                    Files.copy(input(bench, "csv"), out);
                }
            }
            case "zip" -> {
                try (ZipOutputStream zip = new ZipOutputStream(create(unfinished))) {
                    zip.putNextEntry(new ZipEntry("purchases.csv"));
                    Files.copy(input(bench, "csv"), zip);
                }
            }
            case "xlsx" -> writeWorkbook(input(bench, "csv"), unfinished);
            default -> DuckDb.run(copy(scan(input(bench, "csv")), unfinished));
        }
        return Files.move(unfinished, file);
    }

    private static OutputStream create(Path file) throws IOException {
        return new BufferedOutputStream(Files.newOutputStream(file));
    }

    /** As many of the rows as a sheet holds, with numbers as numbers and the rest as text. */
    private static void writeWorkbook(Path csv, Path file) throws Exception {
        String text = "'<c t=\"inlineStr\"><is><t>' || coalesce(%s::VARCHAR, '') || '</t></is></c>'";
        String rows = "SELECT '<row><c><v>' || id || '</v></c><c><v>' || account || '</v></c>' || "
                + text.formatted("time")
                + " || " + text.formatted("purchase") + " || " + text.formatted("comment") + " || '</row>' " + scan(csv)
                + " LIMIT " + SHEET_ROWS;
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                ResultSet row = duck.createStatement().executeQuery(rows);
                ZipOutputStream zip = new ZipOutputStream(create(file))) {
            Writer out = new OutputStreamWriter(zip, StandardCharsets.UTF_8);
            for (Map.Entry<String, String> part : TestWorkbook.parts("").entrySet()) {
                zip.putNextEntry(new ZipEntry(part.getKey()));
                String[] halves = part.getValue().split("(?<=<sheetData>)");
                out.write(halves[0]);
                if (halves.length > 1) {
                    out.write(TestWorkbook.line(1, TestWorkbook.text("id", "account", "time", "purchase", "comment")));
                    while (row.next()) {
                        out.write(row.getString(1));
                    }
                    out.write(halves[1]);
                }
                out.flush();
            }
        }
    }
}
