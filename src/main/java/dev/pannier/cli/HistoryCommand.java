package dev.pannier.cli;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.state.History;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code pannier history}. */
@Command(
        description = "List past runs, newest first. Of a route's polls that found nothing, only the latest is kept.",
        footer = {"", "Examples:", "  pannier history", "  pannier history orders-to-lake --limit 100"})
final class HistoryCommand implements Runnable {
    @Mixin
    private final PropertyOptions properties = new PropertyOptions();

    @Parameters(arity = "0..1", paramLabel = "ROUTE", description = "Only this route's runs.")
    private @Nullable String route;

    @Option(
            names = {"-n", "--limit"},
            paramLabel = "N",
            description = "How many runs to list (default: 20).")
    private int limit = 20;

    @Override
    public void run() {
        if (limit < 1) {
            throw new ConfigurationException("--limit must be at least 1");
        }
        try (StateAccess state = new StateAccess(properties)) {
            List<History.Entry> runs = state.list(store -> store.history().latest(Optional.ofNullable(route), limit));
            if (runs.isEmpty()) {
                System.err.println("No run" + (route == null ? "" : " of " + route) + " is recorded.");
            } else {
                print(
                        runs,
                        DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ssXXX").withZone(state.zone()));
            }
        }
    }

    private static void print(List<History.Entry> runs, DateTimeFormatter time) {
        int timeWidth = runs.stream()
                .mapToInt(run -> time.format(run.startedAt()).length())
                .max()
                .orElse(0);
        int routeWidth = runs.stream().mapToInt(run -> run.route().length()).reduce("ROUTE".length(), Math::max);
        String layout = "%-" + timeWidth + "s  %-" + routeWidth + "s  %-7s %8s %10s %10s %8s  %s%n";
        System.out.printf(layout, "STARTED", "ROUTE", "OUTCOME", "SECONDS", "READ", "WRITTEN", "REJECTED", "DETAIL");
        for (History.Entry run : runs) {
            System.out.printf(
                    layout,
                    time.format(run.startedAt()),
                    run.route(),
                    run.outcome().name().toLowerCase(Locale.ROOT),
                    String.format(Locale.ROOT, "%.1f", run.duration().toMillis() / 1000.0),
                    run.read(),
                    run.written(),
                    run.rejected(),
                    run.error().orElse(run.source() + (run.sinks().isEmpty() ? "" : " -> " + run.sinks())));
        }
    }
}
