/** The state store: positions, ledgers, unfinished attempts and history. */
@NullMarked
package dev.pannier.state;

import org.jspecify.annotations.NullMarked;
