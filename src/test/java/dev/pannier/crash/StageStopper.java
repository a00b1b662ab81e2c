package dev.pannier.crash;

import dev.pannier.run.Run;
import dev.pannier.run.RunListener;
import dev.pannier.run.RunReport;
import java.util.concurrent.locks.LockSupport;

/**
 * In a process that {@link CrashDrill} started, tells what each route is doing, and holds one that reaches the stage named
 * in its system property until the kill. Anywhere else it does nothing.
 */
public final class StageStopper implements RunListener {
    static final String ENABLED = "crash.drill";
    static final String STOP_AT = "crash.stop.";

    @Override
    public void started(Run run, String source) {
        tell(run, "started");
    }

    @Override
    public void reached(Run run, Stage stage) {
        if (stage.name().equals(System.getProperty(STOP_AT + run.routeId()))) {
            tell(run, "stopped");
            while (true) {
                LockSupport.park();
            }
        }
    }

    @Override
    public void ended(RunReport report) {
        tell(report.run(), "ended");
    }

    static String news(String routeId, String event) {
        return "[drill " + routeId + " " + event + "]";
    }

    private static void tell(Run run, String event) {
        if (Boolean.getBoolean(ENABLED)) {
            System.err.println(news(run.routeId(), event));
        }
    }
}
