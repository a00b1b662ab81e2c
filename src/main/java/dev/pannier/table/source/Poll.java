package dev.pannier.table.source;

import dev.pannier.rows.Schema;
import dev.pannier.run.Extract;
import dev.pannier.run.Reading;
import java.io.IOException;

/** One {@link ReadMode}'s way to read a table, for one run. */
interface Poll {
    /** Checks the options against the table, and returns the columns that a sink would get. */
    Schema inspect();

    Extract open(Reading reading) throws IOException;
}
