/** Rows as JSON objects, and files of them. */
@NullMarked
package dev.pannier.format.json;

import org.jspecify.annotations.NullMarked;
