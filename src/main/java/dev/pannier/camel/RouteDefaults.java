package dev.pannier.camel;

import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.CamelContext;
import org.apache.camel.model.FromDefinition;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.model.ModelLifecycleStrategy;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.RouteTemplateDefinition;

/** Adjusts each route's definition as it is loaded. */
final class RouteDefaults implements ModelLifecycleStrategy {
    private final CamelContext context;
    private final Pannier pannier;
    private final AtomicInteger timers = new AtomicInteger();

    RouteDefaults(CamelContext context, Pannier pannier) {
        this.context = context;
        this.pannier = pannier;
    }

    @Override
    public void onAddRouteDefinition(RouteDefinition route) {
        FromDefinition from = route.getInput();
        if (route.getId() == null
                && route.getResource() != null
                && route.toString().matches("(?s).*\\[(files|table|topic):.*")) {
            nameAfterItsFile(route);
        }
        if (from != null
                && StockTriggers.isClock(String.valueOf(from.getUri()))
                && pannier.settings().once()) {
            from.setUri(StockTriggers.firingNow(from.getUri(), timers.incrementAndGet()));
        }
    }

    /** Positions belong to an id, and Camel's route1, route2 change with whichever other files are loaded. */
    private void nameAfterItsFile(RouteDefinition route) {
        String stem = route.getResource().getLocation().replaceAll(".*[/\\\\:]|(\\.camel)?\\.[a-z]+$", "");
        String id = stem;
        for (int n = 2; ((ModelCamelContext) context).getRouteDefinition(id) != null; n++) {
            id = stem + "-" + n;
        }
        route.setId(id);
    }

    @Override
    public void onRemoveRouteDefinition(RouteDefinition route) {}

    @Override
    public void onAddRouteTemplateDefinition(RouteTemplateDefinition template) {}

    @Override
    public void onRemoveRouteTemplateDefinition(RouteTemplateDefinition template) {}
}
