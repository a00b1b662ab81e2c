package dev.pannier.format;

import dev.pannier.testing.TestRows;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Seeded rows of every type, full of awkward values. */
final class RandomRows {
    static final String COLUMNS = "id long, flag boolean, whole long, ratio double, price decimal(12,2),"
            + " wide decimal(38,9), note string, blob bytes, day date, clock time, stamp timestamp, moment instant,"
            + " extra json";

    private static final List<String> PIECES = List.of(
            ",", ";", "\t", "|", "\"", "'", "\\", "\r", "\n", "\r\n", " ", "NULL", "a", "007", "é", "한글", "😀", "=",
            "\0", "#");
    private static final List<String> JSON = List.of("{\"a\":[1,2.50,null]}", "\"x\\n\"", "12", "[]", "true");

    private RandomRows() {}

    static List<List<Object>> of(long seed, int count) {
        Random random = new Random(seed);
        List<List<Object>> rows = new ArrayList<>();
        for (long id = 0; id < count; id++) {
            byte[] blob = new byte[random.nextInt(6)];
            random.nextBytes(blob);
            Instant moment = Instant.ofEpochSecond(
                    random.nextLong(-62_000_000_000L, 253_000_000_000L),
                    random.nextInt(2) * random.nextInt(1_000_000) * 1000L);
            List<Object> row = TestRows.row(
                    id,
                    random.nextBoolean(),
                    random.nextLong() >> random.nextInt(64),
                    random.nextBoolean()
                            ? Double.longBitsToDouble(random.nextLong())
                            : random.nextInt(100_000) / 1000.0,
                    BigDecimal.valueOf(random.nextInt() >> random.nextInt(32), 2),
                    new BigDecimal(
                            new BigInteger(random.nextInt(126), random)
                                    .multiply(BigInteger.valueOf(random.nextInt(3) - 1)),
                            9),
                    text(random),
                    blob,
                    LocalDate.ofInstant(moment, ZoneOffset.UTC),
                    LocalTime.ofInstant(moment, ZoneOffset.UTC),
                    LocalDateTime.ofInstant(moment, ZoneOffset.UTC),
                    moment,
                    JSON.get(random.nextInt(JSON.size())));
            row.set(1 + random.nextInt(row.size() - 1), null);
            rows.add(row);
        }
        return rows;
    }

    /** The rows with their byte arrays as text, which has equality. */
    static List<List<Object>> comparable(List<List<Object>> rows) {
        return rows.stream()
                .map(row -> row.stream()
                        .map(value -> value instanceof byte[] bytes ? Arrays.toString(bytes) : value)
                        .toList())
                .toList();
    }

    private static String text(Random random) {
        StringBuilder text = new StringBuilder();
        for (int count = random.nextInt(5); count > 0; count--) {
            text.append(PIECES.get(random.nextInt(PIECES.size())));
        }
        return text.toString();
    }
}
