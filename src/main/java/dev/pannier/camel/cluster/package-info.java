/** Schedules that several nodes share, through Quartz's clustered job store. */
@NullMarked
package dev.pannier.camel.cluster;

import org.jspecify.annotations.NullMarked;
