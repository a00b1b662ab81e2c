package dev.pannier.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.text.JsonText;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FlatObjectsTest {
    private static final List<String> KEYS = List.of("a", "b\"", "金額");
    private static final List<String> VALUES = List.of(
            "0", "-12", "10.50", "-0.1", "null", "true", "false", "\"\"", "\"金 and a long tail\"", "\"a\\\"b\\\\\"");
    private static final String STRAYS = "\"\\{}[],: \t\u0000-+.0e1nu";

    @Test
    void whateverItRecognisesJacksonReadsAlike() throws IOException {
        Random random = new Random(1);
        int recognised = 0;
        for (int i = 0; i < 60_000; i++) {
            StringBuilder record = new StringBuilder("{\"a\":%s,\"b\\\"\": %s, \"金額\":%s}"
                    .formatted(random.ints(3, 0, VALUES.size())
                            .mapToObj(VALUES::get)
                            .toArray()));
            int changes = random.nextInt(3);
            for (int change = 0; change < changes; change++) {
                int at = random.nextInt(record.length());
                int stray = random.nextInt(STRAYS.length());
                record.replace(at, at + random.nextInt(2), STRAYS.substring(stray, stray + random.nextInt(2)));
            }
            byte[] text = ("}" + record + "\"1}").getBytes(UTF_8);
            FlatObjects flat = new FlatObjects(text, KEYS);
            if (flat.scan(1, text.length - 3)) {
                assertReadAlike(flat, text, record.toString());
                recognised++;
            } else {
                assertThat(changes).as("changes in %s", record).isPositive();
            }
        }
        assertThat(recognised).isBetween(20_000, 50_000);
    }

    private static void assertReadAlike(FlatObjects flat, byte[] text, String record) throws IOException {
        try (JsonParser jackson = JsonText.factory().createParser(record.getBytes(UTF_8))) {
            assertThat(jackson.nextToken()).isEqualTo(JsonToken.START_OBJECT);
            for (int field = 0; field < KEYS.size(); field++) {
                ByteBuilder value = new ByteBuilder(0);
                if (flat.isEscaped(field)) {
                    flat.unescape(field, value);
                } else {
                    value.write(text, flat.start(field), flat.end(field) - flat.start(field));
                }
                assertThat(KEYS.get(field)).isEqualTo(jackson.nextFieldName());
                assertThat(flat.token(field)).isEqualTo(jackson.nextToken());
                assertThat(value.toString()).isEqualTo(jackson.getText());
            }
            assertThat(jackson.nextToken()).isEqualTo(JsonToken.END_OBJECT);
            assertThat(jackson.nextToken()).isNull();
        }
    }
}
