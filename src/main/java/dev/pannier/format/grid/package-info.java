/** What CSV and spreadsheets share: finding the header, and gathering cells into batches. */
@NullMarked
package dev.pannier.format.grid;

import org.jspecify.annotations.NullMarked;
