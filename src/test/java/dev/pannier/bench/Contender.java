package dev.pannier.bench;

import java.util.concurrent.Callable;

/**
 * One way to do a job.
 *
 * @param prepare puts the target into its starting state before each run; not timed
 * @param result a fingerprint of what the run left, which must be the same for every contender
 */
record Contender(String name, Action prepare, Callable<Timing> work, Callable<String> result) {
    @FunctionalInterface
    interface Action {
        void run() throws Exception;
    }
}
