package dev.pannier.camel;

import java.util.Map;
import org.apache.camel.Endpoint;
import org.apache.camel.support.DefaultComponent;

/** A Pannier component: it hands its endpoints their options exactly as written, and refuses unknown ones. */
public abstract class PannierComponent extends DefaultComponent {
    /** A new endpoint with the component's defaults and no options yet; {@code path} is what follows the scheme. */
    protected abstract PannierEndpoint newEndpoint(String uri, String path);

    @Override
    protected final Endpoint createEndpoint(String uri, String path, Map<String, Object> options) throws Exception {
        PannierEndpoint endpoint = newEndpoint(uri, path);
        setProperties(endpoint, options);
        return endpoint;
    }
}
