/** CSV and TSV. */
@NullMarked
package dev.pannier.format.csv;

import org.jspecify.annotations.NullMarked;
