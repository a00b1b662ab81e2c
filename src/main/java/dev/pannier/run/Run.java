package dev.pannier.run;

import java.time.Instant;
import java.util.Map;

/**
 * One execution of a route.
 *
 * @param time what {@code {run:...}} and windows count from: the start, read once, unless the user set another
 * @param variables names that the source offers to a sink's path or name, such as {@code table}
 * @param dryRun true if nothing may be changed; sinks still read everything and count what they would do
 */
public record Run(String id, String routeId, Instant time, Map<String, String> variables, boolean dryRun) {
    Run withVariables(Map<String, String> others) {
        return new Run(id, routeId, time, others, dryRun);
    }
}
