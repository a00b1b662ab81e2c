package dev.pannier.transform;

import dev.pannier.rows.Batches;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Schema;
import dev.pannier.run.Load;
import dev.pannier.run.Step;
import java.util.List;
import java.util.stream.IntStream;

/** Leaves out some columns. */
public record Drop(List<String> columns) implements Step {
    @Override
    public Batches apply(Batches input, Load load) {
        Schema schema = input.schema();
        List<Integer> dropped =
                columns.stream().map(name -> schema.require(name, "rows:drop")).toList();
        List<Integer> kept = IntStream.range(0, schema.size())
                .boxed()
                .filter(index -> !dropped.contains(index))
                .toList();
        if (kept.isEmpty()) {
            throw new ConfigurationException("rows:drop leaves no columns");
        }
        return input.map(
                new Schema(kept.stream().map(schema::column).toList()),
                batch -> batch.withColumns(kept.stream().map(batch::column).toList()));
    }
}
