/** The {@code rows:} component. */
@NullMarked
package dev.pannier.camel.rows;

import org.jspecify.annotations.NullMarked;
