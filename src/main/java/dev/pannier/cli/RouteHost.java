package dev.pannier.cli;

import dev.pannier.camel.Pannier;
import dev.pannier.rows.ConfigurationException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.camel.CamelContext;
import org.apache.camel.RouteConfigurationsBuilder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.main.Main;
import org.apache.camel.main.SimpleMainShutdownStrategy;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.spi.Resource;
import org.apache.camel.spi.RoutesBuilderLoader;
import org.apache.camel.support.PluginHelper;

/** A started Camel context that holds a command's routes. */
final class RouteHost implements AutoCloseable {
    private final Main camel;

    private RouteHost(Main camel) {
        this.camel = camel;
    }

    /**
     * Whatever keeps the routes from starting is a ConfigurationException.
     *
     * @param prepare called before any route is loaded, to set the role and add listeners
     */
    static RouteHost start(List<Resource> routes, PropertyOptions properties, Consumer<Pannier> prepare) {
        Main camel = new Main() {
            @Override
            protected CamelContext createCamelContext() {
                CamelContext context = super.createCamelContext();
                context.setSourceLocationEnabled(true);
                return context;
            }

            @Override
            protected void configureRoutes(CamelContext context) throws Exception {
                prepare.accept(Pannier.of(context));
                add(routes, context);
            }
        };
        // Camel's own shutdown hook races with a command's, and when it wins each waits a minute for the other.
        camel.setShutdownStrategy(new SimpleMainShutdownStrategy());
        camel.setDefaultPropertyPlaceholderLocation("false");
        camel.setInitialProperties(withDefaults(properties.fromFile()));
        camel.setOverrideProperties(properties.overrides());
        try {
            camel.start();
        } catch (RuntimeException e) {
            throw RouteFault.whileStarting(e, (ModelCamelContext) camel.getCamelContext());
        }
        return new RouteHost(camel);
    }

    private static Properties withDefaults(Properties given) {
        Properties properties = new Properties();
        // Without this, Camel holds a stock step's stream in memory, however large.
        properties.put("camel.main.streamCachingSpoolEnabled", "true");
        properties.put("camel.main.yamlDslCompactNotationWarn", "false");
        properties.put("camel.main.startupSummaryLevel", "Off");
        properties.putAll(given);
        return properties;
    }

    /** Error handlers and templates apply to routes in any file, so all files are read before any route is built. */
    private static void add(List<Resource> files, CamelContext context) throws Exception {
        RoutesBuilderLoader loader = PluginHelper.getRoutesLoader(context).getRoutesLoader("yaml");
        List<RouteBuilder> builders = new ArrayList<>();
        for (Resource file : files) {
            RouteFault.catchIn(file, () -> {
                RouteBuilder builder = (RouteBuilder) loader.loadRoutesBuilder(file);
                builders.add(builder);
                context.addRoutesConfigurations((RouteConfigurationsBuilder) builder);
            });
        }
        Set<String> ids = new HashSet<>();
        for (RouteBuilder builder : builders) {
            RouteFault.catchIn(builder.getResource(), () -> {
                context.addRoutes(builder);
                identify(builder, ids);
            });
        }
        for (RouteBuilder builder : builders) {
            RouteFault.catchIn(builder.getResource(), () -> context.addTemplatedRoutes(builder));
        }
    }

    /** Camel lets a later route replace an earlier one of the same id without a word. */
    private static void identify(RouteBuilder builder, Set<String> ids) {
        for (RouteDefinition route : builder.getRouteCollection().getRoutes()) {
            if (route.getId() != null && !ids.add(route.getId())) {
                throw new ConfigurationException("two routes have the id " + route.getId() + "; rename one");
            }
        }
    }

    Pannier pannier() {
        return Pannier.of(context());
    }

    CamelContext context() {
        return camel.getCamelContext();
    }

    @Override
    public void close() {
        camel.stop();
    }
}
