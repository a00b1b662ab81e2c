package dev.pannier.camel.rows;

import dev.pannier.camel.PannierComponent;
import dev.pannier.camel.PannierEndpoint;
import org.apache.camel.spi.annotations.Component;

/** The {@code rows:} component. */
@Component("rows")
public final class RowsComponent extends PannierComponent {
    @Override
    protected PannierEndpoint newEndpoint(String uri, String path) {
        return new RowsEndpoint(uri, this, path);
    }
}
