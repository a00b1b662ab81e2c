package dev.pannier.cli;

import dev.pannier.camel.Pannier;
import dev.pannier.camel.Settings;
import dev.pannier.compat.embulk.Resumption;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.camel.spi.Resource;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code pannier run}. */
@Command(
        description = {
            "Run routes.",
            "Those without a schedule run one after another, stopping at the first failure; then the scheduled ones start."
        },
        footer = {
            "",
            "Examples:",
            "  pannier run routes/*.yaml --once",
            "  pannier run sales.yaml -p warehouse.url=jdbc:postgresql://db/warehouse",
            "  pannier run routes/*.yaml --route reload-week --at 2024-03-01 --dry-run",
            "",
            "Exit codes: 0 done, 1 a run failed, 2 bad usage or configuration."
        })
final class RunCommand implements Callable<Integer> {
    @Mixin
    private final RouteFiles files = new RouteFiles();

    @Mixin
    private final PropertyOptions properties = new PropertyOptions();

    @Option(names = "--once", description = "Run every route one time, whatever its schedule, and exit.")
    private boolean once;

    @Option(
            names = "--dry-run",
            description = "Read the input and say what would be written, changing nothing. Implies --once.")
    private boolean dryRun;

    @Option(names = "--route", paramLabel = "ID", split = ",", description = "Run only this route. Repeatable.")
    private List<String> routes = new ArrayList<>();

    @Option(
            names = "--at",
            paramLabel = "TIME",
            description =
                    "The run's time for paths and windows, such as 2024-03-01 or 2024-03-01T09:15. Implies --once.")
    private @Nullable String at;

    @Option(names = "--report", paramLabel = "FILE", description = "Write each run's outcome and counts as JSON.")
    private @Nullable Path report;

    /**
     * The command, if its arguments are only files, {@code --once} and {@code -p key=value}. That is how schedulers call it,
     * and picocli takes a fifth of a short run to start.
     */
    static Optional<RunCommand> ofPlain(List<String> arguments) {
        RunCommand command = new RunCommand();
        for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
            String next = rest.next();
            if (!next.startsWith("-")) {
                command.files.add(Path.of(next));
            } else if (next.equals("--once") && !command.once) {
                command.once = true;
            } else {
                String property = next.equals("-p") && rest.hasNext() ? rest.next() : "";
                if (!property.matches("(?s)\\w[\\w.-]*=.*")) {
                    return Optional.empty();
                }
                command.properties.set(property.split("=", 2)[0], property.split("=", 2)[1]);
            }
        }
        return command.files.isEmpty() ? Optional.empty() : Optional.of(command);
    }

    @Override
    public Integer call() throws IOException {
        if (once) {
            properties.set(Settings.ONCE, "true");
        }
        if (dryRun) {
            properties.set(Settings.DRY_RUN, "true");
        }
        if (at != null) {
            properties.set(Settings.AT, at);
        }
        if (!routes.isEmpty()) {
            properties.set(Settings.ROUTES, String.join(",", routes));
        }
        Optional<ReportFile> reportFile = Optional.ofNullable(report).map(ReportFile::create);
        List<Resource> loaded = files.load(properties);
        HeadStart.forJob(loaded, properties);
        RouteHost host = RouteHost.start(loaded, properties, pannier -> {
            pannier.setRole(Pannier.Role.HOST);
            reportFile.ifPresent(pannier::addListener);
            pannier.addListener(Progress.start());
            if (!pannier.settings().dryRun()) {
                for (Resumption resumption : files.resumptions()) {
                    resumption.prepare(() -> pannier.state().positions());
                    pannier.addListener(resumption);
                }
            }
        });
        // Runs on SIGTERM too, letting a run in progress finish or roll back.
        Runtime.getRuntime().addShutdownHook(new Thread(host::close, "pannier-stop"));
        int exitCode = host.pannier().finished().join();
        files.resumptions().forEach(Resumption::save);
        return exitCode;
    }
}
