package dev.pannier.camel.table;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.run.Feed;
import org.apache.camel.spi.UriParams;

/** The options of {@code table:} as a source. */
@UriParams
public final class TableSourceOptions {
    @SuppressWarnings("DoNotCallSuggester")
    Feed createFeed(TableEndpoint endpoint) {
        throw new ConfigurationException("table:" + endpoint.table() + " cannot be read");
    }
}
