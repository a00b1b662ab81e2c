package dev.pannier.run;

import java.io.IOException;
import java.util.Map;

/** Positions that a sink keeps beside its data. */
@FunctionalInterface
public interface Positions {
    /** The committed mark of each slot, after waiting out any transaction in flight. Creates nothing. */
    Map<String, Mark> marks(StreamKey stream) throws IOException;
}
