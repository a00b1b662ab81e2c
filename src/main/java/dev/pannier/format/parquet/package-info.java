/** Parquet, a page at a time. The library's own file reader holds a whole row group in memory, and its writer neither
 * encodes in parallel nor gives the same bytes twice, so only its structures and decoders are used. */
@NullMarked
package dev.pannier.format.parquet;

import org.jspecify.annotations.NullMarked;
