package dev.pannier.table;

import dev.pannier.table.dialect.Surroundings;
import dev.pannier.table.dialect.Table;
import java.util.Set;

/**
 * The table as a load finds or makes it.
 *
 * @param exists false if a dry run only supposes it to be there
 * @param planned columns that a dry run only supposes to have been added
 */
record Shaped(Table table, Surroundings surroundings, boolean exists, Set<String> planned) {}
