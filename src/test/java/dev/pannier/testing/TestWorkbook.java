package dev.pannier.testing;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The XML of a small xlsx file. */
public final class TestWorkbook {
    private static final String TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.";

    private TestWorkbook() {}

    /** The styles are 1 date, 2 timestamp, 3 time, 4 five digits, 5 money, and 6 a Japanese date. */
    public static Map<String, String> parts(String... sheets) {
        Map<String, String> parts = new TreeMap<>();
        StringBuilder list = new StringBuilder();
        StringBuilder links = new StringBuilder();
        for (int i = 1; i <= sheets.length; i++) {
            list.append("<sheet name='S%d' sheetId='%<d' r:id='r%<d'/>".formatted(i));
            links.append("<Relationship Id='r%d' Target='s%<d.xml'/>".formatted(i));
            parts.put("xl/s" + i + ".xml", "<worksheet><sheetData>" + sheets[i - 1] + "</sheetData></worksheet>");
        }
        parts.put(
                "[Content_Types].xml",
                "<Types><Override PartName='/xl/styles.xml' ContentType='" + TYPE + "styles+xml'/></Types>");
        parts.put(
                "xl/workbook.xml",
                "<workbook xmlns:r='http://schemas.openxmlformats.org/officeDocument/2006/relationships'><sheets>"
                        + list + "</sheets><calcPr fullCalcOnLoad='1'/></workbook>");
        parts.put("xl/_rels/workbook.xml.rels", "<Relationships>" + links + "</Relationships>");
        parts.put("xl/styles.xml", """
                <styleSheet><numFmts><numFmt numFmtId='164' formatCode='00000'/>
                <numFmt numFmtId='165' formatCode='[Red]#,##0.00 "USD"'/></numFmts><cellXfs><xf numFmtId='0'/>
                <xf numFmtId='14'/><xf numFmtId='22'/><xf numFmtId='21'/><xf numFmtId='164'/><xf numFmtId='165'/>
                <xf numFmtId='31'/></cellXfs></styleSheet>""");
        return parts;
    }

    public static String line(int number, String... cells) {
        return "<row r='" + number + "'>" + String.join("", cells) + "</row>";
    }

    public static String text(String... values) {
        return String.join(
                "",
                Stream.of(values)
                        .map(value -> "<c t='inlineStr'><is><t>" + value + "</t></is></c>")
                        .toList());
    }

    public static String number(int style, String value) {
        return "<c s='" + style + "'><v>" + value + "</v></c>";
    }
}
