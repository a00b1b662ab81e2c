package dev.pannier.topic;

import dev.pannier.rows.PannierException;
import java.time.Duration;

/** A moment to wait for, which changes to the wall clock do not move. */
final class Deadline {
    private static final Duration PAUSE = Duration.ofMillis(10);

    private final long start = System.nanoTime();
    private final Duration length;

    Deadline(Duration length) {
        this.length = length;
    }

    boolean hasPassed() {
        return Duration.ofNanos(System.nanoTime() - start).compareTo(length) >= 0;
    }

    /** Sleeps a moment before the caller looks again; false if it is too late for that. */
    boolean pause() {
        if (hasPassed()) {
            return false;
        }
        sleep(PAUSE);
        return true;
    }

    static void sleep(Duration time) {
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new PannierException("the run was stopped", e);
        }
    }
}
