/** Connections to databases, and the table writer with its modes. */
@NullMarked
package dev.pannier.table;

import org.jspecify.annotations.NullMarked;
