package dev.pannier.compat.embulk;

import dev.pannier.compat.Address;
import dev.pannier.compat.Section;
import dev.pannier.compat.Strftime;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.text.ColumnsOption;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The {@code csv} and {@code jsonl} formatters as options of a {@code files:} sink, and {@code stdout}. */
final class Formatters {
    private Formatters() {}

    static void translate(Job job, Section formatter, Address sink) {
        String type = formatter.choice("type", null, List.of("csv", "jsonl"));
        sink.with("format", type);
        if (type.equals("csv")) {
            csv(job, formatter, sink);
        } else {
            jsonLines(formatter, sink);
        }
    }

    private static void csv(Job job, Section formatter, Address sink) {
        String quoting = formatter.choice("quote_policy", "MINIMAL", List.of("MINIMAL", "ALL", "NONE"));
        String quote = formatter.text("quote").filter(text -> !text.isEmpty()).orElse("\"");
        String pattern = formatter
                .translated("default_timestamp_format", Times::printing)
                .orElse(Strftime.forPrinting(Times.USUAL_OUTPUT));
        ZoneId zone = Times.zone(formatter, "default_timezone", Times.UTC);
        sink.withUnless("header", formatter.flag("header_line", true), true)
                .withUnless("delimiter", formatter.text("delimiter", ","), ",")
                .withUnless("quoting", quoting.toLowerCase(Locale.ROOT), "minimal")
                .withUnless("quote", quote, "\"")
                .withUnless("escape", formatter.text("escape", quoting.equals("NONE") ? "\\" : quote), quote)
                .withUnless("nullString", formatter.text("null_string", ""), "")
                .withUnless("lineEnd", formatter.choice("newline", "CRLF", Parsers.LINE_ENDS), "LF")
                .with("lineEndInField", formatter.choice("newline_in_field", "LF", Parsers.LINE_ENDS))
                .withAny("charset", formatter.text("charset").filter(name -> !name.equalsIgnoreCase("UTF-8")))
                .with("timestampPattern", pattern)
                .with("timestampZone", zone);
        Section options = formatter.section("column_options");
        List<Column> columns = new ArrayList<>();
        for (String name : options.keys()) {
            Section column = options.section(name);
            Spelling spelling = new Spelling(
                    column.translated("format", Times::printing).orElse(pattern), Times.zone(column, "timezone", zone));
            boolean timestamp = job.columns()
                    .map(schema -> schema.column(schema.require(name, options.describe(name, "")))
                            .type()
                            .equals(ColumnType.INSTANT))
                    .orElse(true);
            if (timestamp) {
                columns.add(new Column(name, ColumnType.INSTANT, spelling));
            }
        }
        declare(sink, columns);
    }

    private static void jsonLines(Section formatter, Address sink) {
        ZoneId zone = Times.zone(formatter, "timezone", Times.UTC);
        sink.withAny("charset", formatter.text("encoding").filter(name -> !name.equalsIgnoreCase("UTF-8")))
                .withUnless("lineEnd", formatter.choice("newline", "LF", Parsers.LINE_ENDS), "LF")
                .with(
                        "timestampPattern",
                        formatter.text(
                                "date_format", "yyyy-MM-dd HH:mm:ss " + (zone.equals(Times.UTC) ? "'UTC'" : "xx")))
                .with("timestampZone", zone);
        declare(
                sink,
                formatter.texts("json_columns").stream()
                        .map(name -> new Column(name, ColumnType.JSON))
                        .toList());
    }

    /** Nothing is quoted, and a timestamp is printed as its parser had it. */
    static Address standardOutput(Job job, Section out) {
        ZoneId zone = Times.zone(out, "timezone", Times.UTC);
        Address print = new Address("rows:print")
                .with("header", out.flag("prints_column_names", false))
                .with("quoting", "raw")
                .with("timestampPattern", Strftime.forPrinting(Times.USUAL_OUTPUT))
                .with("zone", zone);
        List<Column> columns = new ArrayList<>();
        for (Column column : job.columns().map(Schema::columns).orElse(List.of())) {
            String format = column.spelling().pattern();
            if (format != null && !format.equals(Times.USUAL_OUTPUT)) {
                columns.add(new Column(column.name(), column.type(), new Spelling(Times.printing(format), null)));
            }
        }
        declare(print, columns);
        return print;
    }

    private static void declare(Address sink, List<Column> columns) {
        if (!columns.isEmpty()) {
            sink.with("columns", ColumnsOption.print(new Schema(columns)));
        }
    }
}
