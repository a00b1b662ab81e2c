package dev.pannier.table.dialect;

import java.util.List;

/**
 * What else a write to a table sets off.
 *
 * @param references the foreign keys that point at the table
 * @param hasTriggers true if user code sees or changes the rows on their way in
 * @param takesBulkLoad true if an {@link Inserter} behaves there as a plain INSERT does, and can name a refused row
 */
public record Surroundings(List<Reference> references, boolean hasTriggers, boolean takesBulkLoad) {
    public static final Surroundings NONE = new Surroundings(List.of(), false, false);
}
