package dev.pannier.transform;

import dev.pannier.rows.Batches;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Schema;
import dev.pannier.run.Load;
import dev.pannier.run.Step;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Leaves out some columns. The rest keep their order.
 *
 * @param keep whether the listed columns are the ones that stay
 * @param ignoreMissing whether a listed column may be absent from the input
 */
public record Drop(List<String> columns, boolean keep, boolean ignoreMissing) implements Step {
    @Override
    public Batches apply(Batches input, Load load) {
        Schema schema = input.schema();
        List<Integer> listed = columns.stream()
                .filter(name -> !ignoreMissing || schema.find(name).isPresent())
                .map(name -> schema.require(name, "rows:drop"))
                .toList();
        List<Integer> kept = IntStream.range(0, schema.size())
                .boxed()
                .filter(index -> listed.contains(index) == keep)
                .toList();
        if (kept.isEmpty()) {
            throw new ConfigurationException("rows:drop leaves no columns");
        }
        return input.map(
                new Schema(kept.stream().map(schema::column).toList()),
                batch -> batch.withColumns(kept.stream().map(batch::column).toList()));
    }
}
