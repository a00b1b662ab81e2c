package dev.pannier.format;

import static dev.pannier.format.TestFiles.columns;
import static dev.pannier.format.TestFiles.file;
import static dev.pannier.format.TestFiles.untyped;
import static dev.pannier.testing.TestRows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Files that others have published, read from the folder that the property names. */
@EnabledIfSystemProperty(named = "pannier.publicCsv", matches = ".+")
class PublicCsvTest {
    private final Path folder = Path.of(System.getProperty("pannier.publicCsv"));

    @Test
    void eachFileOfCsvSpectrumReadsAsItsJson() throws IOException {
        List<Path> files;
        try (Stream<Path> all = Files.list(folder.resolve("csv-spectrum"))) {
            files = all.filter(file -> file.toString().endsWith(".csv")).toList();
        }
        assertThat(files).hasSizeGreaterThan(10);
        ObjectMapper json = new ObjectMapper();
        for (Path file : files) {
            String lines = untyped().text("out.jsonl", untyped().open(Input.of(file)));
            assertThat(json.readTree("[" + String.join(",", lines.lines().toList()) + "]"))
                    .as(file.toString())
                    .isEqualTo(json.readTree(
                            Path.of(file.toString().replaceAll("csv$", "json")).toFile()));
        }
    }

    @Test
    void countryCodesKeepNamibia() {
        Input file = Input.of(folder.resolve("country-codes.csv"));
        assertThat(untyped().read(file)).hasSize(249).allMatch(row -> row.size() == 56);
        assertThat(columns("official_name_en string, ISO3166-1-Alpha-2 string").read(file))
                .contains(row("Namibia", "NA"));
    }

    @Test
    void japaneseHolidays() {
        Input file = Input.of(folder.resolve("syukujitsu.csv"));
        assertThat(columns("国民の祝日・休日月日 date, 国民の祝日・休日名称 string")
                        .with(o -> o.setCharset("cp932"))
                        .read(file))
                .hasSize(1067)
                .startsWith(row(LocalDate.of(1955, 1, 1), "元日"));
        assertThatThrownBy(() -> untyped().read(file)).hasMessageContainingAll("line 1", "charset");
    }
}
