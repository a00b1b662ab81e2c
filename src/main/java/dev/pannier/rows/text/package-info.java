/** Parsing, printing and converting values, chosen once per column. */
@NullMarked
package dev.pannier.rows.text;

import org.jspecify.annotations.NullMarked;
