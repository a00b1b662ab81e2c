package dev.pannier.camel;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Names;
import dev.pannier.run.Failures;
import dev.pannier.run.Feed;
import dev.pannier.run.RunListener;
import dev.pannier.run.RunReport;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.CamelContext;
import org.apache.camel.Route;
import org.apache.camel.support.CamelContextHelper;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts routes in Pannier's order instead of all at once: the one-off routes one after another, stopping at the first
 * failure, and then the scheduled ones.
 */
final class RouteSequence implements RunListener {
    private static final Logger LOG = LoggerFactory.getLogger(RouteSequence.class);
    private static final int CUT_SHORT = 1;

    private final CamelContext context;
    private final Pannier pannier;
    private final List<Route> waiting = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Integer> finished = new CompletableFuture<>();
    private final AtomicInteger exitCode = new AtomicInteger();
    private volatile boolean started;
    private volatile boolean stopping;
    private volatile boolean serving;

    RouteSequence(CamelContext context, Pannier pannier) {
        this.context = context;
        this.pannier = pannier;
    }

    CompletableFuture<Integer> finished() {
        return finished;
    }

    /** True once scheduled routes have started, which then run until the context stops. */
    boolean isServing() {
        return serving;
    }

    boolean isStopping() {
        return stopping;
    }

    /** Keeps Camel from starting the route, if starting it is Pannier's job. */
    void hold(Route route) {
        String autoStartup = RoutePlanner.definition(route).getAutoStartup();
        boolean wanted = autoStartup == null || CamelContextHelper.parseBoolean(context, autoStartup);
        boolean ours = pannier.role() != Pannier.Role.GUEST || pannier.planner().mentionsPannier(route);
        boolean called = StockTriggers.isCalled(route.getEndpoint()) && pannier.role() != Pannier.Role.INSPECTOR;
        if (!started && wanted && ours && !called && context.isAutoStartup()) {
            route.setAutoStartup(false);
            waiting.add(route);
        }
    }

    void checkChosenRoutes() {
        List<String> ids = waiting.stream().map(Route::getRouteId).toList();
        for (String chosen : pannier.settings().routes()) {
            if (!ids.contains(chosen)) {
                refuse(new ConfigurationException(
                        "there is no route " + chosen + " to run." + Names.suggest(chosen, ids)));
            }
        }
    }

    /** Stops the context from starting. */
    void refuse(ConfigurationException problem) {
        if (pannier.settings().exit()) {
            LOG.error("{}", problem.getMessage());
            Runtime.getRuntime().halt(2);
        }
        throw problem;
    }

    void start() {
        started = true;
        Thread.ofPlatform().daemon().name("pannier-routes").start(this::runAll);
    }

    void stop() {
        stopping = true;
        if (serving) {
            finished.complete(0);
        }
        if (pannier.settings().exit()) {
            overruleHost(finished.getNow(CUT_SHORT));
        }
    }

    /** A host such as the Camel CLI exits with 0 as soon as it sees the context stop, and may be the first to exit. */
    private static void overruleHost(int code) {
        Runtime runtime = Runtime.getRuntime();
        try {
            if (code != 0) {
                runtime.addShutdownHook(new Thread(() -> runtime.halt(code), "pannier-exit"));
            }
        } catch (IllegalStateException exiting) {
            LOG.debug("A signal is ending the process, and sets its exit code", exiting);
        }
    }

    private void runAll() {
        List<String> chosen = pannier.settings().routes();
        List<Route> oneOff = new ArrayList<>();
        List<Route> scheduled = new ArrayList<>();
        try {
            for (Route route : waiting) {
                if ((chosen.isEmpty() || chosen.contains(route.getRouteId()))
                        && route.equals(context.getRoute(route.getRouteId()))) {
                    (isOneOff(route) ? oneOff : scheduled).add(route);
                }
            }
            for (Route route : oneOff) {
                if (exitCode.get() == 0 && !stopping) {
                    new SingleFiring(context, pannier, route).run();
                }
            }
            if (exitCode.get() == 0) {
                startScheduled(scheduled);
            }
        } catch (Exception e) {
            LOG.error("{}", Failures.describe(e), e);
            failed(e);
        }
        if (!serving || exitCode.get() != 0) {
            finish();
        }
    }

    /** One scheduled route failing never keeps the others from running, under {@code --once} either. */
    private void startScheduled(List<Route> scheduled) throws Exception {
        serving = !scheduled.isEmpty() && !pannier.settings().once();
        for (Route route : scheduled) {
            if (stopping) {
                return;
            } else if (serving) {
                context.getRouteController().startRoute(route.getRouteId());
            } else {
                new SingleFiring(context, pannier, route).run();
            }
        }
    }

    private boolean isOneOff(Route route) {
        if (!(route.getEndpoint() instanceof PannierEndpoint source)) {
            return StockTriggers.isOneOff(route.getEndpoint());
        }
        try (Feed feed = source.feed()) {
            return source.schedule().isEmpty() && !(feed instanceof Feed.Continuous);
        }
    }

    @Override
    public void ended(RunReport report) {
        if (!serving) {
            report.failure().ifPresent(this::failed);
        }
    }

    private void failed(Throwable failure) {
        exitCode.compareAndSet(
                0, Failures.find(failure, ConfigurationException.class).isPresent() ? 2 : 1);
    }

    private void finish() {
        finished.complete(exitCode.get());
        if (pannier.settings().exit() && !stopping) {
            context.stop();
            // Halting would leave behind the native libraries that drivers unpack.
            System.exit(exitCode.get());
        }
    }
}
