package dev.pannier.camel.table;

import dev.pannier.run.Sink;
import dev.pannier.table.Database;
import dev.pannier.table.dialect.SqlText;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.support.PropertyBindingSupport;

/** Makes table sinks from options written as in a route. */
public final class TableSinks {
    private static final CamelContext CONVERTERS = new DefaultCamelContext();

    private TableSinks() {}

    /** Each option is {@code name=value}. */
    public static Sink of(Database database, String table, String... options) {
        TableSinkOptions sink = new TableSinkOptions();
        List<String> keys = List.of();
        ZoneId zone = ZoneOffset.UTC;
        for (String option : options) {
            String[] parts = option.split("=", 2);
            if (parts[0].equals("keys")) {
                keys = SqlText.names(parts[1]);
            } else if (parts[0].equals("zone")) {
                zone = ZoneId.of(parts[1]);
            } else if (parts[0].startsWith("param.")) {
                sink.setParams(Map.of(parts[0].substring("param.".length()), parts[1]));
            } else {
                PropertyBindingSupport.build()
                        .withMandatory(true)
                        .withPlaceholder(false)
                        .bind(CONVERTERS, sink, parts[0], parts[1]);
            }
        }
        return sink.createSink(table, keys, zone, () -> database);
    }
}
