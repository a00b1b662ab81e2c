/** Embulk's configurations: Liquid, YAML and each plugin's settings. */
@NullMarked
package dev.pannier.compat.embulk;

import org.jspecify.annotations.NullMarked;
