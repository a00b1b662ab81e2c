package dev.pannier.bench;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPOutputStream;

/** The benchmark's input: seeded purchases over one year, in four CSV files with a header. Kept between runs. */
record Purchases(Path root, int rows, Version version, boolean gzip) {
    static final String COLUMNS = "id long, account long, time timestamp, purchase date 'yyyyMMdd', comment string";

    private static final int FILES = 4;
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss");
    private static final List<String> WORDS = List.of(
            "order", "refund", "gift", "express", "store", "online", "coupon", "member", "return", "bulk", "trial");

    /** Every version has the same ids. */
    enum Version {
        BASE,
        TENTH_CHANGED,
        ALL_CHANGED
    }

    /** The folder, holding {@code part-1.csv} to {@code part-4.csv} or the same with {@code .gz}. */
    Path folder() throws IOException {
        Path folder = root.resolve(rows + "-" + version + (gzip ? "-gz" : ""));
        if (!Files.isDirectory(folder)) {
            Path unfinished = Files.createTempDirectory(Files.createDirectories(root), "making");
            for (int file = 0; file < FILES; file++) {
                write(unfinished.resolve(name(file)), file);
            }
            Files.move(unfinished, folder);
        }
        return folder;
    }

    List<Path> files() throws IOException {
        List<Path> files = new ArrayList<>();
        for (int file = 0; file < FILES; file++) {
            files.add(folder().resolve(name(file)));
        }
        return files;
    }

    private String name(int file) {
        return "part-" + (file + 1) + (gzip ? ".csv.gz" : ".csv");
    }

    private void write(Path path, int file) throws IOException {
        Random random = new Random(file);
        try (OutputStream bytes = Files.newOutputStream(path);
                Writer out = new BufferedWriter(
                        new OutputStreamWriter(gzip ? new GZIPOutputStream(bytes) : bytes, StandardCharsets.UTF_8))) {
            out.write("id,account,time,purchase,comment\n");
            for (long id = (long) rows * file / FILES + 1; id <= (long) rows * (file + 1) / FILES; id++) {
                boolean changed = version == Version.ALL_CHANGED || (version == Version.TENTH_CHANGED && id % 10 == 0);
                LocalDateTime time = LocalDateTime.of(2024, 1, 1, 0, 0).plusSeconds(random.nextInt(366 * 86_400));
                out.write(id + "," + (random.nextInt(100_000) + (changed ? 1 : 0)) + "," + TIME.format(time) + ","
                        + DateTimeFormatter.BASIC_ISO_DATE.format(time) + "," + comment(random) + "\n");
            }
        }
    }

    private static String comment(Random random) {
        String first = WORDS.get(random.nextInt(WORDS.size()));
        String second = WORDS.get(random.nextInt(WORDS.size()));
        return switch (random.nextInt(20)) {
            case 0 -> "NULL";
            case 1 -> "\"" + first + ", \"\"" + second + "\"\"\"";
            default -> first + " " + second + " " + random.nextInt(1_000_000);
        };
    }
}
