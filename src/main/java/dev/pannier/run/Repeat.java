package dev.pannier.run;

/** What happens when a sink is given the same rows twice. */
public enum Repeat {
    /** The target ends up the same, as with an upsert or a file of the same name. */
    HARMLESS,
    /** The rows are there twice, as with an append or a topic. */
    DUPLICATES
}
