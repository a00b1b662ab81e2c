/** Typed columns in batches, and the lazy streams that carry them. */
@NullMarked
package dev.pannier.rows;

import org.jspecify.annotations.NullMarked;
