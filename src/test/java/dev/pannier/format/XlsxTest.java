package dev.pannier.format;

import static dev.pannier.format.TestFiles.columns;
import static dev.pannier.format.TestFiles.file;
import static dev.pannier.format.TestFiles.untyped;
import static dev.pannier.testing.TestRows.row;
import static dev.pannier.testing.TestWorkbook.line;
import static dev.pannier.testing.TestWorkbook.number;
import static dev.pannier.testing.TestWorkbook.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.format.TestFiles.Memory;
import dev.pannier.testing.TestWorkbook;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import org.junit.jupiter.api.Test;

class XlsxTest {
    private static Memory workbook(String... sheets) throws IOException {
        return TestFiles.zip("in.xlsx", TestWorkbook.parts(sheets));
    }

    @Test
    void cellsKeepTheirTypes() throws IOException {
        Memory file = workbook(line(1, text("Sales"))
                + line(3, text("id", "day", "at", "clock", "zip", "total", "ok", "note"))
                + line(
                        4,
                        number(0, "1"),
                        number(6, "45352"),
                        number(2, "45352.385416666664"),
                        number(3, "0.5"),
                        number(4, "501"),
                        "<c s='5'><f>A1</f><v>0.30000000000000004</v></c>",
                        "<c t='b'><v>1</v></c>",
                        text("a_x000D_b"))
                + line(6, number(0, "2")));
        assertThat(untyped().read(file))
                .containsExactly(
                        row(
                                1L,
                                LocalDate.of(2024, 3, 1),
                                LocalDateTime.of(2024, 3, 1, 9, 15),
                                LocalTime.NOON,
                                "00501",
                                new BigDecimal("0.3"),
                                true,
                                "a\rb"),
                        row(2L, null, null, null, null, null, null, null));
        RoundTripTest.assertDamageIsReported("in.xlsx", file.bytes());
    }

    @Test
    void dateCellsAndTextBothFitAColumnWithAPattern() throws IOException {
        Memory file = workbook(line(1, text("day")) + line(2, number(1, "45352")) + line(3, text("20240302")));
        assertThat(columns("day date 'yyyyMMdd'").read(file))
                .containsExactly(row(LocalDate.of(2024, 3, 1)), row(LocalDate.of(2024, 3, 2)));
    }

    @Test
    void theSheetIsChosenByNameNumberOrColumns() throws IOException {
        Memory file = workbook(line(1, text("Read me")), line(1, text("id")) + line(2, number(0, "7")));
        assertThat(columns("id long").read(file)).containsExactly(row(7L));
        assertThat(untyped().with(o -> o.setSheet("s2")).read(file)).containsExactly(row(7L));
        assertThat(untyped().with(o -> o.setSheet("2")).read(file)).containsExactly(row(7L));
        assertThatThrownBy(() -> untyped().with(o -> o.setSheet("x")).read(file))
                .hasMessageContaining("it has S1, S2");
    }

    @Test
    void notesArePassedOverButASecondTableIsNot() throws IOException {
        String table = line(1, text("a", "b")) + line(2, text("x", "y"));
        assertThat(untyped().read(workbook(line(1, text("Read me")), table))).containsExactly(row("x", "y"));
        assertThatThrownBy(() -> untyped().read(workbook(table, table)))
                .hasMessageContaining("set sheet to one of S1, S2");
    }

    @Test
    void besideDecimalCommasOnlyANumberCellIsSurelyAFraction() throws IOException {
        TestFiles files = columns("n decimal").keepingRejects();
        Memory file = workbook(
                line(1, text("n")) + line(2, text("2,5")) + line(3, number(0, "-1.234")) + line(4, text("20.500")));
        assertThat(files.read(file)).containsExactly(row(new BigDecimal("2.5")), row(new BigDecimal("-1.234")));
        assertThat(files.rejected().get(0).describe()).contains("row 4", "decimalMark");
    }

    @Test
    void aFormulaWithNoResultIsNotNull() throws IOException {
        Memory file = workbook(line(1, text("a", "b")) + line(2, number(0, "1"), "<c r='B2'><f>A2</f><v/></c>"));
        assertThatThrownBy(() -> untyped().read(file)).hasMessageContainingAll("row 2", "formula with no result in B2");
    }
}
