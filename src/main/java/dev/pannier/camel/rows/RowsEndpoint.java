package dev.pannier.camel.rows;

import dev.pannier.camel.PannierEndpoint;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.run.Feed;
import dev.pannier.run.Sink;
import org.apache.camel.Category;
import org.apache.camel.spi.Metadata;
import org.apache.camel.spi.UriEndpoint;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriPath;
import org.jspecify.annotations.Nullable;

/** Filter, reshape or print rows on their way to a sink. */
@UriEndpoint(
        firstVersion = "0.1.0",
        scheme = "rows",
        title = "Pannier Rows",
        syntax = "rows:step",
        producerOnly = true,
        remote = false,
        category = Category.TRANSFORMATION)
public final class RowsEndpoint extends PannierEndpoint {
    @UriPath(description = "What to do with the rows.")
    @Metadata(required = true)
    private final String step;

    @UriParam(description = "The condition of where, or the column list of select.")
    private @Nullable String sql;

    RowsEndpoint(String uri, RowsComponent component, String step) {
        super(uri, component);
        this.step = step;
    }

    @Override
    protected Feed createFeed() {
        throw new ConfigurationException("rows: cannot start a route; read with files:, table: or topic:");
    }

    @Override
    protected Sink createSink() {
        throw new ConfigurationException("rows:" + step + " is not a step");
    }

    public @Nullable String getSql() {
        return sql;
    }

    public void setSql(@Nullable String sql) {
        this.sql = sql;
    }
}
