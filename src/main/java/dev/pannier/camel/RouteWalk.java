package dev.pannier.camel;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Schema;
import dev.pannier.run.ActiveRun;
import dev.pannier.run.Extent;
import dev.pannier.run.Failures;
import dev.pannier.run.Feed;
import dev.pannier.run.Run;
import dev.pannier.run.Sink;
import dev.pannier.run.Step;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.LineNumberAware;
import org.apache.camel.NamedNode;
import org.apache.camel.Route;
import org.apache.camel.model.ChoiceDefinition;
import org.apache.camel.model.PollDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.ToDynamicDefinition;

/** Follows rows through one route's definition, and the {@code direct:} routes it calls, to find faults before any run. */
final class RouteWalk {
    private static final Set<String> KEEP_THE_BODY = Set.of(
            "log",
            "setHeader",
            "setHeaders",
            "setProperty",
            "setVariable",
            "setVariables",
            "removeHeader",
            "removeHeaders",
            "delay",
            "throttle",
            "stop",
            "transacted",
            "policy",
            "filter");
    private static final Set<String> IN_SEQUENCE = Set.of("pipeline", "step", "doTry");
    private static final Set<String> IN_PIECES = Set.of("split", "loop", "aggregate");
    private static final Set<String> ONLY_LOOK = Set.of("log", "mock");
    private static final Set<String> READ_ROWS = Set.of("split", "marshal", "convertBodyTo", "toD", "recipientList");

    private final CamelContext context;
    private final Pannier pannier;
    private final Route route;
    private final List<RoutePlan.Input> inputs = new ArrayList<>();
    private final List<RoutePlan.Branch> branches = new ArrayList<>();
    private final List<String> problems = new ArrayList<>();
    private final Set<Route> calling = new HashSet<>();
    private boolean usesPannier;
    private int readers;

    /** What is known of the body at one point of the route. */
    private record Flow(
            Optional<RoutePlan.Input> input, List<Step> steps, Optional<Schema> schema, Extent extent, String origin) {
        static Flow unknown(Extent extent, String origin) {
            return new Flow(Optional.empty(), List.of(), Optional.empty(), extent, origin);
        }
    }

    RouteWalk(CamelContext context, Pannier pannier, Route route) {
        this.context = context;
        this.pannier = pannier;
        this.route = route;
    }

    RoutePlan plan() {
        RouteDefinition definition = RoutePlanner.definition(route);
        Endpoint from = route.getEndpoint();
        Flow start = Flow.unknown(StockTriggers.extentOf(from), StockTriggers.describe(from));
        Optional<Schedule> schedule = Optional.empty();
        if (from instanceof PannierEndpoint source) {
            start = read(source, definition.getInput());
            schedule = problems.isEmpty() ? source.schedule() : schedule;
        } else if (pannier.settings().dryRun() && !StockTriggers.changesNothing(from)) {
            refuseDryRun(from, definition.getInput());
        }
        walk(definition.getOutputs(), start);
        return new RoutePlan(
                route.getRouteId(),
                start.origin(),
                from instanceof PannierEndpoint,
                usesPannier,
                start.extent(),
                readers > 1 ? ActiveRun.Readers.SEVERAL : ActiveRun.Readers.ONE,
                schedule,
                List.copyOf(inputs),
                List.copyOf(branches),
                problems.stream().distinct().toList());
    }

    private Flow walk(List<? extends ProcessorDefinition<?>> steps, Flow start) {
        Flow flow = start;
        for (ProcessorDefinition<?> step : steps) {
            flow = visit(step, flow);
        }
        return flow;
    }

    private Flow visit(ProcessorDefinition<?> step, Flow flow) {
        String kind = step.getShortName();
        Optional<Endpoint> endpoint = pannier.planner().endpointOf(step);
        if (READ_ROWS.contains(kind)) {
            readers++;
        }
        if (endpoint.isPresent() && endpoint.get() instanceof PannierEndpoint ours) {
            return kind.equals("poll") ? poll(ours, step) : send(ours, step, flow);
        } else if (endpoint.isPresent()) {
            return sendToStock(endpoint.get(), step, flow);
        } else if (step instanceof ToDynamicDefinition dynamic) {
            usesPannier |= RoutePlanner.isPannierUri(dynamic.getUri());
        }
        if (IN_SEQUENCE.contains(kind)) {
            return walk(step.getOutputs(), flow);
        } else if (IN_PIECES.contains(kind)) {
            int outside = readers;
            readers = 0;
            walk(step.getOutputs(), Flow.unknown(Extent.PIECE, kind));
            readers = Math.max(outside, readers);
            return flow;
        } else if (kind.equals("multicast")) {
            step.getOutputs().forEach(branch -> visit(branch, flow));
        } else if (step instanceof ChoiceDefinition choice) {
            choice.getWhenClauses().forEach(when -> walk(when.getOutputs(), flow));
            Optional.ofNullable(choice.getOtherwise()).ifPresent(otherwise -> walk(otherwise.getOutputs(), flow));
        } else if (step.isAbstract() && !KEEP_THE_BODY.contains(kind)) {
            // An error or completion handler, which sees whatever body there is by then.
            int outside = readers;
            walk(step.getOutputs(), Flow.unknown(Extent.WHOLE, flow.origin()));
            readers = outside;
            return flow;
        } else if (!walk(step.getOutputs(), flow).equals(flow)) {
            return Flow.unknown(flow.extent(), flow.origin());
        }
        return KEEP_THE_BODY.contains(kind) ? flow : Flow.unknown(flow.extent(), flow.origin());
    }

    private Flow poll(PannierEndpoint source, NamedNode step) {
        Flow flow = read(source, step);
        if (problems.isEmpty() && source.schedule().isPresent()) {
            note(
                    step,
                    new ConfigurationException("every and cron belong on a from:; a poll: runs when its route does"));
        }
        return flow;
    }

    private Flow read(PannierEndpoint source, NamedNode step) {
        usesPannier = true;
        try (Feed feed = source.feed()) {
            source.zoneId();
            source.schedule();
            if (step instanceof PollDefinition) {
                FeedPoller.refuseFanOut(feed);
            }
            RoutePlan.Input input =
                    new RoutePlan.Input(place(step), feed.describe(), source::feed, source.rejectPolicy());
            inputs.add(input);
            return new Flow(Optional.of(input), List.of(), feed.declaredSchema(), feed.extent(), feed.describe());
        } catch (PannierException e) {
            note(step, e);
            return Flow.unknown(Extent.WHOLE, "its source");
        }
    }

    private Flow send(PannierEndpoint endpoint, NamedNode step, Flow flow) {
        usesPannier = true;
        try {
            return switch (endpoint.target()) {
                case PannierEndpoint.Passing(Step passing) -> {
                    Run trial = new Run("check", route.getRouteId(), Instant.now(), Map.of(), true);
                    yield new Flow(
                            flow.input(),
                            Stream.concat(flow.steps().stream(), Stream.of(passing))
                                    .toList(),
                            flow.schema().map(schema -> passing.schemaAfter(schema, trial, flow.extent())),
                            flow.extent(),
                            flow.origin());
                }
                case PannierEndpoint.Landing(Sink sink) -> {
                    readers++;
                    branches.add(new RoutePlan.Branch(place(step), flow.input(), flow.steps(), sink));
                    sink.refusePartial(flow.extent(), flow.origin());
                    yield flow;
                }
            };
        } catch (PannierException e) {
            note(step, e);
            return Flow.unknown(flow.extent(), flow.origin());
        }
    }

    private Flow sendToStock(Endpoint endpoint, NamedNode step, Flow flow) {
        String scheme = StockTriggers.scheme(endpoint);
        if (ONLY_LOOK.contains(scheme)) {
            return flow;
        }
        if (scheme.equals("direct")) {
            for (Route called : context.getRoutes()) {
                if (called.getEndpoint().getEndpointBaseUri().equals(endpoint.getEndpointBaseUri())
                        && calling.add(called)) {
                    Flow after = walk(RoutePlanner.definition(called).getOutputs(), flow);
                    calling.remove(called);
                    return after;
                }
            }
        } else if (pannier.settings().dryRun() && !StockTriggers.isQuery(endpoint)) {
            refuseDryRun(endpoint, step);
        }
        readers += flow.input().isPresent() ? 1 : 0;
        return Flow.unknown(flow.extent(), flow.origin());
    }

    private void refuseDryRun(Endpoint endpoint, NamedNode step) {
        note(
                step,
                new ConfigurationException("a dry run cannot keep the stock " + StockTriggers.scheme(endpoint)
                        + ": endpoint from changing things"));
    }

    private void note(NamedNode step, PannierException problem) {
        String.valueOf(problem.getMessage())
                .lines()
                .forEach(line -> problems.add(place(step) + ": " + Failures.describe(new PannierException(line))));
    }

    private String place(LineNumberAware step) {
        String id = "route " + route.getRouteId();
        return step.getLocation() == null || step.getLineNumber() < 0
                ? id
                : step.getLocation().replaceFirst("^(file|classpath):", "") + ", line " + step.getLineNumber() + ", "
                        + id;
    }
}
