/** The {@code topic:} component. */
@NullMarked
package dev.pannier.camel.topic;

import org.jspecify.annotations.NullMarked;
