/** Reads tables and queries: whole, past a cursor, or by comparing with the previous poll. */
@NullMarked
package dev.pannier.table.source;

import org.jspecify.annotations.NullMarked;
