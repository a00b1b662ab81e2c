/** Rows to and from the bodies that stock Camel components use. */
@NullMarked
package dev.pannier.camel.stock;

import org.jspecify.annotations.NullMarked;
