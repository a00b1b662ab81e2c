/** What every Pannier component shares, and how runs live inside a Camel context. */
@NullMarked
package dev.pannier.camel;

import org.jspecify.annotations.NullMarked;
