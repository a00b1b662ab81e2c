package dev.pannier.camel;

import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.EndpointAware;
import org.apache.camel.NamedNode;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.model.PollDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.ProcessorDefinitionHelper;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.spi.InterceptStrategy;
import org.jspecify.annotations.Nullable;

/**
 * Makes and keeps the routes' plans. It learns each step's endpoint while Camel builds the route, the only moment at which a
 * template's parameters can be resolved.
 */
final class RoutePlanner implements InterceptStrategy {
    private final CamelContext context;
    private final Pannier pannier;
    private final Map<NamedNode, Endpoint> endpoints = Collections.synchronizedMap(new IdentityHashMap<>());
    private final Map<String, RoutePlan> plans = new ConcurrentHashMap<>();

    RoutePlanner(CamelContext context, Pannier pannier) {
        this.context = context;
        this.pannier = pannier;
    }

    @Override
    public Processor wrapProcessorInInterceptors(
            CamelContext camel, NamedNode step, Processor target, @Nullable Processor original) {
        plans.clear();
        if ((original == null ? target : original) instanceof EndpointAware aware) {
            endpoints.put(step, aware.getEndpoint());
        } else if (step instanceof PollDefinition poll
                && isPannierUri(poll.getUri())
                && !poll.getUri().contains("${")) {
            endpoints.put(step, context.getEndpoint(poll.getUri()));
        }
        return target;
    }

    static boolean isPannierUri(@Nullable String uri) {
        return uri != null && uri.matches("(?s)(files|table|topic|rows):.*");
    }

    /** Unlike a plan, this needs no other route to exist yet. */
    boolean mentionsPannier(Route route) {
        Collection<?> steps = ProcessorDefinitionHelper.filterTypeInOutputs(
                definition(route).getOutputs(), ProcessorDefinition.class);
        return route.getEndpoint() instanceof PannierEndpoint
                || steps.stream().anyMatch(step -> endpoints.get(step) instanceof PannierEndpoint);
    }

    static RouteDefinition definition(Route route) {
        return (RouteDefinition) Objects.requireNonNull(route.getRoute());
    }

    Optional<Endpoint> endpointOf(NamedNode step) {
        return Optional.ofNullable(endpoints.get(step));
    }

    RoutePlan plan(String routeId) {
        return plans.computeIfAbsent(
                routeId, id -> new RouteWalk(context, pannier, Objects.requireNonNull(context.getRoute(id))).plan());
    }

    List<RoutePlan> plans() {
        return context.getRoutes().stream()
                .map(Route::getRouteId)
                .map(this::plan)
                .toList();
    }
}
