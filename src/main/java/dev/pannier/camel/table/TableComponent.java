package dev.pannier.camel.table;

import dev.pannier.camel.PannierComponent;
import dev.pannier.camel.PannierEndpoint;
import org.apache.camel.spi.Metadata;
import org.apache.camel.spi.annotations.Component;

/** The {@code table:} component. */
@Component("table")
public final class TableComponent extends PannierComponent {
    @Metadata(label = "advanced", description = "The connection of every endpoint that names none of its own.")
    private ConnectionOptions configuration = new ConnectionOptions();

    @Override
    protected PannierEndpoint newEndpoint(String uri, String path) {
        return new TableEndpoint(uri, this, path);
    }

    public ConnectionOptions getConfiguration() {
        return configuration;
    }

    public void setConfiguration(ConnectionOptions configuration) {
        this.configuration = configuration;
    }
}
