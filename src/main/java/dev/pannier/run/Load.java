package dev.pannier.run;

import dev.pannier.rows.Rejects;

/**
 * One passage of a run's rows to one sink, as steps and the sink see it.
 *
 * @param rangeName file-name-safe; names what is being read unless that is the whole input, and is the same on a retry
 */
public record Load(Run run, Extent extent, String rangeName, Tally tally, Rejects rejects) {}
