/** Other tools' configurations, translated into ordinary routes. Nothing here moves a row. */
@NullMarked
package dev.pannier.compat;

import org.jspecify.annotations.NullMarked;
