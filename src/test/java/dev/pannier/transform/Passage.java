package dev.pannier.transform;

import dev.pannier.rows.Batches;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Schema;
import dev.pannier.run.Count;
import dev.pannier.run.Extent;
import dev.pannier.run.Load;
import dev.pannier.run.Run;
import dev.pannier.run.Step;
import dev.pannier.run.Tally;
import dev.pannier.testing.TestRows;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What came of sending rows through steps, with any number of bad rows allowed. */
public record Passage(Schema schema, List<List<Object>> rows, List<String> rejects, long filtered) {
    public static final Run RUN = new Run("run-1", "test", Instant.parse("2024-03-01T18:15:00Z"), Map.of(), false);

    public static Passage of(Schema schema, List<List<Object>> rows, Step... steps) {
        return of(TestRows.batches(schema, rows), steps);
    }

    public static Passage of(Batches input, Step... steps) {
        List<String> rejects = new ArrayList<>();
        Load load = new Load(RUN, Extent.WHOLE, "all", new Tally(), bad -> rejects.add(bad.describe()));
        Batches batches = input;
        for (Step step : steps) {
            batches = step.apply(batches, load);
        }
        return new Passage(
                batches.schema(), TestRows.rows(batches), rejects, load.tally().get(Count.FILTERED));
    }

    /** Rows of untyped text, as a CSV file without {@code columns} gives. Fields are split at {@code |}; empty is NULL. */
    public static Batches untyped(String header, String... lines) {
        Schema schema = new Schema(Stream.of(header.split("\\|"))
                .map(name -> new Column(name, ColumnType.UNTYPED))
                .toList());
        return TestRows.batches(
                schema,
                Stream.of(lines)
                        .map(line -> TestRows.row(Stream.of(line.split("\\|", -1))
                                .map(field -> field.isEmpty() ? null : field)
                                .toArray()))
                        .toList());
    }

    /** Each row as its values joined by {@code |}. */
    public List<String> lines() {
        return rows.stream()
                .map(row ->
                        row.stream().map(value -> Objects.toString(value, "")).collect(Collectors.joining("|")))
                .toList();
    }
}
