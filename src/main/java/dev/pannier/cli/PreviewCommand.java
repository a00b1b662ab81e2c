package dev.pannier.cli;

import dev.pannier.camel.Pannier;
import dev.pannier.camel.RoutePlan;
import dev.pannier.camel.Settings;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Names;
import dev.pannier.run.ActiveRun;
import dev.pannier.run.Engine;
import dev.pannier.run.Feed;
import dev.pannier.run.Rows;
import dev.pannier.run.Source;
import dev.pannier.run.Step;
import dev.pannier.state.JdbcStateStore;
import dev.pannier.transform.DiscardSink;
import dev.pannier.transform.Throttle;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code pannier preview}. */
@Command(
        description = "Show the first rows as they would reach each sink, writing nothing.",
        footer = {
            "",
            "Examples:",
            "  pannier preview sales.yaml",
            "  pannier preview routes/*.yaml --route reload-week -n 5"
        })
final class PreviewCommand implements Callable<Integer> {
    private static final Logger LOG = LoggerFactory.getLogger("pannier");

    @Mixin
    private final RouteFiles files = new RouteFiles();

    @Mixin
    private final PropertyOptions properties = new PropertyOptions();

    @Option(
            names = {"-n", "--rows"},
            paramLabel = "COUNT",
            description = "How many rows to show (default: 20).")
    private int count = 20;

    @Option(names = "--route", paramLabel = "ID", description = "Show only this route.")
    private @Nullable String route;

    @Option(
            names = "--at",
            paramLabel = "TIME",
            description = "The run's time, such as 2024-03-01 or 2024-03-01T09:15.")
    private @Nullable String at;

    @Override
    public Integer call() throws IOException {
        if (count < 1) {
            throw new ConfigurationException("--rows must be 1 or more");
        }
        if (at != null) {
            properties.set(Settings.AT, at);
        }
        // With a state store of its own, a preview starts from the beginning and leaves no trace.
        Path scratch = Files.createTempDirectory("pannier-preview-");
        try (RouteHost host = RouteHost.start(
                        files.load(properties), properties, pannier -> pannier.setRole(Pannier.Role.INSPECTOR));
                JdbcStateStore state = JdbcStateStore.local(scratch)) {
            Engine engine = new Engine(state, scratch);
            Instant time = host.pannier().settings().runTime();
            int shown = 0;
            for (RoutePlan plan : chosen(host.pannier().plans())) {
                for (RoutePlan.Branch branch : branches(plan)) {
                    show(plan.id(), branch, engine, time);
                    shown++;
                }
            }
            if (shown == 0) {
                throw new ConfigurationException(
                        "there is nothing to preview: no route reads with files:, table: or topic:");
            }
            return 0;
        } finally {
            org.apache.camel.util.FileUtil.removeDir(scratch.toFile());
        }
    }

    private List<RoutePlan> chosen(List<RoutePlan> plans) {
        List<RoutePlan> chosen = plans.stream()
                .filter(plan -> route == null || route.equals(plan.id()))
                .toList();
        if (route != null && chosen.isEmpty()) {
            throw new ConfigurationException("there is no route " + route + "."
                    + Names.suggest(route, plans.stream().map(RoutePlan::id).toList()));
        }
        List<String> problems =
                chosen.stream().flatMap(plan -> plan.problems().stream()).toList();
        if (!problems.isEmpty()) {
            throw new ConfigurationException(String.join("\n", problems));
        }
        return chosen;
    }

    /** Stock steps may change things, so none is run: rows that pass through one are shown as they are read. */
    private static List<RoutePlan.Branch> branches(RoutePlan plan) {
        List<RoutePlan.Branch> direct = plan.branches().stream()
                .filter(branch -> branch.input().isPresent())
                .toList();
        if (direct.size() < plan.branches().size() || (direct.isEmpty() && plan.usesPannier())) {
            LOG.warn(
                    "{}: a preview does not run stock Camel steps or beans, so it cannot show what they pass on",
                    plan.id());
        }
        return !direct.isEmpty()
                ? direct
                : plan.inputs().stream()
                        .map(input ->
                                new RoutePlan.Branch(input.place(), Optional.of(input), List.of(), new DiscardSink()))
                        .toList();
    }

    private void show(String routeId, RoutePlan.Branch branch, Engine engine, Instant time) throws IOException {
        RoutePlan.Input input = branch.input().orElseThrow();
        try (Feed feed = input.feed().get()) {
            Optional<Source> source = feed.fire(time).next();
            if (source.isEmpty()) {
                LOG.info("{}: {} has no rows", routeId, feed.describe());
                return;
            }
            ActiveRun run = engine.start(
                    engine.newRun(routeId, time, source.get().variables(), true),
                    source.get().describe(),
                    ActiveRun.Readers.ONE);
            List<Step> steps = branch.steps().stream()
                    .filter(step -> !(step instanceof Throttle))
                    .toList();
            PreviewSink sink = new PreviewSink(branch.sink(), count);
            try {
                new Rows(run, run.rowsOf(source.get(), input.rejects()).source(), input.rejects(), steps).writeTo(sink);
                LOG.info("{}: {} has no rows", routeId, source.get().describe());
            } catch (PreviewSink.Enough enough) {
                LOG.info("{}: {} -> {}", routeId, source.get().describe(), sink.describe(run.run()));
                System.out.writeBytes(sink.table().getBytes(StandardCharsets.UTF_8));
                System.out.flush();
            } finally {
                run.end(Optional.empty());
            }
        }
    }
}
