/** Carries option values from YAML to an endpoint without passing them through Camel's URI rules. */
@NullMarked
package dev.pannier.camel.text;

import org.jspecify.annotations.NullMarked;
