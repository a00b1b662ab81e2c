/** The command line: one class per command. */
@NullMarked
package dev.pannier.cli;

import org.jspecify.annotations.NullMarked;
