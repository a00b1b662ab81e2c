package dev.pannier.camel;

import dev.pannier.run.Count;
import dev.pannier.run.LoadReport;
import dev.pannier.run.Outcome;
import dev.pannier.run.RunListener;
import dev.pannier.run.RunReport;
import dev.pannier.run.Secrets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs one line per run. */
final class RunSummary implements RunListener {
    private static final Logger LOG = LoggerFactory.getLogger("pannier");
    private static final List<Count> SHOWN_UNLESS_ZERO = List.of(
            Count.FILTERED,
            Count.REJECTED,
            Count.SUPERSEDED,
            Count.INSERTED,
            Count.UPDATED,
            Count.UNCHANGED,
            Count.DELETED);

    private final BooleanSupplier serving;

    /** While {@code serving} schedules, a poll that finds nothing is not worth a line. */
    RunSummary(BooleanSupplier serving) {
        this.serving = serving;
    }

    @Override
    public void ended(RunReport report) {
        String line = Secrets.hide(line(report));
        if (report.failure().isPresent()) {
            LOG.error(line);
            LOG.debug(
                    "{}: the failure in full",
                    report.run().routeId(),
                    report.failure().get());
        } else if (report.outcome() == Outcome.IDLE && serving.getAsBoolean()) {
            LOG.debug(line);
        } else {
            LOG.info(line);
        }
    }

    private static String line(RunReport report) {
        String route = report.run().routeId() + (report.run().dryRun() ? " (dry run)" : "");
        String landed = report.loads().stream()
                .filter(load -> load.outcome().succeeded())
                .map(RunSummary::describe)
                .collect(Collectors.joining("; "));
        if (report.error().isPresent()) {
            String verdict = report.outcome() == Outcome.UNKNOWN ? ": outcome unknown: " : ": failed: ";
            return route + verdict + report.error().get() + (landed.isEmpty() ? "" : " (before that: " + landed + ")");
        }
        String seconds = String.format(Locale.ROOT, "%.1f", report.duration().toMillis() / 1000.0);
        return route + ": done in " + seconds + " s: " + (landed.isEmpty() ? "no step read the rows" : landed);
    }

    private static String describe(LoadReport load) {
        List<String> parts = new ArrayList<>();
        if (load.outcome() == Outcome.IDLE) {
            parts.add("nothing new for " + load.sink());
        } else {
            parts.add(load.count(Count.READ) + " read");
            parts.add(load.count(Count.WRITTEN) + " written to " + destination(load));
            SHOWN_UNLESS_ZERO.stream()
                    .filter(count -> load.count(count) > 0)
                    .forEach(count -> parts.add(load.count(count) + " " + count.label()));
        }
        parts.addAll(load.notes());
        return String.join(", ", parts);
    }

    private static String destination(LoadReport load) {
        if (load.outputs().isEmpty()) {
            return load.sink();
        }
        long more = Math.max(load.count(Count.FILES_WRITTEN), load.outputs().size()) - 1;
        return load.outputs().getFirst() + (more > 0 ? " and " + more + " more" : "");
    }
}
