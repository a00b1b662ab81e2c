package dev.pannier.testing;

import dev.pannier.run.ActiveRun;
import dev.pannier.run.Engine;
import dev.pannier.run.Feed;
import dev.pannier.run.LoadReport;
import dev.pannier.run.RejectPolicy;
import dev.pannier.run.Rows;
import dev.pannier.run.Run;
import dev.pannier.run.RunListener;
import dev.pannier.run.RunReport;
import dev.pannier.run.Sink;
import dev.pannier.run.Source;
import dev.pannier.run.Step;
import dev.pannier.state.JdbcStateStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs sources into sinks through the real commit protocol and state store, without Camel. */
public final class Loads implements AutoCloseable {
    private final JdbcStateStore state;
    private final Engine engine;
    private RejectPolicy rejects = RejectPolicy.NONE_ALLOWED;
    private Instant time = Instant.parse("2024-03-01T09:15:00Z");
    private String routeId = "test";
    private boolean dryRun;
    private RunListener.Stage crashAt;

    /** Thrown between two stages of the protocol, where nothing cleans up after it: a kill, as far as state goes. */
    public static final class Crash extends Error {
        private static final long serialVersionUID = 1L;
    }

    public Loads(Path stateFolder) {
        this(JdbcStateStore.local(stateFolder), stateFolder);
    }

    public Loads(JdbcStateStore state, Path folder) {
        this.state = state;
        engine = new Engine(state, folder);
        engine.addListener(new RunListener() {
            @Override
            public void reached(Run run, Stage stage) {
                if (stage == crashAt) {
                    crashAt = null;
                    throw new Crash();
                }
            }
        });
    }

    public Engine engine() {
        return engine;
    }

    public Loads maxRejects(String limit) {
        rejects = RejectPolicy.of(limit, run -> Optional.empty());
        return this;
    }

    public Loads at(Instant runTime) {
        time = runTime;
        return this;
    }

    public Loads route(String id) {
        routeId = id;
        return this;
    }

    public Loads dryRun(boolean on) {
        dryRun = on;
        return this;
    }

    /** The next run to reach this stage ends there with {@link Crash}. */
    public Loads crashAt(RunListener.Stage stage) {
        crashAt = stage;
        return this;
    }

    /** One run, which throws if it fails. */
    public LoadReport run(Source source, Sink sink, Step... steps) {
        RunReport report = report(source, List.of(steps), List.of(sink));
        report.failure().ifPresent(Loads::rethrow);
        return report.loads().get(0);
    }

    /** Every run of one firing, whether or not they succeed. */
    public List<RunReport> fire(Feed feed, Sink... sinks) {
        try {
            List<RunReport> reports = new ArrayList<>();
            Feed.Firing firing = feed.fire(time);
            for (Optional<Source> next = firing.next(); next.isPresent(); next = firing.next()) {
                reports.add(report(next.get(), List.of(), List.of(sinks)));
            }
            return reports;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** One run into each sink in turn, stopping at the first failure. */
    public RunReport report(Source source, List<Step> steps, List<Sink> sinks) {
        ActiveRun run = engine.start(
                engine.newRun(routeId, time, source.variables(), dryRun),
                source.describe(),
                sinks.size() > 1 ? ActiveRun.Readers.SEVERAL : ActiveRun.Readers.ONE);
        Throwable failure = null;
        try {
            Rows rows = run.rowsOf(source, rejects);
            for (Step step : steps) {
                rows = rows.then(step);
            }
            sinks.forEach(rows::writeTo);
        } catch (RuntimeException | Crash e) {
            failure = e;
        }
        return run.end(Optional.ofNullable(failure));
    }

    private static void rethrow(Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        throw failure instanceof RuntimeException runtime ? runtime : new IllegalStateException(failure);
    }

    @Override
    public void close() {
        state.close();
    }
}
