package dev.pannier.table.dialect;

import dev.pannier.rows.Vector;
import org.jspecify.annotations.Nullable;

/** Something that a column cannot hold. Checking first makes a bad row of what a database would cut, round or refuse. */
@FunctionalInterface
public interface Limit {
    /** Why a value that is not NULL does not fit, reading on from the value; null if it does. */
    @Nullable
    String fault(Vector values, int row);
}
