package dev.pannier.camel;

import dev.pannier.camel.cluster.Cluster;
import dev.pannier.camel.stock.RowsConverters;
import dev.pannier.camel.stock.StockSteps;
import dev.pannier.camel.text.FreeText;
import dev.pannier.monitor.Monitor;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.run.Engine;
import dev.pannier.run.RunListener;
import dev.pannier.run.Secrets;
import dev.pannier.state.JdbcStateStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.camel.CamelContext;
import org.apache.camel.ExtendedStartupListener;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.support.LifecycleStrategySupport;
import org.apache.camel.util.FileUtil;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Pannier inside one Camel context: its settings, its engine and the order in which its routes run. */
public final class Pannier {
    private static final Logger LOG = LoggerFactory.getLogger(Pannier.class);

    private final CamelContext context;
    private final Settings settings;
    private final FreeText freeText;
    private final RoutePlanner planner;
    private final RouteSequence sequence;
    private final RunTracker tracker = new RunTracker(this);
    private final List<RunListener> listeners = new ArrayList<>();
    private @Nullable JdbcStateStore state;
    private @Nullable Engine engine;
    private @Nullable Cluster cluster;
    private Optional<Monitor> monitor = Optional.empty();
    private @Nullable Path scratchState;
    private final AtomicBoolean checked = new AtomicBoolean();
    private Role role = Role.GUEST;

    /** How much of the context is Pannier's to run. */
    public enum Role {
        /** Only the routes that use its endpoints. */
        GUEST,
        /** Every route, as under the {@code run} command. */
        HOST,
        /** None: the routes are loaded to be looked at, and faults in them are left in their plans. */
        INSPECTOR
    }

    private Pannier(CamelContext context) {
        this.context = context;
        settings = new Settings(context);
        // A context that is still being constructed has no model to listen to yet.
        RouteDefaults defaults = new RouteDefaults(context, this);
        freeText = FreeText.install(context, () -> ((ModelCamelContext) context).addModelLifecycleStrategy(defaults));
        planner = new RoutePlanner(context, this);
        sequence = new RouteSequence(context, this);
        listeners.add(new RunSummary(sequence::isServing));
        listeners.add(sequence);
    }

    public static synchronized Pannier of(CamelContext context) {
        Pannier pannier = context.getCamelContextExtension().getContextPlugin(Pannier.class);
        if (pannier == null) {
            pannier = new Pannier(context);
            context.getCamelContextExtension().addContextPlugin(Pannier.class, pannier);
            pannier.install();
        }
        return pannier;
    }

    private void install() {

        context.addRoutePolicyFactory((_, _, _) -> tracker);
        context.getCamelContextExtension().addInterceptStrategy(tracker);
        context.getCamelContextExtension().addInterceptStrategy(planner);
        context.getCamelContextExtension().addInterceptStrategy(new StockSteps());

        context.addLifecycleStrategy(new LifecycleStrategySupport() {
            @Override
            public void onContextStopping(CamelContext stopping) {
                sequence.stop();
            }

            @Override
            public void onContextStopped(CamelContext stopped) {
                closeState();
            }
        });
        try {
            context.addStartupListener(new ExtendedStartupListener() {
                @Override
                public void onCamelContextStarted(CamelContext starting, boolean alreadyStarted) {
                    // Camel calls this again for each route that is started later.
                    if (!checked.getAndSet(true)) {
                        beforeRoutesStart();
                    }
                }

                @Override
                public void onCamelContextFullyStarted(CamelContext started, boolean alreadyStarted) {
                    if (role != Role.INSPECTOR) {
                        sequence.start();
                    }
                }
            });
        } catch (Exception e) {
            throw RuntimeCamelException.wrapRuntimeCamelException(e);
        }
    }

    private void beforeRoutesStart() {
        registerSecrets();
        RowsConverters.register(context);
        settings.refuseUnknown();
        settings.zone();
        settings.runTime();
        if (role != Role.INSPECTOR) {
            List<String> problems =
                    plans().stream().flatMap(plan -> plan.problems().stream()).toList();
            if (!problems.isEmpty()) {
                sequence.refuse(new ConfigurationException(String.join("\n", problems)));
            }
            sequence.checkChosenRoutes();
            monitor = Monitoring.start(context, this);
        } else {
            // Camel drops the routes' definitions once it has started.
            plans();
        }
    }

    private void registerSecrets() {
        for (String name : context.getPropertiesComponent().loadProperties().stringPropertyNames()) {
            try {
                settings.text(name).ifPresent(value -> Secrets.registerProperty(name, value));
            } catch (IllegalArgumentException | ConfigurationException unresolved) {
                LOG.debug("the property {} has no value yet; a route that needs it will say so", name);
            }
        }
    }

    /** Call before any route is loaded. */
    public void setRole(Role newRole) {
        role = newRole;
    }

    Role role() {
        return role == Role.GUEST && (settings.once() || settings.exit()) ? Role.HOST : role;
    }

    public Settings settings() {
        return settings;
    }

    /** What each route will do, in the order they were loaded. Valid once the context has started. */
    public List<RoutePlan> plans() {
        return planner.plans();
    }

    /** Call before the context starts. */
    public synchronized void addListener(RunListener listener) {
        listeners.add(listener);
    }

    /**
     * Completes, with the exit code, once no route is left to run: with schedules that is only after a one-off route has
     * failed, or when the context stops.
     */
    public CompletableFuture<Integer> finished() {
        return sequence.finished();
    }

    public synchronized JdbcStateStore state() {
        if (state == null) {
            if (settings.dryRun() && !Files.exists(settings.stateFolder())) {
                // A dry run creates no state folder, but still needs somewhere to stage a ledger.
                scratchState = Path.of(System.getProperty("java.io.tmpdir"), "pannier-" + UUID.randomUUID());
            }
            state = JdbcStateStore.of(scratchState == null ? settings.stateFolder() : scratchState, settings::text);
        }
        return state;
    }

    /** For a state that is shared. */
    synchronized Cluster cluster() {
        if (cluster == null) {
            cluster = new Cluster(state()::connect, state().product());
        }
        return cluster;
    }

    public synchronized Engine engine() {
        if (engine == null) {
            engine = new Engine(state(), settings.stateFolder());
            engine.addListener(state().history());
            listeners.forEach(engine::addListener);
            ServiceLoader.load(RunListener.class, Pannier.class.getClassLoader())
                    .forEach(engine::addListener);
        }
        return engine;
    }

    private synchronized void closeState() {
        monitor.ifPresent(Monitor::close);
        if (cluster != null) {
            cluster.close();
        }
        if (state != null) {
            state.close();
        }
        if (scratchState != null) {
            FileUtil.removeDir(scratchState.toFile());
        }
    }

    FreeText freeText() {
        return freeText;
    }

    RoutePlanner planner() {
        return planner;
    }

    RunTracker tracker() {
        return tracker;
    }

    RouteSequence sequence() {
        return sequence;
    }
}
