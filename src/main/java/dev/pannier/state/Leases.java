package dev.pannier.state;

import dev.pannier.rows.PannierException;
import dev.pannier.run.Failures;
import dev.pannier.run.RouteBusyException;
import dev.pannier.run.StateStore;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Route locks between nodes: a row whose holder keeps counting. A rival watches the count, and takes over if it stands
 * still, so no clocks need agree. A holder that was only stalled is then stopped by its commit's compare-and-set.
 */
final class Leases implements RouteLocks {
    private static final Logger LOG = LoggerFactory.getLogger(Leases.class);
    private static final int BEATS_MISSED = 10;

    private final StateDatabase database;
    private final long beatMillis;
    private final ScheduledThreadPoolExecutor heart = new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().daemon().name("pannier-leases").factory());

    private record Lease(String holder, long beats) {}

    /** The connection must be this class's own, so that a long transaction cannot hold up a beat. */
    Leases(StateDatabase database, Duration takeOverAfter) {
        this.database = database;
        this.beatMillis = Math.max(1, takeOverAfter.toMillis() / BEATS_MISSED);
        heart.setRemoveOnCancelPolicy(true);
    }

    @Override
    public StateStore.Lock lock(String routeId) {
        String route = StateTables.key(routeId);
        String holder = UUID.randomUUID().toString();
        acquire(route, holder);
        Future<?> beating = heart.scheduleWithFixedDelay(
                () -> tryTo("update pannier_locks set beats = beats + 1", route, holder),
                beatMillis,
                beatMillis,
                TimeUnit.MILLISECONDS);
        return () -> {
            beating.cancel(false);
            tryTo("delete from pannier_locks", route, holder);
        };
    }

    private void acquire(String route, String holder) {
        database.update(
                "insert into pannier_locks select ?, ?, 0"
                        + " where not exists (select 1 from pannier_locks where route_key = ?)",
                route,
                holder,
                route);
        Lease first = lease(route).orElseThrow(RouteBusyException::new);
        if (first.holder().equals(holder)) {
            return;
        }
        for (int missed = 0; missed < BEATS_MISSED; missed++) {
            pause();
            if (!lease(route).equals(Optional.of(first))) {
                throw new RouteBusyException();
            }
        }
        database.update(
                "update pannier_locks set holder = ? where route_key = ? and holder = ? and beats = ?",
                holder,
                route,
                first.holder(),
                first.beats());
        if (lease(route).filter(lease -> lease.holder().equals(holder)).isEmpty()) {
            throw new RouteBusyException();
        }
    }

    private Optional<Lease> lease(String route) {
        return database
                .query(
                        "select holder, beats from pannier_locks where route_key = ?",
                        row -> new Lease(row.getString(1), row.getLong(2)),
                        route)
                .stream()
                .findFirst();
    }

    /** A lease that cannot be renewed or given back lapses by itself. */
    private void tryTo(String change, String route, String holder) {
        try {
            database.update(change + " where route_key = ? and holder = ?", route, holder);
        } catch (PannierException e) {
            LOG.debug("{}", Failures.describe(e));
        }
    }

    private void pause() {
        try {
            Thread.sleep(beatMillis);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new RouteBusyException();
        }
    }

    @Override
    public void close() {
        heart.shutdownNow();
        database.close();
    }
}
