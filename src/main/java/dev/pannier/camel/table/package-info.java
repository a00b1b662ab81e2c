/** The {@code table:} component. */
@NullMarked
package dev.pannier.camel.table;

import org.jspecify.annotations.NullMarked;
