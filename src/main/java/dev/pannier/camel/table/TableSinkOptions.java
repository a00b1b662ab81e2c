package dev.pannier.camel.table;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.run.Sink;
import org.apache.camel.spi.UriParams;

/** The options of {@code table:} as a sink. */
@UriParams
public final class TableSinkOptions {
    @SuppressWarnings("DoNotCallSuggester")
    Sink createSink(TableEndpoint endpoint) {
        throw new ConfigurationException("table:" + endpoint.table() + " cannot be written");
    }
}
