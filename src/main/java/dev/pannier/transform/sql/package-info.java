/** SQL expressions: parsed once, bound once to typed columns, and evaluated a vector at a time. */
@NullMarked
package dev.pannier.transform.sql;

import org.jspecify.annotations.NullMarked;
