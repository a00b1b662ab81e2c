package dev.pannier.format;

import static dev.pannier.format.TestFiles.columns;
import static dev.pannier.format.TestFiles.file;
import static dev.pannier.format.TestFiles.untyped;
import static dev.pannier.testing.TestRows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonTest {
    @Test
    void undeclaredValuesStayExactlyWhatTheyWere() {
        String text = """
                {"id":1,"big":12345678901234567890,"price":1.50,"code":"007","ok":true,"tags":["a",{"b":1e400}],"mixed":1,"late":null}
                {"id":2,"big":null,"price":3,"code":"é\\n","ok":false,"tags":null,"mixed":"1","late":"x"}
                """;
        assertThat(untyped().text("out.jsonl", untyped().open(file("in.jsonl", text))))
                .isEqualTo(text);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            value = {
                "in.jsonl#\uFEFF{\"id\":1,\"x\":[{}]}~~ {\"ID\":\"2\"}",
                "in.jsonl#[{\"id\":1},~{\"id\":2.0}]",
                "in.jsonl#{~\"id\":1~}~{~\"id\":2}",
                "in.json#[{\"id\":1}][][{\"id\":2}]",
                "in.json#{\"id\":1} {\"id\":2}"
            })
    void anyLayoutGivesTheSameRows(String name, String text) {
        assertThat(columns("id long").read(file(name, text.replace("~", "\r\n"))))
                .containsExactly(row(1L), row(2L));
    }

    @Test
    void aBrokenLineIsOneReject() {
        TestFiles files = columns("id long").keepingRejects();
        String text =
                "{\"id\":1}\r\n{\"id\":\r\n\r\n[2]\n{\"id\":3.5}\n{\"id\":1,\"id\":2}\n{\"no\":1}\n{\"id\":4}{}\n{\"id\":"
                        + "[".repeat(600) + "\n{\"id\":5}";
        assertThat(files.read(file("in.jsonl", text))).containsExactly(row(1L), row(5L));
        assertThat(files.rejected())
                .extracting(bad -> bad.place().number())
                .containsExactly(2L, 4L, 5L, 6L, 7L, 8L, 9L);
        assertThat(files.rejected().get(2).rawText()).isEqualTo("{\"id\":3.5}");
        assertThat(files.rejected().get(6).reason()).contains("nesting depth", "500");
    }

    @Test
    void aRootPointersAndTheWholeRecord() {
        TestFiles files = columns("\"/a/1\" long").with(o -> {
            o.setRoot("/data/items");
            o.setRecordColumn("record");
        });
        assertThat(files.read(
                        file("in.json", "{\"n\":[1],\"data\":{\"items\":[{\"a\": [1, 2]},{}],\"z\":1},\"y\":{}}")))
                .containsExactly(row(2L, "{\"a\":[1,2]}"), row(null, "{}"));
        assertThatThrownBy(() -> files.read(file("in.json", "{\"data\":1}")))
                .hasMessageContaining("nothing at /data/items");
    }

    @Test
    void nullStringAppliesToStrings() {
        assertThat(columns("n long").with(o -> o.setNullString("n/a")).read(file("in.jsonl", "{\"n\":\"n/a\"}")))
                .containsExactly(row((Object) null));
    }

    @Test
    void anArrayThatIsCutShortFails() {
        assertThatThrownBy(() -> untyped().read(file("in.json", "[{\"a\":1},\n{\"a\":2}")))
                .hasMessageContaining("in.json, line 2: the text is not JSON");
    }
}
