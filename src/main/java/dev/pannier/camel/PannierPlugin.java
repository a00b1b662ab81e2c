package dev.pannier.camel;

import org.apache.camel.CamelContext;
import org.apache.camel.spi.ContextServicePlugin;

/** Found by Camel on the class path, so that Pannier is in place before any route loads, however Camel was started. */
public final class PannierPlugin implements ContextServicePlugin {
    @Override
    public void load(CamelContext context) {
        Pannier.of(context);
    }
}
