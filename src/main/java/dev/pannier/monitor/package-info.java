/** Health, metrics and the status page, served over HTTP. */
@NullMarked
package dev.pannier.monitor;

import org.jspecify.annotations.NullMarked;
