package dev.pannier.camel;

import dev.pannier.camel.text.FreeText;
import dev.pannier.rows.ConfigurationException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.camel.Endpoint;
import org.apache.camel.support.DefaultComponent;

/** A Pannier component: it hands its endpoints their options exactly as written, and refuses unknown ones. */
public abstract class PannierComponent extends DefaultComponent {
    /** A new endpoint with the component's defaults and no options yet; {@code path} is what follows the scheme. */
    protected abstract PannierEndpoint newEndpoint(String uri, String path);

    /** Faults are kept on the endpoint and raised when routes are checked, so that one pass finds them all. */
    @Override
    protected final Endpoint createEndpoint(String uri, String path, Map<String, Object> options) {
        FreeText freeText = Pannier.of(getCamelContext()).freeText();
        List<String> problems = new ArrayList<>();
        String plainPath = path;
        try {
            plainPath = freeText.redeem(path).orElse("");
        } catch (ConfigurationException e) {
            problems.add(e.getMessage());
        }
        PannierEndpoint endpoint = newEndpoint(uri, plainPath);
        endpoint.setCamelContext(getCamelContext());
        EndpointOptions declared = new EndpointOptions(endpoint, getEndpointPropertyConfigurer());
        options.forEach((name, value) -> {
            try {
                if (value instanceof String text) {
                    freeText.redeem(text).ifPresent(plain -> declared.set(name, plain));
                } else {
                    declared.set(name, value);
                }
            } catch (ConfigurationException e) {
                problems.add(e.getMessage());
            }
        });
        options.clear();
        endpoint.configured(declared, problems);
        return endpoint;
    }
}
