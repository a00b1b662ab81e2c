package dev.pannier.monitor;

import dev.pannier.run.Outcome;
import dev.pannier.run.Secrets;
import dev.pannier.run.Source;
import dev.pannier.state.History;
import dev.pannier.state.JdbcStateStore;
import dev.pannier.state.RoutePositions;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** One page that shows how every route is doing. Text from routes, data and errors is escaped, and never put in an attribute. */
final class StatusPage {
    static final int RUNS_LOOKED_AT = 1000;

    private static final int RUNS_CHARTED = 40;
    private static final int CHART_HEIGHT = 40;
    private static final String HEAD = """
            <!doctype html>
            <html lang="en">
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta http-equiv="refresh" content="10">
            <link rel="icon" href="data:,">
            <title>Pannier</title>
            <style>
            :root { color-scheme: light dark; --good: #1a7f4b; --bad: #c62f2f; --busy: #2563c9; --dim: #6b7280; }
            @media (prefers-color-scheme: dark) { :root { --good: #4cc38a; --bad: #ff7b72; --busy: #79b0ff; --dim: #9ca3af; } }
            body { font: 15px/1.45 system-ui, sans-serif; margin: 0 auto; padding: 1rem; max-width: 76rem; }
            h1 { font-size: 1.4rem; margin: 0; }
            header p, dt, figcaption { color: var(--dim); }
            header p { margin: .2rem 0 1rem; }
            main { display: grid; gap: 1rem; grid-template-columns: repeat(auto-fill, minmax(min(26rem, 100%), 1fr)); }
            section { border: 1px solid #8885; border-radius: 8px; padding: 1rem; overflow-wrap: anywhere; }
            h2 { font-size: 1.05rem; margin: 0 0 .6rem; display: flex; gap: 1rem; justify-content: space-between; }
            h2 span + span { white-space: nowrap; font-size: .9rem; }
            dl { display: grid; grid-template-columns: max-content 1fr; gap: .2rem .8rem; margin: 0; }
            dd { margin: 0; white-space: pre-line; }
            figure { margin: .8rem 0 0; font-size: .85rem; }
            svg { display: block; width: 100%; height: 48px; border-bottom: 1px solid #8885; fill: currentColor; }
            .done { color: var(--good); } .failed, .unknown { color: var(--bad); }
            .running { color: var(--busy); } .idle, .waiting { color: var(--dim); }
            </style>
            """;

    private final List<WatchedRoute> routes;
    private final JdbcStateStore state;
    private final DateTimeFormatter time;
    private final Predicate<String> running;

    StatusPage(List<WatchedRoute> routes, JdbcStateStore state, ZoneId zone, Predicate<String> running) {
        this.routes = routes;
        this.state = state;
        this.time =
                DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT).withZone(zone);
        this.running = running;
    }

    String render() {
        List<RoutePositions.Stream> streams = state.positions().list();
        String zone =
                time.getZone().getId().equals("Z") ? "UTC" : time.getZone().getId();
        return HEAD + "<header><h1>Pannier</h1><p>As of " + time.format(Instant.now()) + " " + escape(zone)
                + "</p></header>\n<main>\n"
                + routes.stream().map(route -> section(route, streams)).collect(Collectors.joining())
                + "</main>\n</html>\n";
    }

    private String section(WatchedRoute route, List<RoutePositions.Stream> streams) {
        List<History.Entry> runs = state.history().latest(Optional.of(route.id()), RUNS_LOOKED_AT);
        Optional<History.Entry> last = runs.stream().findFirst();
        String status = running.test(route.id())
                ? "running"
                : last.map(run -> name(run.outcome())).orElse("waiting");
        String error = runs.stream()
                .filter(run -> run.error().isPresent())
                .findFirst()
                .map(run -> time.format(run.startedAt()) + "\n" + run.error().orElseThrow())
                .orElse("");
        return "<section><h2><span>" + escape(route.id()) + "</span> <span class=" + status + ">" + status
                + "</span></h2><dl>"
                + fact("Source", route.source())
                + fact("Sink", String.join("\n", route.sinks()))
                + fact("Schedule", route.schedule())
                + fact(
                        "Next run",
                        route.nextRun()
                                .apply(last.map(History.Entry::startedAt))
                                .map(time::format)
                                .orElse(""))
                + fact("Last run", last.map(this::describe).orElse("none yet"))
                + fact("Position", positions(route, streams))
                + fact("Latest error", error)
                + "</dl>" + chart(runs.stream().limit(RUNS_CHARTED).toList()) + "</section>\n";
    }

    private static String positions(WatchedRoute route, List<RoutePositions.Stream> streams) {
        return streams.stream()
                .filter(stream -> stream.route().equals(route.id()))
                .flatMap(stream -> stream.positions().entrySet().stream())
                .filter(slot -> !slot.getValue().isEmpty())
                .map(slot -> (slot.getKey().equals(Source.ONLY_SLOT) ? "" : "partition " + slot.getKey() + ": ")
                        + slot.getValue().lines().findFirst().orElse(""))
                .distinct()
                .collect(Collectors.joining("\n"));
    }

    private String describe(History.Entry run) {
        String result = switch (run.outcome()) {
            case IDLE -> "nothing new";
            case DONE ->
                String.format(
                                Locale.ROOT,
                                "%,d rows in %.1f s",
                                run.written(),
                                run.duration().toMillis() / 1000.0)
                        + (run.rejected() == 0 ? "" : String.format(Locale.ROOT, ", %,d rejected", run.rejected()));
            case FAILED, UNKNOWN -> name(run.outcome());
        };
        return time.format(run.startedAt()) + ", " + result;
    }

    /** A bar per run, newest on the right, as tall as its rows; a failed run's is as tall as the chart. */
    private String chart(List<History.Entry> newestFirst) {
        if (newestFirst.isEmpty()) {
            return "";
        }
        long most = newestFirst.stream().mapToLong(History.Entry::written).max().orElse(0);
        StringBuilder bars = new StringBuilder();
        for (int age = 0; age < newestFirst.size(); age++) {
            History.Entry run = newestFirst.get(age);
            long height = run.outcome().succeeded()
                    ? Math.max(2, run.written() * CHART_HEIGHT / Math.max(1, most))
                    : CHART_HEIGHT;
            bars.append(String.format(
                    Locale.ROOT,
                    "<rect class=%s x=%d y=%d width=8 height=%d><title>%s</title></rect>",
                    name(run.outcome()),
                    (RUNS_CHARTED - 1 - age) * 10,
                    CHART_HEIGHT - height,
                    height,
                    escape(describe(run))));
        }
        long failed =
                newestFirst.stream().filter(run -> !run.outcome().succeeded()).count();
        String caption = String.format(
                Locale.ROOT, "Rows per run, up to %,d; %d of the last %d failed", most, failed, newestFirst.size());
        return "<figure><svg role=img aria-label=\"" + caption + "\" preserveAspectRatio=none viewBox=\"0 0 "
                + RUNS_CHARTED * 10 + " " + CHART_HEIGHT + "\">" + bars + "</svg><figcaption>" + caption
                + "</figcaption></figure>";
    }

    private static String fact(String label, String text) {
        return text.isEmpty() ? "" : "<dt>" + label + "</dt><dd>" + escape(text) + "</dd>";
    }

    private static String name(Outcome outcome) {
        return outcome.name().toLowerCase(Locale.ROOT);
    }

    private static String escape(String text) {
        return Secrets.hide(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }
}
