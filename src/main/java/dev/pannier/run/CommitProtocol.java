package dev.pannier.run;

import dev.pannier.rows.Batches;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.PannierException;
import dev.pannier.run.RunListener.Stage;
import java.io.IOException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lands one run's rows in one sink, whole or not at all: recover, read and stage, check, commit, settle. Every source and
 * sink goes through here, and nothing is cleaned up while an outcome is unknown.
 */
final class CommitProtocol {
    private static final Logger LOG = LoggerFactory.getLogger(CommitProtocol.class);
    private static final int TRIES = 4;
    private static final long FIRST_PAUSE_MILLIS = 500;

    private final Engine engine;
    private final ActiveRun active;
    private final Run run;
    private final Rows rows;
    private final Source source;
    private final Sink sink;
    private final StreamKey stream;
    private final Memory memory;
    private final Optional<Positions> keeper;
    private Tally tally = new Tally();

    CommitProtocol(Engine engine, ActiveRun active, Rows rows, Sink sink) {
        this.engine = engine;
        this.active = active;
        this.rows = rows;
        this.source = rows.source();
        // A run may poll one table after another.
        this.run = source.variables().isEmpty() ? active.run() : active.run().withVariables(source.variables());
        this.sink = sink;
        this.stream = new StreamKey(run.routeId(), source.identity() + cutOffs(rows), sink.identity(run));
        this.memory = source.memory(sink.repeat(source.extent()));
        this.keeper = marksMustMoveWithCommit() ? sink.positions(run) : Optional.empty();
    }

    /** Input that was read only in part must not count as loaded once the cut-off is lifted. */
    private static String cutOffs(Rows rows) {
        return rows.steps().stream()
                .flatMap(step -> step.cutOff().stream())
                .map(cutOff -> ", " + cutOff)
                .collect(Collectors.joining());
    }

    /** Between nodes even a source with no memory leaves a mark, which is what fences a stalled one. */
    private boolean leavesMarks() {
        return memory != Memory.NONE || (engine.state().isShared() && source.extent() != Extent.PIECE);
    }

    private boolean marksMustMoveWithCommit() {
        boolean mayLag = memory == Memory.LEDGER
                && sink.repeat(source.extent()) == Repeat.HARMLESS
                && !engine.state().isShared();
        return leavesMarks() && !mayLag;
    }

    LoadReport run() {
        if (source.usesUpInput() && !cutOffs(rows).isEmpty()) {
            throw new ConfigurationException(source.describe() + " is moved away once it is loaded, but a limit"
                    + " would leave some of it unread. Take out the limit or the move");
        }
        sink.refusePartial(source.extent(), source.describe());
        refuseSharedTarget();
        if (memory != Memory.NONE && !(sink instanceof HandOff)) {
            active.claim(stream, rows, sink);
        }
        if (memory != Memory.OFFSETS && source.extent() != Extent.PIECE && !run.dryRun()) {
            active.lockRoute();
        }
        for (int tries = 1; ; tries++) {
            try {
                Outcome outcome = attempt();
                return tally.report(sink.describe(run), outcome);
            } catch (TransientException e) {
                if (tries == TRIES || (!sink.canStartOver() && tally.get(Count.READ) > 0)) {
                    throw e;
                }
                LOG.warn("{}: {}; trying again", run.routeId(), Failures.describe(e));
                pause(FIRST_PAUSE_MILLIS << (tries - 1), e);
            } catch (IOException e) {
                throw new PannierException(Failures.describe(e), e);
            }
        }
    }

    private void refuseSharedTarget() {
        if (source.isOneOfSeveral() && source.extent() == Extent.WHOLE && sink.overwrites()) {
            Map<String, String> others = new HashMap<>(run.variables());
            others.replaceAll((_, value) -> value + "2");
            if (sink.identity(run.withVariables(others)).equals(stream.sink())) {
                throw new ConfigurationException(
                        "each of the source's tables would take the place of the one before in " + sink.describe(run)
                                + "; put {table} in its name");
            }
        }
    }

    LoadReport failureReport(Throwable failure) {
        Outcome outcome = Outcome.FAILED;
        if (failure instanceof UnknownOutcomeException) {
            outcome = Outcome.UNKNOWN;
        } else if (failure instanceof AfterCommitException) {
            outcome = Outcome.DONE;
        }
        return tally.report(sink.describe(run), outcome);
    }

    private Outcome attempt() throws IOException {
        tally = new Tally();
        engine.tell(listener -> listener.loading(run, sink.describe(run), tally));
        String id = active.nextAttemptId();
        Set<String> slots = source.extent() == Extent.PIECE ? Set.of(id) : source.slots();
        StartingPoint start = keeper.isPresent()
                ? StartingPoint.fromSink(engine, run, stream, slots, keeper.get())
                : StartingPoint.fromState(engine, run, stream, slots, sink);
        reached(Stage.RECOVERED);

        Attempt attempt = engine.state().begin(stream, id, slots);
        RejectLog rejects = new RejectLog(rows.rejectPolicy(), run, tally, engine.rejectFile(run, id));
        engine.liveAttempts().add(id);
        try {
            Optional<Ready> ready = stage(start, attempt, rejects);
            if (ready.isEmpty()) {
                attempt.forget();
                return Outcome.IDLE;
            }
            if (positionOutlivedTarget(ready.get().staged(), start)) {
                undo(Optional.of(ready.get().staged()), attempt);
                engine.state().clear(stream);
                return attempt();
            }
            reached(Stage.STAGED);
            if (run.dryRun()) {
                ready.get().staged().abort();
                attempt.forget();
            } else {
                commit(ready.get(), start, attempt, rejects);
            }
            return Outcome.DONE;
        } finally {
            engine.liveAttempts().remove(id);
            rejects.close();
        }
    }

    /** Positions in a sink go with it. Those in the state would leave a new target with only the latest rows. */
    private boolean positionOutlivedTarget(Staged staged, StartingPoint start) {
        return staged.madeItsTarget()
                && memory == Memory.LEDGER
                && keeper.isEmpty()
                && !start.marks().isEmpty()
                && !run.dryRun();
    }

    private record Ready(Staged staged, Advance advance) {}

    /** Reads everything into the sink's staging and checks it. Empty if there is nothing new. */
    private Optional<Ready> stage(StartingPoint start, Attempt attempt, RejectLog rejects) throws IOException {
        Staged staged = null;
        boolean shared = keeper.isPresent() || engine.state().isShared();
        Memo memo = engine.state().memo(run.routeId(), source.identity());
        try (Extract extract = source.open(new SourceReading(
                active, tally, rejects, sink.repeat(source.extent()), sink, memo, shared, start, attempt))) {
            if (extract.equals(Extract.NOTHING)) {
                return Optional.empty();
            }
            String range = extract.rangeName().orElseGet(() -> defaultRangeName(start));
            Load load = new Load(run, source.extent(), range, tally, rejects);
            staged = sink.stage(throughSteps(extract.batches(), load), load, attempt::noteLeftover);
            Map<String, String> moved = new HashMap<>(extract.finish());
            if (moved.isEmpty() && leavesMarks() && memory != Memory.OFFSETS) {
                moved.put(Source.ONLY_SLOT, start.positions().getOrDefault(Source.ONLY_SLOT, ""));
            }
            rejects.finish();
            checkEveryRowIsAccountedFor();
            return Optional.of(
                    new Ready(staged, start.advance(stream, attempt.id(), leavesMarks() ? moved : Map.of())));
        } catch (IOException | RuntimeException | Error e) {
            rollBack(Optional.ofNullable(staged), attempt, e);
            throw e;
        }
    }

    private String defaultRangeName(StartingPoint start) {
        return String.format(Locale.ROOT, "%08d-%.8s", start.nextSequence(Source.ONLY_SLOT), stream.id());
    }

    private Batches throughSteps(Batches input, Load load) {
        Batches batches = input.map(input.schema(), batch -> {
            load.tally().add(Count.READ, batch.size());
            return batch;
        });
        for (Step step : rows.steps()) {
            batches = step.apply(batches, load);
        }
        return batches;
    }

    private void checkEveryRowIsAccountedFor() {
        long accounted = tally.get(Count.WRITTEN)
                + tally.get(Count.FILTERED)
                + tally.get(Count.REJECTED)
                + tally.get(Count.SUPERSEDED);
        if (accounted != tally.get(Count.READ)) {
            throw new PannierException(tally.get(Count.READ) + " rows were read but " + accounted
                    + " were written, filtered, rejected or superseded, so nothing was published."
                    + " A step must count the rows that it leaves out");
        }
    }

    private void commit(Ready ready, StartingPoint start, Attempt attempt, RejectLog rejects) throws IOException {
        switch (ready.staged()) {
            case Staged.Publication publication -> {
                publish(publication, ready.advance(), attempt);
                rejects.deliver();
            }
            case Staged.Transaction transaction -> {
                commitTransaction(transaction, ready.advance(), attempt);
                afterTheCommit(() -> {
                    settle(ready.advance(), start, attempt);
                    rejects.deliver();
                    transaction.afterCommit();
                });
            }
        }
        reached(Stage.SETTLED);
    }

    private void publish(Staged.Publication publication, Advance advance, Attempt attempt) {
        String intent = publication.intent();
        try {
            attempt.commit(advance, Optional.of(intent));
        } catch (OvertakenException e) {
            rollBack(Optional.of(publication), attempt, e);
            throw e;
        }
        reached(Stage.COMMITTED);
        try {
            sink.publish(intent);
        } catch (LostOutputException e) {
            attempt.forget();
            throw e;
        } catch (IOException | RuntimeException e) {
            throw new PannierException(
                    Failures.describe(e) + "; the output is staged in full, and the next run finishes publishing it",
                    e);
        }
        reached(Stage.PUBLISHED);
        attempt.forget();
    }

    private void commitTransaction(Staged.Transaction transaction, Advance advance, Attempt attempt)
            throws IOException {
        boolean movesMarks = keeper.isPresent() && !advance.next().isEmpty();
        try {
            if (movesMarks) {
                attempt.prepare();
            }
        } catch (RuntimeException e) {
            rollBack(Optional.of(transaction), attempt, e);
            throw e;
        }
        reached(Stage.PREPARED);
        try {
            transaction.commit(movesMarks ? Optional.of(advance) : Optional.empty());
        } catch (UnknownOutcomeException e) {
            if (!movesMarks) {
                throw e;
            }
            askWhatHappened(advance, e);
        } catch (IOException | RuntimeException e) {
            rollBack(Optional.empty(), attempt, e);
            throw e;
        }
        reached(Stage.COMMITTED);
    }

    /** Returns if the commit happened. Trying again is safe if not, since a late commit would overtake the retry. */
    private void askWhatHappened(Advance advance, UnknownOutcomeException unknown) {
        Map<String, Mark> marks;
        try {
            marks = keeper.orElseThrow().marks(stream);
        } catch (IOException | RuntimeException e) {
            unknown.addSuppressed(e);
            throw unknown;
        }
        if (advance.next().values().stream().noneMatch(marks::containsValue)) {
            throw new TransientException("the connection was lost before the commit took effect", unknown);
        }
    }

    private void settle(Advance advance, StartingPoint start, Attempt attempt) throws IOException {
        if (advance.next().isEmpty()) {
            attempt.forget();
        } else if (keeper.isPresent()) {
            attempt.settle(advance.next());
            for (Attempt overtaken : start.undecided()) {
                sink.discard(overtaken.leftovers());
                overtaken.forget();
            }
        } else {
            attempt.commit(advance, Optional.empty());
        }
    }

    /** A failure here must not be retried or read as "nothing was written". */
    private void afterTheCommit(Work work) {
        try {
            work.run();
        } catch (IOException | RuntimeException e) {
            throw new AfterCommitException(e);
        }
    }

    /** If the sink cannot be cleaned now, the attempt stays on record so that a later run does it. */
    private void rollBack(Optional<Staged> staged, Attempt attempt, Throwable failure) {
        try {
            undo(staged, attempt);
        } catch (IOException | RuntimeException e) {
            failure.addSuppressed(e);
        }
    }

    private void undo(Optional<Staged> staged, Attempt attempt) throws IOException {
        if (staged.isPresent()) {
            staged.get().abort();
        }
        sink.discard(attempt.leftovers());
        attempt.forget();
    }

    private void reached(Stage stage) {
        LOG.debug("{}: {}", run.routeId(), stage);
        engine.tell(listener -> listener.reached(run, stage));
    }

    private static void pause(long millis, TransientException failure) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw failure;
        }
    }

    @FunctionalInterface
    private interface Work {
        void run() throws IOException;
    }
}
