package dev.pannier.camel.table;

import dev.pannier.camel.ScheduledEndpoint;
import dev.pannier.run.Feed;
import dev.pannier.run.Sink;
import dev.pannier.table.Database;
import dev.pannier.table.dialect.SqlText;
import java.time.ZoneId;
import java.util.List;
import org.apache.camel.Category;
import org.apache.camel.spi.Metadata;
import org.apache.camel.spi.UriEndpoint;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriPath;
import org.jspecify.annotations.Nullable;

/** Read a database table, or load one in a single transaction. */
@UriEndpoint(
        firstVersion = "0.1.0",
        scheme = "table",
        title = "Pannier Table",
        syntax = "table:name",
        category = Category.DATABASE)
public final class TableEndpoint extends ScheduledEndpoint {
    @UriPath(description = "The table, with its schema in front if need be. Case matters only if two differ by it.")
    @Metadata(required = true)
    private final String name;

    @UriParam(description = "The columns that identify a row, separated by commas. The default is the primary key.")
    private @Nullable String keys;

    @UriParam(
            description =
                    "A SQL condition. A source reads only the rows that meet it. For mode=delete it picks the rows"
                            + " to replace, and :name in it stands for param.name.")
    private @Nullable String where;

    @UriParam
    private ConnectionOptions connection = new ConnectionOptions();

    @UriParam(label = "consumer")
    private TableSourceOptions source = new TableSourceOptions();

    @UriParam(label = "producer")
    private TableSinkOptions sink = new TableSinkOptions();

    TableEndpoint(String uri, TableComponent component, String name) {
        super(uri, component);
        this.name = name;
    }

    @Override
    protected Feed createFeed() {
        return source.createFeed(this);
    }

    @Override
    protected Sink createSink() {
        return sink.createSink(this);
    }

    String table() {
        return name;
    }

    Database database() {
        return connection.database(((TableComponent) getComponent()).getConfiguration(), getCamelContext());
    }

    List<String> keyColumns() {
        return keys == null ? List.of() : SqlText.names(keys);
    }

    Read reads() {
        return readMode();
    }

    ZoneId routeZone() {
        return zoneId();
    }

    public @Nullable String getKeys() {
        return keys;
    }

    public void setKeys(@Nullable String keys) {
        this.keys = keys;
    }

    public @Nullable String getWhere() {
        return where;
    }

    public void setWhere(@Nullable String where) {
        this.where = where;
    }

    public ConnectionOptions getConnection() {
        return connection;
    }

    public void setConnection(ConnectionOptions connection) {
        this.connection = connection;
    }

    public TableSourceOptions getSource() {
        return source;
    }

    public void setSource(TableSourceOptions source) {
        this.source = source;
    }

    public TableSinkOptions getSink() {
        return sink;
    }

    public void setSink(TableSinkOptions sink) {
        this.sink = sink;
    }
}
