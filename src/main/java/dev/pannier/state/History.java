package dev.pannier.state;

import dev.pannier.rows.PannierException;
import dev.pannier.run.Count;
import dev.pannier.run.Failures;
import dev.pannier.run.LoadReport;
import dev.pannier.run.Outcome;
import dev.pannier.run.RunListener;
import dev.pannier.run.RunReport;
import dev.pannier.run.Secrets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Past runs. Of a route's polls that found nothing, only the latest is kept. */
public final class History implements RunListener {
    static final int RUNS_KEPT = 1000;

    private static final Logger LOG = LoggerFactory.getLogger(History.class);
    private static final Duration AGE_KEPT = Duration.ofDays(400);
    private static final int RUNS_BETWEEN_PRUNINGS = 50;
    private static final int LONGEST_TEXT = 4000;

    private final StateDatabase database;
    private final Map<String, Long> recorded = new ConcurrentHashMap<>();

    /** One run. The counts are those of the sink that got the most. */
    public record Entry(
            String runId,
            String route,
            Instant startedAt,
            Duration duration,
            Outcome outcome,
            long read,
            long written,
            long rejected,
            String source,
            String sinks,
            Optional<String> error) {}

    History(StateDatabase database) {
        this.database = database;
    }

    /** The latest runs of one route or of all, newest first. */
    public List<Entry> latest(Optional<String> routeId, int limit) {
        return database.query(
                "select run, route, started, millis, outcome, rows_read, rows_written, rows_rejected, source, sinks,"
                        + " failure from pannier_history" + (routeId.isPresent() ? " where route_key = ?" : "")
                        + " order by started desc, run desc" + database.limit(limit),
                History::entry,
                routeId.map(StateTables::key).stream().toArray());
    }

    private static Entry entry(ResultSet row) throws SQLException {
        return new Entry(
                row.getString(1),
                row.getString(2),
                Instant.ofEpochMilli(row.getLong(3)),
                Duration.ofMillis(row.getLong(4)),
                Outcome.valueOf(row.getString(5)),
                row.getLong(6),
                row.getLong(7),
                row.getLong(8),
                row.getString(9),
                row.getString(10),
                Optional.ofNullable(row.getString(11)));
    }

    /** A run that cannot be recorded is none the worse for it. */
    @Override
    public void ended(RunReport report) {
        if (report.run().dryRun()) {
            return;
        }
        String route = StateTables.key(report.run().routeId());
        boolean prune = recorded.merge(route, 1L, Long::sum) % RUNS_BETWEEN_PRUNINGS == 1;
        try {
            database.inTransaction(session -> {
                insert(session, route, report);
                if (prune) {
                    prune(session, route);
                }
            });
        } catch (PannierException e) {
            if (report.outcome().succeeded()) {
                LOG.warn("{}: the run is not in the history: {}", report.run().routeId(), Failures.describe(e));
            }
        }
    }

    private static void insert(Session session, String route, RunReport report) throws SQLException {
        session.update(
                "delete from pannier_history where route_key = ? and (run = ? or outcome = ?)",
                route,
                report.run().id(),
                report.outcome() == Outcome.IDLE ? Outcome.IDLE.name() : "");
        session.update(
                "insert into pannier_history values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                route,
                report.run().id(),
                report.startedAt().toEpochMilli(),
                report.duration().toMillis(),
                report.outcome().name(),
                most(report, Count.READ),
                most(report, Count.WRITTEN),
                most(report, Count.REJECTED),
                report.run().routeId(),
                storable(report.source()),
                storable(report.loads().stream().map(LoadReport::sink).collect(Collectors.joining(", "))),
                report.error().map(History::storable).orElse(null));
    }

    /** A load that failed wrote nothing, however far it had counted. */
    private static long most(RunReport report, Count count) {
        return report.loads().stream()
                .filter(load -> count != Count.WRITTEN || load.outcome().succeeded())
                .mapToLong(load -> load.count(count))
                .max()
                .orElse(0);
    }

    private static String storable(String text) {
        String hidden = Secrets.hide(text).replaceAll("\\p{Cc}", " ");
        return hidden.length() > LONGEST_TEXT ? hidden.substring(0, LONGEST_TEXT) + "..." : hidden;
    }

    private void prune(Session session, String route) throws SQLException {
        List<Long> kept = session.query(
                "select started from pannier_history where route_key = ? order by started desc"
                        + database.limit(RUNS_KEPT),
                row -> row.getLong(1),
                route);
        session.update(
                "delete from pannier_history where (route_key = ? and started < ?) or started < ?",
                route,
                kept.size() == RUNS_KEPT ? kept.get(RUNS_KEPT - 1) : 0L,
                Instant.now().minus(AGE_KEPT).toEpochMilli());
    }
}
