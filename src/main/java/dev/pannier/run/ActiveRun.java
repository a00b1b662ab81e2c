package dev.pannier.run;

import dev.pannier.rows.Batches;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Spool;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A run in progress. It gathers the loads into each sink, and holds what they share until it ends. */
public final class ActiveRun {
    private static final Logger LOG = LoggerFactory.getLogger(ActiveRun.class);

    /** How many times the route reads its rows. */
    public enum Readers {
        ONE,
        SEVERAL
    }

    private final Engine engine;
    private final Run run;
    private final String description;
    private final Readers readers;
    private final Instant startedAt = Instant.now();
    private final AtomicInteger attempts = new AtomicInteger();

    private final List<Source> sources = new ArrayList<>();
    private final Map<String, Spool> spools = new HashMap<>();
    private final Map<Passage, LoadReport> latest = new LinkedHashMap<>();
    private final Map<StreamKey, Passage> streams = new HashMap<>();
    private final Map<String, LoadReport> pieces = new LinkedHashMap<>();
    private final List<HandOff> handOffs = new ArrayList<>();
    private boolean ended;
    private StateStore.@Nullable Lock lock;
    private @Nullable Throwable loadFailure;

    private record Passage(Rows rows, Sink sink) {}

    ActiveRun(Engine engine, Run run, String description, Readers readers) {
        this.engine = engine;
        this.run = run;
        this.description = description;
        this.readers = readers;
    }

    public Run run() {
        return run;
    }

    /** The source's rows as part of this run, which will {@link Source#end} it. */
    public synchronized Rows rowsOf(Source source, RejectPolicy rejectPolicy) {
        if (source.extent() != Extent.PIECE) {
            sources.add(source);
        }
        return new Rows(this, source, rejectPolicy, List.of());
    }

    /** A redelivery that reaches a sink which has already committed these rows does not write them again. */
    LoadReport load(Rows rows, Sink sink) {
        Passage passage = new Passage(rows, sink);
        Optional<LoadReport> earlier = earlier(passage);
        if (earlier.isPresent()) {
            return earlier.get();
        }
        CommitProtocol protocol = new CommitProtocol(engine, this, rows, sink);
        try {
            LoadReport report = protocol.run();
            record(passage, report, null);
            return report;
        } catch (RuntimeException | Error e) {
            record(passage, protocol.failureReport(e), e);
            throw e;
        }
    }

    Batches handOff(Rows rows) {
        HandOff handOff = new HandOff();
        synchronized (this) {
            refuseIfEnded();
            handOffs.add(handOff);
        }
        return handOff.start(new CommitProtocol(engine, this, rows, handOff));
    }

    private void refuseIfEnded() {
        if (ended) {
            throw outOfReach();
        }
    }

    /** The failure for rows that are used outside their run. */
    public static PannierException outOfReach() {
        return new PannierException("these rows belong to another run; rows cannot follow an exchange to another"
                + " thread, as through seda: or wireTap, so call the other route with direct:");
    }

    private synchronized Optional<LoadReport> earlier(Passage passage) {
        refuseIfEnded();
        LoadReport earlier = latest.get(passage);
        if (earlier != null
                && earlier.outcome() == Outcome.UNKNOWN
                && passage.sink().repeat() == Repeat.DUPLICATES) {
            throw new PannierException(
                    "the commit to " + earlier.sink() + " got no answer, so this run does not send the rows again",
                    loadFailure);
        }
        return Optional.ofNullable(earlier).filter(report -> report.outcome().succeeded());
    }

    /** Pieces are summed as they go, since a split may have millions. */
    private synchronized void record(Passage passage, LoadReport report, @Nullable Throwable failure) {
        if (failure != null) {
            loadFailure = failure;
        }
        if (failure == null && passage.rows().source().extent() == Extent.PIECE) {
            latest.remove(passage);
            pieces.merge(report.sink(), report, ActiveRun::sum);
        } else {
            latest.put(passage, report);
        }
    }

    private static LoadReport sum(LoadReport first, LoadReport second) {
        Tally total = new Tally();
        total.add(first);
        total.add(second);
        return total.report(first.sink(), first.outcome().worse(second.outcome()));
    }

    /** Two branches that shared a position would each take the other's commit for its own, and skip rows. */
    synchronized void claim(StreamKey stream, Rows rows, Sink sink) {
        Passage passage = new Passage(rows, sink);
        if (!streams.computeIfAbsent(stream, _ -> passage).equals(passage)) {
            throw new ConfigurationException("two steps of this route write to " + sink.describe(run)
                    + " and cannot share its position; join them into one, or give each a route of its own");
        }
    }

    synchronized void lockRoute() {
        if (lock == null) {
            lock = engine.lock(run.routeId());
        }
    }

    String nextAttemptId() {
        return run.id() + "-" + attempts.incrementAndGet();
    }

    Batches shared(String key, Reading.Read read) throws IOException {
        if (readers == Readers.ONE) {
            return read.start();
        }
        synchronized (spools) {
            Spool spool = spools.get(key);
            if (spool == null) {
                spool = Spool.of(read.start());
                spools.put(key, spool);
            }
            return spool.batches();
        }
    }

    /**
     * Ends the run and tells the listeners.
     *
     * @param routeFailure whatever failed in the route, even if it was handled there
     */
    public RunReport end(Optional<Throwable> routeFailure) {
        synchronized (this) {
            ended = true;
        }
        Optional<Throwable> handOffFailure = releaseHandOffs(routeFailure);
        RunReport report = report(routeFailure.or(() -> handOffFailure));
        try {
            for (Source source : sources) {
                source.end(report);
            }
            for (Spool spool : spools.values()) {
                spool.close();
            }
        } catch (IOException | RuntimeException e) {
            if (report.failure().isPresent()) {
                LOG.warn("{}: {}", run.routeId(), Failures.describe(e));
            }
            report = report(report.failure().or(() -> Optional.of(e)));
        } finally {
            if (lock != null) {
                lock.close();
            }
        }
        RunReport result = report;
        engine.tell(listener -> listener.ended(result));
        return result;
    }

    /** Stock steps share one position, so it is moved once, by the last reader, if that took every row. */
    private Optional<Throwable> releaseHandOffs(Optional<Throwable> routeFailure) {
        if (handOffs.isEmpty()) {
            return Optional.empty();
        }
        HandOff last = handOffs.getLast();
        boolean commit =
                last.wasReadToTheEnd() && report(routeFailure).failure().isEmpty();
        handOffs.stream().filter(other -> !other.equals(last)).forEach(other -> other.release(false));
        LoadReport load = last.release(commit);
        if (commit || load.outcome() == Outcome.IDLE) {
            pieces.put(load.sink(), load);
        }
        return last.failure();
    }

    private synchronized RunReport report(Optional<Throwable> routeFailure) {
        List<LoadReport> loads = new ArrayList<>(pieces.values());
        loads.addAll(latest.values());
        Outcome outcome =
                loads.stream().map(LoadReport::outcome).reduce(Outcome::worse).orElse(Outcome.DONE);
        Optional<Throwable> failure = outcome.succeeded() && !(loadFailure instanceof AfterCommitException)
                ? routeFailure
                : Optional.ofNullable(loadFailure).or(() -> routeFailure);
        return new RunReport(
                run,
                description,
                startedAt,
                Duration.between(startedAt, Instant.now()),
                failure.isPresent() ? outcome.worse(Outcome.FAILED) : outcome,
                List.copyOf(loads),
                failure.map(Failures::describe),
                failure);
    }
}
