package dev.pannier.run;

/** What a source must remember between runs. */
public enum Memory {
    /** Nothing. */
    NONE,
    /** A position and a {@link Ledger}. They may lag behind the sink where a repeat is harmless. */
    LEDGER,
    /** A position and a ledger that must move with the sink's commit, since the next run sends only differences. */
    EXACT_LEDGER,
    /** A position per slot and no ledger, moving with the sink's commit. Nodes may run different slots at once. */
    OFFSETS
}
