package dev.pannier.table.dialect;

import java.sql.SQLException;

/** Inserts a scratch table's rows, or updates those whose key is there, in one pass. */
public interface Merge {
    /** Merges the rows of S that meet the condition, and returns how many of the table's rows that updated. */
    long from(String scratch, String condition) throws SQLException;

    /** How many of the rows that were last merged had a key that was already there. */
    long matched() throws SQLException;
}
