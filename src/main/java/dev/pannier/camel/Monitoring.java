package dev.pannier.camel;

import dev.pannier.monitor.Monitor;
import dev.pannier.monitor.WatchedRoute;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.run.Run;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;

/** Starts the monitor on a context's routes, if the properties ask for it. */
final class Monitoring {
    private static final String PORT = "pannier.monitor.port";
    private static final int HIGHEST_PORT = 65_535;

    private Monitoring() {}

    static Optional<Monitor> start(CamelContext context, Pannier pannier) {
        Settings settings = pannier.settings();
        return settings.text(PORT).filter(_ -> !settings.dryRun()).map(port -> {
            if (!port.matches("\\d{1,5}") || Integer.parseInt(port) > HIGHEST_PORT) {
                throw new ConfigurationException(PORT + "=" + port + " is not a port number");
            }
            List<WatchedRoute> routes = context.getRoutes().stream()
                    .filter(route -> !StockTriggers.isCalled(route.getEndpoint()))
                    .filter(route ->
                            settings.routes().isEmpty() || settings.routes().contains(route.getRouteId()))
                    .filter(route -> pannier.planner().plan(route.getRouteId()).usesPannier())
                    .map(route -> watched(pannier.planner().plan(route.getRouteId()), route.getEndpoint()))
                    .toList();
            return new Monitor(
                    new InetSocketAddress(
                            settings.text("pannier.monitor.host").orElse("127.0.0.1"), Integer.parseInt(port)),
                    pannier.engine(),
                    pannier.state(),
                    routes,
                    settings.zone(),
                    () -> context.isStarted() && !pannier.sequence().isStopping());
        });
    }

    private static WatchedRoute watched(RoutePlan plan, Endpoint from) {
        Run now = new Run("status", plan.id(), Instant.now(), Map.of(), true);
        List<String> sinks = plan.branches().stream()
                .map(branch -> branch.sink().describe(now))
                .toList();
        String source = plan.inputs().stream()
                .map(RoutePlan.Input::description)
                .findFirst()
                .orElse(plan.source());
        String unscheduled = StockTriggers.scheme(from).equals("topic") ? "as records arrive" : "once";

        return new WatchedRoute(
                plan.id(),
                source,
                sinks,
                plan.schedule()
                        .map(Schedule::toString)
                        .orElse(plan.isPannierSource() ? unscheduled : StockTriggers.describe(from)),
                lastStart -> plan.schedule().map(schedule -> schedule.next(lastStart)));
    }
}
