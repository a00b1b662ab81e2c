package dev.pannier.cli;

import dev.pannier.camel.Pannier;
import dev.pannier.camel.RoutePlan;
import dev.pannier.rows.Schema;
import dev.pannier.run.Failures;
import dev.pannier.run.Feed;
import dev.pannier.run.Run;
import dev.pannier.run.Step;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.camel.spi.Resource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code pannier check}. */
@Command(
        description = "Check routes, connections, tables and columns, and list every fault. Writes nothing.",
        footer = {"", "Example:", "  pannier check routes/*.yaml", "", "Exit codes: 0 no fault, 2 otherwise."})
final class CheckCommand implements Callable<Integer> {
    @Mixin
    private final RouteFiles files = new RouteFiles();

    @Mixin
    private final PropertyOptions properties = new PropertyOptions();

    private final Set<String> problems = new LinkedHashSet<>();

    @Override
    public Integer call() {
        List<RoutePlan> plans;
        try (RouteHost host = startWhatLoads(new ArrayList<>(files.load(properties)))) {
            plans = host.pannier().plans();
            plans.forEach(plan -> check(plan, host.pannier().settings().runTime()));
        }
        Logger log = LoggerFactory.getLogger("pannier");
        problems.forEach(log::error);
        if (problems.isEmpty()) {
            log.info("{} {} checked, no faults", plans.size(), plans.size() == 1 ? "route" : "routes");
        }
        return problems.isEmpty() ? 0 : 2;
    }

    /** Camel stops at the first file or route that it cannot load, so each of those is noted and left out in turn. */
    private RouteHost startWhatLoads(List<Resource> routeFiles) {
        List<String> leftOut = new ArrayList<>();
        while (true) {
            try {
                return RouteHost.start(routeFiles, properties, pannier -> pannier.setRole(Pannier.Role.INSPECTOR));
            } catch (RuntimeException e) {
                RouteFault fault = Failures.find(e, RouteFault.class).orElseThrow(() -> e);
                if (!problems.add(Failures.describe(e))) {
                    throw e;
                }
                if (fault.routeId().isPresent()) {
                    leftOut.add(fault.routeId().get());
                    properties.set("camel.main.routeFilterExcludePattern", String.join(",", leftOut));
                } else {
                    routeFiles.removeIf(file -> file.getLocation().equals(fault.file()));
                }
            }
        }
    }

    private void check(RoutePlan plan, Instant time) {
        problems.addAll(plan.problems());
        Map<RoutePlan.Input, Schema> schemas = new HashMap<>();
        for (RoutePlan.Input input : plan.inputs()) {
            try (Feed feed = input.feed().get()) {
                feed.declaredSchema().ifPresent(schema -> schemas.put(input, schema));
                feed.inspect(time).ifPresent(schema -> schemas.put(input, schema));
            } catch (IOException | RuntimeException e) {
                problems.add(input.place() + ": " + Failures.describe(e));
            }
        }
        Run run = new Run("check", plan.id(), time, Map.of(), true);
        for (RoutePlan.Branch branch : plan.branches()) {
            try {
                Optional<Schema> columns = branch.input().map(schemas::get);
                for (Step step : branch.steps()) {
                    columns = columns.map(schema -> step.schemaAfter(schema, run, plan.extent()));
                }
                branch.sink().check(run, columns);
            } catch (IOException | RuntimeException e) {
                problems.add(branch.place() + ": " + Failures.describe(e));
            }
        }
    }
}
