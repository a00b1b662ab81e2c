/** File formats and compression. */
@NullMarked
package dev.pannier.format;

import org.jspecify.annotations.NullMarked;
