package dev.pannier.format;

import static dev.pannier.format.TestFiles.columns;
import static dev.pannier.format.TestFiles.rows;
import static dev.pannier.format.TestFiles.untyped;
import static dev.pannier.testing.TestRows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.camel.files.FormatOptions;
import dev.pannier.format.csv.CsvStyle.Quoting;
import dev.pannier.rows.Batches;
import dev.pannier.rows.ConfigurationException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvWritingTest {
    @Test
    void theDefaults() {
        Batches rows = rows(
                "a string, b string, \"c,d\" string, n decimal(28,8), day date, at timestamp, when instant",
                row(
                        null,
                        "",
                        "say \"hi\"",
                        new BigDecimal("0.00000007"),
                        LocalDate.of(7, 3, 2),
                        LocalDateTime.of(2024, 3, 1, 9, 15),
                        Instant.parse("2024-03-01T00:15:00.120Z")));
        assertThat(untyped().text("out.csv", rows)).isEqualTo("""
                a,b,"c,d",n,day,at,when
                ,"","say ""hi\""",0.00000007,0007-03-02,2024-03-01 09:15:00,2024-03-01T00:15:00.12Z
                """);
    }

    @Test
    void dialectOptions() {
        TestFiles files = columns("at instant 'EEE d MMM yyyy HH:mm xxx' zone 'Asia/Seoul'")
                .with(o -> {
                    o.setDelimiter(";");
                    o.setQuoting(Quoting.ALL);
                    o.setEscape("\\");
                    o.setHeader(false);
                    o.setLineEnd(LineEnd.CRLF);
                    o.setLineEndInField(LineEnd.LF);
                    o.setNullString("\\N");
                    o.setDecimalMark(FormatOptions.Mark.COMMA);
                });
        Batches rows = rows("a string, b string, n double, at instant", row("q\"\r\nx", null, 1.5, Instant.EPOCH));
        assertThat(files.text("out.csv", rows))
                .isEqualTo("\"q\\\"\nx\";\\N;\"1,5\";\"Thu 1 Jan 1970 09:00 +09:00\"\r\n");
    }

    @Test
    void textCannotRunAsAFormulaInASpreadsheet() {
        Batches rows = rows("\"=a\" string, n long", row("=1+1", -1L), row(" @x", 2L), row("-5", 3L), row("-5+A1", 4L));
        assertThat(untyped().with(o -> o.setExcel(true)).text("out.csv", rows))
                .isEqualTo("\uFEFF'=a,n\n'=1+1,-1\n' @x,2\n-5,3\n'-5+A1,4\n");
    }

    @Test
    void aCharacterThatTheCharsetLacksIsABadRow() {
        TestFiles files = untyped().with(o -> o.setCharset("cp932")).keepingRejects();
        assertThat(files.write("out.csv", rows("a string", row("한"), row("表"))).bytes())
                .asHexString()
                .isEqualTo("610A955C0A");
        assertThat(files.rejected().get(0).describe()).contains("line 1, column a", "set charset");
    }

    @Test
    void aValueThatNeedsQuotesCannotBeWrittenWithout() {
        assertThatThrownBy(() ->
                        untyped().with(o -> o.setQuoting(Quoting.NONE)).write("out.tsv", rows("a string", row("a\tb"))))
                .hasMessageContaining("cannot be written unquoted");
    }

    @ParameterizedTest
    @ValueSource(strings = {"out.xlsx", "out.json", "out.csv.zip", "out.parquet.gz", "out.avro"})
    void aNameThatCannotBeWrittenIsBadConfiguration(String name) {
        assertThatThrownBy(() -> untyped().write(name, rows("a string"))).isInstanceOf(ConfigurationException.class);
    }
}
