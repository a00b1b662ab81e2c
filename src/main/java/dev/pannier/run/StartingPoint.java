package dev.pannier.run;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Where a load starts from, once whatever earlier attempts left unfinished has been dealt with.
 *
 * @param marks the last commit of each slot
 * @param expected the marks as their keeper holds them, for the compare-and-set
 * @param positions where to read from
 * @param undecided attempts that the sink does not show, but that a stalled node could still commit there
 */
record StartingPoint(
        Map<String, Mark> marks,
        Map<String, Mark> expected,
        Map<String, String> positions,
        boolean ledgerIsLost,
        List<Attempt> undecided) {
    /** An attempt on other slots may belong to a live node, so it is taken for dead only at this age. */
    private static final Duration PRESUMED_DEAD = Duration.ofDays(1);

    /** For positions in the state store: finishes interrupted publishes and clears away dead attempts. */
    static StartingPoint fromState(Engine engine, Run run, StreamKey stream, Set<String> slots, Sink sink)
            throws IOException {
        for (Attempt attempt : run.dryRun() ? List.<Attempt>of() : others(engine, stream)) {
            Optional<String> intent = attempt.intent();
            if (intent.isPresent()) {
                try {
                    sink.publish(intent.get());
                } catch (LostOutputException e) {
                    attempt.forget();
                    throw e;
                }
                attempt.forget();
            } else if (isRival(attempt, slots) && attempt.abandon()) {
                sink.discard(attempt.leftovers());
                attempt.forget();
            }
        }
        StateStore.Stored stored = engine.state().read(stream);
        return new StartingPoint(stored.marks(), stored.marks(), positions(stored, stored.marks()), false, List.of());
    }

    /** For positions in the sink: asks it what was committed, and brings the state store up to that. */
    static StartingPoint fromSink(Engine engine, Run run, StreamKey stream, Set<String> slots, Positions keeper)
            throws IOException {
        // Read first: marks only move forward, so a sink that shows none after this really has none.
        StateStore.Stored before = engine.state().read(stream);
        Map<String, Mark> inSink = keeper.marks(stream);
        List<Attempt> undecided = others(engine, stream).stream()
                .filter(attempt -> !settleIfShown(attempt, inSink) && isRival(attempt, slots))
                .toList();
        if (inSink.isEmpty() && before.keptInSink() && !before.marks().isEmpty()) {
            if (!run.dryRun()) {
                engine.state().clear(stream);
            }
            return new StartingPoint(inSink, inSink, before.rewind().orElse(Map.of()), false, undecided);
        }
        StateStore.Stored stored = engine.state().read(stream);
        // A route that was an upsert until now has its latest marks in the state store.
        Map<String, Mark> marks = new HashMap<>(inSink);
        if (!stored.keptInSink()) {
            stored.marks().forEach((slot, mark) -> marks.merge(slot, mark, StartingPoint::later));
        }
        boolean ledgerIsLost = stored.rewind().isEmpty() && !marks.equals(stored.marks());
        return new StartingPoint(marks, inSink, positions(stored, marks), ledgerIsLost, undecided);
    }

    /** The compare-and-set that moves these slots. */
    Advance advance(StreamKey stream, String attemptId, Map<String, String> moved) {
        Map<String, Mark> next = new HashMap<>();
        moved.forEach((slot, position) -> next.put(slot, new Mark(nextSequence(slot), attemptId, position)));
        return new Advance(stream, expected, next);
    }

    long nextSequence(String slot) {
        Mark mark = marks.get(slot);
        return mark == null ? 1 : mark.sequence() + 1;
    }

    private static Mark later(Mark inSink, Mark inState) {
        return inState.sequence() > inSink.sequence() ? inState : inSink;
    }

    private static boolean settleIfShown(Attempt attempt, Map<String, Mark> inSink) {
        Map<String, Mark> own = new HashMap<>(inSink);
        own.values().removeIf(mark -> !mark.attemptId().equals(attempt.id()));
        if (!own.isEmpty()) {
            attempt.settle(own);
        }
        return !own.isEmpty();
    }

    private static List<Attempt> others(Engine engine, StreamKey stream) {
        return engine.state().unfinished(stream).stream()
                .filter(attempt -> !engine.liveAttempts().contains(attempt.id()))
                .toList();
    }

    private static boolean isRival(Attempt attempt, Set<String> slots) {
        return !Collections.disjoint(attempt.slots(), slots)
                || attempt.startedAt().plus(PRESUMED_DEAD).isBefore(Instant.now());
    }

    private static Map<String, String> positions(StateStore.Stored stored, Map<String, Mark> marks) {
        return stored.rewind()
                .orElseGet(() -> marks.entrySet().stream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey, entry -> entry.getValue().position())));
    }
}
