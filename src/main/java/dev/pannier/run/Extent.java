package dev.pannier.run;

/** How much of the input one run holds. */
public enum Extent {
    /** All of it, so a sink may replace what it has. */
    WHOLE,
    /** What is new since the last commit. */
    INCREMENT,
    /** One of several pieces that a stock consumer or a {@code split} delivers. */
    PIECE
}
