package dev.pannier.run;

import java.util.Optional;

/** A text that a route's source keeps for its next run. It belongs to no sink, and a change is durable at once. */
public interface Memo {
    Optional<String> read();

    void write(String text);

    void erase();
}
