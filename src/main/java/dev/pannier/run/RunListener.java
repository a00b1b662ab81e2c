package dev.pannier.run;

/** Watches runs: for summaries, history, progress and metrics. Called on the run's own thread. */
public interface RunListener {
    /** The points of the commit protocol, in order, between which a crash leaves something different behind. */
    enum Stage {
        RECOVERED,
        STAGED,
        PREPARED,
        COMMITTED,
        PUBLISHED,
        SETTLED
    }

    default void started(Run run, String source) {}

    /** A load has begun, and its tally can be watched until the run ends. */
    default void loading(Run run, String sink, Tally tally) {}

    default void reached(Run run, Stage stage) {}

    default void ended(RunReport report) {}
}
