/** Kafka topics as source and sink, and the formats of their records. */
@NullMarked
package dev.pannier.topic;

import org.jspecify.annotations.NullMarked;
