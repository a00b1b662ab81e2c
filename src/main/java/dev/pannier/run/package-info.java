/** The contracts of sources, steps and sinks, and the commit protocol that joins them. */
@NullMarked
package dev.pannier.run;

import org.jspecify.annotations.NullMarked;
