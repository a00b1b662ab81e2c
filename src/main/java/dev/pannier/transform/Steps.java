package dev.pannier.transform;

import dev.pannier.rows.Batch;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.RowFaults;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Vector;
import dev.pannier.run.Count;
import dev.pannier.run.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Steps from plain Java functions, for a bean that takes {@link dev.pannier.run.Rows} and returns {@code
 * rows.then(step)}. A function is called from several threads at once, in any order, and again if the run is retried. It
 * makes a row bad by throwing {@link BadValueException}; any other exception fails the run.
 */
public final class Steps {
    private Steps() {}

    /** Keeps the rows that pass. Deletes pass without being tested. */
    public static Step filter(Predicate<Row> test) {
        return (input, load) -> input.map(input.schema(), batch -> {
            Row row = new Row(input.schema(), batch);
            RowFaults faults = new RowFaults(batch);
            boolean[] passes = new boolean[batch.size()];
            IntStream.range(0, batch.size())
                    .forEach(i -> row.visit(
                            i, faults, () -> passes[i] = batch.origin().isDelete(i) || test.test(row)));
            int rejected = faults.rejectAll(load.rejects());
            Batch kept = batch.filter(i -> passes[i]);
            load.tally().add(Count.FILTERED, (long) batch.size() - rejected - kept.size());
            return kept;
        });
    }

    /**
     * Replaces the column of this name, or adds it at the end. The function returns null or the class that {@link Vector}
     * lists for the type.
     */
    public static Step compute(String name, ColumnType type, Function<Row, @Nullable Object> value) {
        return (input, load) -> {
            Schema schema = input.schema();
            int index = schema.find(name).orElse(schema.size());
            return input.map(new Schema(with(schema.columns(), index, new Column(name, type))), batch -> {
                Row row = new Row(schema, batch);
                RowFaults faults = new RowFaults(batch);
                Vector values = Vector.of(type, batch.size());
                for (int i = 0; i < batch.size(); i++) {
                    if (!row.visit(i, faults, () -> values.add(value.apply(row)))) {
                        values.addNull();
                    }
                }
                return faults.removeFrom(batch.withColumns(with(batch.columns(), index, values)), load.rejects());
            });
        };
    }

    private static <T> List<T> with(List<T> items, int index, T item) {
        List<T> changed = new ArrayList<>(items);
        if (index < items.size()) {
            changed.set(index, item);
        } else {
            changed.add(item);
        }
        return changed;
    }
}
