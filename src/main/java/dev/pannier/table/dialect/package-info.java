/** What differs between databases: one dialect each, over a portable one. */
@NullMarked
package dev.pannier.table.dialect;

import org.jspecify.annotations.NullMarked;
