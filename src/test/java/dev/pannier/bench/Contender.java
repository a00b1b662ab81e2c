package dev.pannier.bench;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/**
 * One way to do a job.
 *
 * @param prepare puts the target into its starting state before each run; not timed
 * @param result a fingerprint of what the run left, which must be the same for every contender
 */
record Contender(String name, Action prepare, Callable<Timing> work, Callable<String> result) {
    static List<Contender> all(Contender first, List<Contender> others) {
        return Stream.concat(Stream.of(first), others.stream()).toList();
    }

    @FunctionalInterface
    interface Action {
        void run() throws Exception;
    }
}
