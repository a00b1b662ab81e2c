package dev.pannier.bench;

import java.io.IOException;
import java.io.Writer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Typed CSV to CSV on input of other shapes than the purchases, each of about their size. */
final class ShapeJobs implements Jobs {
    private static final int SMALL_FILES = 20_000;
    private static final String ROUTE = """
            - route:
                id: shape
                from:
                  uri: "files:{{in}}"
                  parameters: {columns: "%s", charset: %s, nullString: "%s"}
                  steps:
                    - to: "files:out.csv"
            """;

    /** A column's type in Pannier and in DuckDB, and its values. */
    private record Kind(String type, String inDuckDb, Function<Random, String> value) {}

    private static final Kind COUNT = new Kind("long", "BIGINT", random -> "" + random.nextInt(1_000_000));
    private static final Kind MONEY = new Kind(
            "decimal(14,2)",
            "DECIMAL(14,2)",
            random -> random.nextInt(10_000_000) + "." + random.nextInt(10) + random.nextInt(10));
    private static final Kind MEASURE =
            new Kind("double", "DOUBLE", random -> random.nextInt(100_000) + "." + (1 + 2 * random.nextInt(5)));
    private static final Kind CODE = text("abcdefghijklmnopqrstuvwxyz", 8, "");
    private static final Kind LINES = text("abcdefg hijklmn,opqrstu\nvwxyz", 60, "\"");
    private static final Kind KOREAN = text("가나다라마바사 주문환불배송완료고객상품똠방각하", 150, "");
    private static final Kind JAPANESE = text("あいうえおカキクケコ、注文返品配送完了顧客商品髙①", 150, "");

    private static Kind text(String letters, int length, String quote) {
        return new Kind(
                "string",
                "VARCHAR",
                random -> random.ints(length / 2 + random.nextInt(length), 0, letters.length())
                        .mapToObj(at -> letters.substring(at, at + 1))
                        .collect(Collectors.joining("", quote + "x", "x" + quote)));
    }

    @Override
    public List<Job> jobs(Bench bench) {
        List<Kind> wide = IntStream.range(0, 200)
                .mapToObj(i -> List.of(COUNT, MONEY, CODE, MEASURE).get(i % 4))
                .toList();
        return List.of(
                job(bench, "200-columns", 28, wide, "UTF-8"),
                job(bench, "decimals", 1, List.of(COUNT, MONEY, MONEY, MONEY, MONEY, MONEY), "UTF-8"),
                job(bench, "line-breaks", 1, List.of(COUNT, LINES), "UTF-8"),
                job(bench, "korean", 5, List.of(COUNT, KOREAN), "cp949"),
                job(bench, "japanese", 5, List.of(COUNT, JAPANESE), "cp932"),
                new Job("shape-small-files", () -> manyFiles(bench)));
    }

    /** {@code weight} is how many purchases one of its rows is as long as. */
    private static Job job(Bench bench, String name, int weight, List<Kind> kinds, String charset) {
        return new Job("shape-" + name, () -> {
            Path in = bench.data(name + "-" + bench.rows() + ".csv");
            if (!Files.exists(in)) {
                Charset encoding = Charset.forName(charset.replace("cp", "MS"));
                Files.move(write(bench.data("unfinished.csv"), kinds, bench.rows() / weight, encoding), in);
            }
            String route = ROUTE.formatted(list(kinds, kind -> " " + kind.type()), charset, "");
            Callable<String> result = () -> DuckDb.fingerprint(bench.work().resolve("out.csv"));
            Contender pannier =
                    new Contender("Pannier", bench::clearWork, () -> bench.pannier(route, "in=" + in), result);
            if (!charset.equals("UTF-8")) {
                // DuckDB lacks these charsets, and iconv, which reads no CSV, is the floor.
                String iconv = "iconv -f " + charset + " -t UTF-8 <'" + in + "' >out.csv";
                return List.of(pannier, new Contender("iconv", bench::clearWork, () -> bench.shell(iconv), result));
            }
            // DuckDB refuses to read these line breaks in parallel.
            String copy =
                    "COPY (FROM read_csv('" + in + "', columns = {" + list(kinds, kind -> ": '" + kind.inDuckDb() + "'")
                            + "}, " + DuckDb.STATED + ", parallel = " + !kinds.contains(LINES) + ")) TO 'out.csv'";
            return Contender.all(pannier, DuckDb.contenders(bench, copy, result));
        });
    }

    private static String list(List<Kind> kinds, Function<Kind, String> afterName) {
        return IntStream.range(0, kinds.size())
                .mapToObj(i -> "c" + i + afterName.apply(kinds.get(i)))
                .collect(Collectors.joining(","));
    }

    private static Path write(Path file, List<Kind> kinds, int rows, Charset charset) throws IOException {
        Random random = new Random(1);
        try (Writer out = Files.newBufferedWriter(file, charset)) {
            out.write(list(kinds, kind -> "") + "\n");
            for (int row = 0; row < rows; row++) {
                out.write(kinds.stream()
                        .map(kind -> kind.value().apply(random))
                        .collect(Collectors.joining(",", "", "\n")));
            }
        }
        return file;
    }

    private static List<Contender> manyFiles(Bench bench) throws Exception {
        Path all = smallFiles(bench).get(0).resolveSibling("*");
        String route = ROUTE.formatted(Purchases.COLUMNS, "UTF-8", "NULL");
        Callable<String> result = () -> DuckDb.fingerprint(bench.work().resolve("out.csv"));
        return Contender.all(
                new Contender("Pannier", bench::clearWork, () -> bench.pannier(route, "in=" + all), result),
                DuckDb.contenders(bench, "COPY (" + DuckDb.scan(all.getParent()) + ") TO 'out.csv'", result));
    }

    /** Purchases, ten to a file. */
    static List<Path> smallFiles(Bench bench) throws IOException {
        Path folder = Files.createDirectories(bench.data("small-files"));
        List<String> lines = Files.readAllLines(
                bench.purchases(Purchases.Version.BASE, 40 * SMALL_FILES)
                        .files()
                        .get(0),
                StandardCharsets.UTF_8);
        List<Path> files = new ArrayList<>();
        for (int i = 0; i < SMALL_FILES; i++) {
            Path file = folder.resolve("%05d.csv".formatted(i));
            if (!Files.exists(file)) {
                Files.writeString(
                        file, lines.get(0) + "\n" + String.join("\n", lines.subList(1 + 10 * i, 11 + 10 * i)) + "\n");
            }
            files.add(file);
        }
        return files;
    }
}
