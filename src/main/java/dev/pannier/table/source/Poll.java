package dev.pannier.table.source;

import dev.pannier.run.Extract;
import dev.pannier.run.Reading;
import java.io.IOException;

/** One {@link ReadMode}'s way to read a table, for one run. */
interface Poll {
    /** Begins the snapshot, and checks the options against the table. */
    Relation inspect(Snapshot snapshot);

    Extract open(Reading reading) throws IOException;
}
