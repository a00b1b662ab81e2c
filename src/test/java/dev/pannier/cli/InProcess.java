package dev.pannier.cli;

import dev.pannier.camel.Pannier;
import dev.pannier.camel.Settings;
import dev.pannier.run.RunListener;
import dev.pannier.run.RunReport;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.apache.camel.CamelContext;
import org.apache.camel.support.ResourceHelper;

/**
 * Runs YAML routes as the {@code run} command does but in this JVM, which is far quicker than a process. The routes reach
 * the test's folder as the property {@code dir}. Bad configuration is thrown as a ConfigurationException.
 */
public final class InProcess {
    private final PropertyOptions properties = new PropertyOptions();

    /** Routes that have started. */
    public static final class Running implements AutoCloseable {
        private final List<RunReport> reports = new CopyOnWriteArrayList<>();
        private RouteHost host;

        /** The runs that have ended so far. */
        public List<RunReport> reports() {
            return reports;
        }

        public CamelContext context() {
            return host.context();
        }

        public int awaitExitCode() {
            return host.pannier().finished().orTimeout(3, TimeUnit.MINUTES).join();
        }

        @Override
        public void close() {
            host.close();
        }
    }

    public record Result(int exitCode, List<RunReport> reports) {
        /** The first failed run's message, or nothing. */
        public String error() {
            return reports.stream()
                    .flatMap(report -> report.error().stream())
                    .findFirst()
                    .orElse("");
        }
    }

    public InProcess(Path folder) {
        property("dir", folder.toString());
        property("pannier.state.folder", folder.resolve(".pannier").toString());
    }

    public InProcess property(String name, String value) {
        properties.set(name, value);
        return this;
    }

    /** As {@code run --once}. */
    public Result once(String yaml) {
        try (Running running = property(Settings.ONCE, "true").launch(yaml)) {
            return new Result(running.awaitExitCode(), running.reports());
        }
    }

    /** As {@code run}, with schedules in force. */
    public Running start(String yaml) {
        return property(Settings.ONCE, "false").launch(yaml);
    }

    /** The faults that are found without running anything or reaching any server. */
    public List<String> problems(String yaml) {
        try (RouteHost host = RouteHost.start(
                List.of(ResourceHelper.fromString("route.yaml", yaml)),
                properties,
                pannier -> pannier.setRole(Pannier.Role.INSPECTOR))) {
            return host.pannier().plans().stream()
                    .flatMap(plan -> plan.problems().stream())
                    .toList();
        }
    }

    private Running launch(String yaml) {
        Running running = new Running();
        running.host = RouteHost.start(List.of(ResourceHelper.fromString("route.yaml", yaml)), properties, pannier -> {
            pannier.setRole(Pannier.Role.HOST);
            pannier.addListener(new RunListener() {
                @Override
                public void ended(RunReport report) {
                    running.reports.add(report);
                }
            });
        });
        return running;
    }
}
