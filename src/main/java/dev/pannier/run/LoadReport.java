package dev.pannier.run;

import java.util.List;
import java.util.Map;

/** What one sink got from a run. */
public record LoadReport(
        String sink, Outcome outcome, Map<Count, Long> counts, List<String> outputs, List<String> notes) {
    public long count(Count count) {
        return counts.getOrDefault(count, 0L);
    }
}
