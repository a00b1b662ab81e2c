package dev.pannier.table.source;

import java.time.Duration;
import java.time.Instant;

/**
 * What a database tells of the transactions that were running at some time.
 *
 * @param oldestAge how long the oldest of them had run; zero if that is not told
 * @param oldestId every writing transaction with a lower id has ended; like {@code nextId}, zero if there are no ids
 * @param nextId every transaction that had written by then has a lower id
 */
record Activity(Instant time, Duration oldestAge, long oldestId, long nextId) {
    /** Whether to give running transactions a moment to end. */
    enum Patience {
        NONE,
        BRIEF
    }

    static Activity untold() {
        return new Activity(Instant.now(), Duration.ZERO, 0, 0);
    }
}
