package dev.pannier.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.run.Run;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PathTemplateTest {
    private static final Run RUN =
            new Run("1", "test", Instant.parse("2025-12-28T20:00:00Z"), Map.of("table", "a/b"), false);

    @Test
    void showsTheRunsTimeInItsZone() {
        assertThat(PathTemplate.parse("out/{table}/{run:yyyy/MM/dd'T'HH:mm}.jsonl", ZoneId.of("Asia/Seoul"))
                        .resolve(RUN))
                .isEqualTo("out/a%2Fb/2025/12/29T05:00.jsonl");
    }

    @ParameterizedTest
    @CsvSource({
        "{run:YYYY/MM/dd}, write yyyy",
        "{run:yyyy-MM-DD}, write dd",
        "{run:yyyy-mm-dd/HH}, write MM",
        "{column:at:yyyyMMddhh}, write HH",
        "{run:today}, not a java.time pattern",
        "{run}, is not a field",
        "{date:yyyy}, is not a field",
        "{part, brace without its partner",
        "{part}/{part}, more than once",
        "{part}.csv, only for a files: sink"
    })
    void refusesMistakes(String template, String advice) {
        assertThatThrownBy(() -> PathTemplate.parse(template, ZoneOffset.UTC).resolve(RUN))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(advice);
    }

    @Test
    void givesDifferentValuesDifferentSafeSegments() {
        Random random = new Random(1);
        int[] alphabet = "./\\%2F_ ~\0\n:*a金😀".codePoints().toArray();
        Map<String, String> values = new HashMap<>();
        for (int i = 0; i < 20_000; i++) {
            int[] points = random.ints(i % 10 == 0 ? 120 : random.nextInt(5), 0, alphabet.length)
                    .map(index -> alphabet[index])
                    .toArray();
            String value = new String(points, 0, points.length);
            String segment = Segments.of(value);

            assertThat(segment).matches("[^./\\\\\\p{Cntrl}][^/\\\\\\p{Cntrl}]*");
            assertThat(segment.getBytes(StandardCharsets.UTF_8).length).isLessThanOrEqualTo(160);
            assertThat(values.computeIfAbsent(segment, first -> value)).isEqualTo(value);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "./in//a.csv, in/a.csv",
        "in/./x/../a, in/x/../a",
        "//server/share, //server/share",
        "s3://b//k, s3://b//k"
    })
    void spellsAPathOneWay(String written, String tidy) {
        assertThat(Locations.tidy(written)).isEqualTo(tidy);
    }
}
