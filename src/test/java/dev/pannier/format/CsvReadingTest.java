package dev.pannier.format;

import static dev.pannier.format.TestFiles.columns;
import static dev.pannier.format.TestFiles.file;
import static dev.pannier.format.TestFiles.untyped;
import static dev.pannier.testing.TestRows.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.pannier.camel.files.FormatOptions;
import dev.pannier.format.TestFiles.Memory;
import dev.pannier.rows.BadRow;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Spelling.DateOrder;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvReadingTest {
    private static final String COLUMNS = "id long, unit_price decimal(8,2), sold date";
    private static final List<List<Object>> CLEAN = List.of(
            row(1L, new BigDecimal("1234.50"), LocalDate.of(2024, 3, 1)),
            row(2L, new BigDecimal("7.00"), LocalDate.of(2024, 12, 31)));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,unit_price,sold\n1,1234.50,2024-03-01\n2,7,2024-12-31",
                "\uFEFF\"id\",unit_price,sold\r\n1,1234.50,2024-03-01\r\n2,7,2024-12-31\r\n\u001a",
                "id,unit_price,sold\r1,1234.50,2024-03-01\r2,7,2024-12-31\r",
                "id;unit_price;sold\n1;1.234,50;2024/3/1\n2;7,0;31.12.2024\n",
                "id\tunit_price\tsold\n1\t1,234.5\t2024年3月1日\n2\t７\t2024. 12. 31.\n",
                "id|unit_price|sold\n 1 | 1 234,5 | 1 Mar 2024\n2|+7|December 31, 2024\n",
                "sep=;\nid;unit_price;sold\n1;1234.5;2024-03-01 00:00:00\n2;7;20241231\n",
                "Sales, by day\n\nid,unit_price,sold\n\n1,1234.50,2024-03-01\n,,\n  \n2,7,2024-12-31\n\n",
                "id,unit_price,sold,,\n1,1234.50,2024-03-01,,\n2,7,2024-12-31\n",
                "id,unit_price,sold\n1,1234.50,2024-03-01,\n2,7,2024-12-31,\n",
                " Sold ,note,ID,Unit Price\n2024-03-01,x,1,\"1,234.50\" \n2024-12-31,y,2,7\n"
            })
    void aFileAsPeopleSaveItReadsLikeTheCleanOne(String text) {
        assertThat(columns(COLUMNS).csv(text)).isEqualTo(CLEAN);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,name\n1, a \n",
                "Report\nid;name\n1; a \n",
                "Report,\nMade today,\n\nid,name\n1, a \n",
                ",id,name,\n,1, a ,\n",
                "\n\n id |name\n1| a \n"
            })
    void withoutColumnsTheHeaderIsFoundAndTextIsKept(String text) {
        assertThat(untyped().open(file("in.csv", text)).schema().names()).containsExactly("id", "name");
        assertThat(untyped().csv(text)).containsExactly(row("1", " a "));
    }

    @Test
    void theFilesOfAGlobMayDifferInOrderAndDelimiter() {
        Memory first = file("1.csv", "a,b\n1,2\n");
        assertThat(untyped().read(file("0.csv", ""), first, file("2.csv", "B;A\n4;3\n"), file("3.csv", "")))
                .containsExactly(row("1", "2"), row("3", "4"));
        assertThatThrownBy(() -> untyped().read(first, file("2.csv", "a,b,c\n3,4,5\n")))
                .hasMessageContainingAll("2.csv", "\"c\"", "first file lacks");
    }

    @Test
    void aByteOrderMarkIsNoPartOfTheFirstValue() {
        assertThat(columns("id long, name string").with(o -> o.setHeader(false)).csv("\uFEFF1,a\n"))
                .containsExactly(row(1L, "a"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            quoteCharacter = '`',
            value = {
                "a long, b long#a,b~1,2~3,4,5#line 3: the row has 3 fields where 2",
                "#a,b~1,2,3~4,5,6#line 2: the row has 3 fields",
                "#a,b~1,2~3#line 3: the row has 1 field",
                "#id,name,note~1,Ann,~2,Smith, Jo,#line 3: the row has 4 fields",
                "#a,b~1,2~3,\"x~4,5~#line 3: the quote that opens here is never closed",
                "#a,b~1,\"x~2,\"y\"~3,z#line 2: the quote that opens here is not closed",
                "#\"a,b~1,2#line 1: the quote that opens here",
                "d date#d~2024-02-30#line 2, column d: \"2024-02-30\" is not a real date",
                "b boolean#b~banana#\"banana\" is not a boolean",
                "d date#d~03/04/2024#set dateOrder",
                "n decimal(9,3)#n~\"1,234\"#set decimalMark",
                "n decimal(9,3), m double#n;m~1.234;2,5#set decimalMark",
                "n long#n~1.000#set decimalMark",
                "id long, nam string#id,name~1,a#Did you mean name?",
                "id long#1~2#header=false",
                "a long#a,a~1,2#more than one column \"a\"",
                "#name~Smith, Jo~Doe, Al#either a title or the header",
                "#tags~a|b|c~d|e|f#either a title or the header",
                "#a,b|c~1,2|3#set delimiter",
                "#~#is empty"
            })
    void aFaultIsNamed(String columns, String text, String message) {
        assertThatThrownBy(() -> columns(columns).csv(text.replace('~', '\n')))
                .isInstanceOf(PannierException.class)
                .hasMessageContainingAll("in.csv", message);
    }

    @Test
    void optionsSettleWhatIsAmbiguous() {
        TestFiles files = columns("n long, d date").with(o -> {
            o.setDecimalMark(FormatOptions.Mark.COMMA);
            o.setDateOrder(DateOrder.DMY);
        });
        assertThat(files.csv("n;d\n1.234;03/04/2024\n")).containsExactly(row(1234L, LocalDate.of(2024, 4, 3)));
    }

    @Test
    void rejectsKeepTheirLineAndText() {
        TestFiles files = columns("id long").with(o -> o.setNullString("NULL")).keepingRejects();
        String good = "1,a,b\n".repeat(5000);
        assertThat(files.csv("id,x,y\n" + good + "x,\"two\n\"\"lines\",NULL\n2,a,b,\"c\"\n3,\"5\" disk\",b\n4,a,b\n"))
                .hasSize(5001)
                .endsWith(row(4L));
        assertThat(files.rejected())
                .extracting(bad -> bad.place().number(), BadRow::column, BadRow::rawText)
                .containsExactly(
                        tuple(5002L, "id", "x,\"two\n\"\"lines\",NULL"),
                        tuple(5004L, null, "2,a,b,\"c\""),
                        tuple(5005L, null, "3,\"5\" disk\",b"));
    }

    @Test
    void bytesAreDecodedStrictlyInTheStatedCharset() {
        byte[] head = ("name\n" + "a\n".repeat(40_000)).getBytes(UTF_8);
        byte[] tail = HexFormat.of().parseHex("EEE08740878A955C");
        byte[] all = Arrays.copyOf(head, head.length + tail.length);
        System.arraycopy(tail, 0, all, head.length, tail.length);
        Memory japanese = new Memory("in.csv", all);
        assertThat(untyped().with(o -> o.setCharset("cp932")).read(japanese)).endsWith(row("髙①㈱表"));
        assertThatThrownBy(() -> untyped().read(japanese)).hasMessageContainingAll("line 40002", "set charset");
        for (var wide : List.of(StandardCharsets.UTF_16, StandardCharsets.UTF_16LE)) {
            Memory text = new Memory("in.csv", "a\tb\n1\t2\n".getBytes(wide));
            assertThatThrownBy(() -> untyped().read(text)).hasMessageContainingAll("line 1", "set charset");
            assertThat(untyped().with(o -> o.setCharset(wide.name())).read(text))
                    .containsExactly(row("1", "2"));
        }
    }

    @Test
    void nullAndEmptyTextDiffer() {
        String text = "a,b,c,d\n,\"\",NULL,\"NULL\"\n";
        assertThat(untyped().csv(text)).containsExactly(row(null, "", "NULL", "NULL"));
        TestFiles files = untyped().with(o -> o.setNullString("NULL"));
        assertThat(files.csv(text)).containsExactly(row("", "", null, "NULL"));
        assertThat(files.with(o -> o.setQuotedNull(true)).csv(text)).containsExactly(row("", "", null, null));
    }

    @Test
    void anEmptyLineIsNullInAFileOfOneColumn() {
        assertThat(untyped().csv("a\n1\n\n2\n\n")).containsExactly(row("1"), row((Object) null), row("2"));
    }

    @Test
    void aBlankRowIsKeptOnRequest() {
        assertThat(untyped().with(o -> o.setKeepBlankRows(true)).csv("a,b\n,\n\n"))
                .containsExactly(row(null, null));
    }

    @Test
    void otherDialects() {
        TestFiles escaped = untyped().with(o -> {
            o.setEscape("\\");
            o.setComment("//");
            o.setTrim(true);
            o.setLineEndInField(LineEnd.LF);
            o.setSkipLines(1);
        });
        assertThat(escaped.csv("x,\"\na,b\n// c\n C:\\temp ,  \"q\\\"\\\\\\t\r\nz\" \n"))
                .containsExactly(row("C:\\temp", "q\"\\\\t\nz"));
        assertThat(untyped().with(o -> o.setQuote("none")).csv("a,b\n\"1,2\"\n"))
                .containsExactly(row("\"1", "2\""));
        assertThat(untyped().with(o -> o.setDelimiter("||")).csv("a||b\n1|2||3\n"))
                .containsExactly(row("1|2", "3"));
        assertThat(untyped().with(o -> o.setStrayQuotes(true)).csv("a,b\n\"a \"b\" c\",\"5\"\"\n"))
                .containsExactly(row("a \"b\" c", "5\""));
        TestFiles ragged = untyped().with(o -> {
            o.setAllowExtraColumns(true);
            o.setAllowMissingColumns(true);
        });
        assertThat(ragged.csv("a,b\n1\n2,3,4\n")).containsExactly(row("1", null), row("2", "3"));
    }

    @Test
    void strictReadingForgivesNothing() {
        TestFiles files = columns("a long, b long").with(o -> o.setStrict(true)).keepingRejects();
        assertThat(files.csv("a,b\n+1,007\n1.0,2\n 1,2\n\"\",2\n1,2,\n,\n"))
                .containsExactly(row(1L, 7L), row(null, null));
        assertThat(files.rejected()).hasSize(4);
    }

    @ParameterizedTest
    @CsvSource({"'\"', x, limit of 8388608 characters", "'', x, limit of 8388608", "'', ',', limit of 16384 fields"})
    void anEndlessRowIsRefused(String start, char filler, String message) {
        Input endless = new Input() {
            @Override
            public String name() {
                return "in.csv";
            }

            @Override
            public InputStream open() {
                return new SequenceInputStream(file("", "a,b\n1,2\n3," + start).open(), new InputStream() {
                    @Override
                    public int read() {
                        return filler;
                    }
                });
            }
        };
        assertThatThrownBy(() -> untyped().read(endless)).hasMessageContainingAll("line 3", message);
    }
}
