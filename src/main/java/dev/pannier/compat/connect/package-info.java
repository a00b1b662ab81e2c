/** Kafka Connect's connector and worker configurations. */
@NullMarked
package dev.pannier.compat.connect;

import org.jspecify.annotations.NullMarked;
