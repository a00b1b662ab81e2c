package dev.pannier.format.grid;

/** Takes records, a cell at a time. A record that is begun and never ended is dropped. */
public interface Cells {
    void begin(long line);

    void add(char[] text, int from, int count, boolean quoted);

    void end();

    /** Ends a record that could not be cut into cells. */
    void endBroken(String reason, String rawText);
}
