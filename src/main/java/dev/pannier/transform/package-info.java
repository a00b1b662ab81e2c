/** Steps that filter, reshape, pace and print rows on their way to a sink. */
@NullMarked
package dev.pannier.transform;

import org.jspecify.annotations.NullMarked;
