package dev.pannier.run;

/** How a load or a run ended, from best to worst. */
public enum Outcome {
    /** There was nothing new. */
    IDLE,
    DONE,
    FAILED,
    /** A commit got no answer. The next run asks the sink before it writes. */
    UNKNOWN;

    public boolean succeeded() {
        return this == IDLE || this == DONE;
    }

    Outcome worse(Outcome other) {
        return compareTo(other) >= 0 ? this : other;
    }
}
