package dev.pannier.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.camel.files.FormatOptions;
import java.io.IOException;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;

class SurveyTest {
    private static Survey survey(String name, String text) throws IOException {
        return Survey.of(TestFiles.file(name, text), new FormatOptions().readOptions(ZoneOffset.UTC));
    }

    @Test
    void theLastRowsCountAsMuchAsTheFirst() throws IOException {
        assertThat(survey("in.csv", "a,b,c\n" + "3,3,3\n".repeat(30_000) + "3.6,007,4\n")
                        .schema())
                .hasToString("a decimal(18,1), b string, c long");
    }

    @Test
    void aFirstRowOfValuesIsNoHeader() throws IOException {
        assertThat(survey("in.csv", "1,a\n2,b\n").suggestions()).containsEntry("header", "false");
        assertThat(survey("in.csv", "id,2024\n1,2\n").suggestions()).isEmpty();
    }

    @Test
    void anAmbiguousColumnStaysAStringAndSaysWhy() throws IOException {
        Survey survey = survey("in.csv", "sold\n03/04/2024\n");
        assertThat(survey.schema()).hasToString("sold string");
        assertThat(survey.doubts()).containsEntry("sold", "dateOrder");
    }

    @Test
    void jsonStringsBecomeDatesButNeverNumbers() throws IOException {
        assertThat(survey("in.jsonl", "{\"a\":\"12\",\"b\":\"2024-03-01\",\"c\":1.25}")
                        .schema())
                .hasToString("a string, b date, c decimal(18,2)");
    }
}
