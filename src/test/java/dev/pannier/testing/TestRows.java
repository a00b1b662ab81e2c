package dev.pannier.testing;

import dev.pannier.rows.Batch;
import dev.pannier.rows.BatchReader;
import dev.pannier.rows.Batches;
import dev.pannier.rows.Origin;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Split;
import dev.pannier.rows.Vector;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/** Turns lists of boxed values into batches and back. */
public final class TestRows {
    private TestRows() {}

    /** A row that may hold nulls. */
    public static List<Object> row(Object... values) {
        return Arrays.asList(values);
    }

    /** One batch whose rows are lines of {@code source}, counted from {@code firstLine}. */
    public static Batch batch(Schema schema, String source, int firstLine, List<List<Object>> rows) {
        List<Vector> columns = new ArrayList<>();
        for (int column = 0; column < schema.size(); column++) {
            Vector vector = Vector.of(schema.column(column).type(), rows.size());
            for (List<Object> row : rows) {
                vector.add(row.get(column));
            }
            columns.add(vector);
        }
        return new Batch(columns, Origin.counting(source, "line", firstLine, rows.size()));
    }

    /** A split of full-sized batches. */
    public static Split split(Schema schema, String source, List<List<Object>> rows) {
        return () -> {
            Iterator<Integer> starts = IntStream.iterate(0, at -> at < rows.size(), at -> at + Batch.TARGET_ROWS)
                    .iterator();
            return () -> {
                if (!starts.hasNext()) {
                    return null;
                }
                int from = starts.next();
                return batch(
                        schema, source, from + 1, rows.subList(from, Math.min(rows.size(), from + Batch.TARGET_ROWS)));
            };
        };
    }

    public static Batches batches(Schema schema, List<List<Object>> rows) {
        return Batches.of(schema, List.of(split(schema, "input", rows)));
    }

    public static List<List<Object>> rows(Batch batch) {
        return IntStream.range(0, batch.size())
                .mapToObj(row -> row(
                        batch.columns().stream().map(column -> column.get(row)).toArray()))
                .toList();
    }

    public static List<List<Object>> rows(Batches batches) {
        List<List<Object>> rows = new ArrayList<>();
        try (BatchReader reader = batches.reader()) {
            for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
                rows.addAll(rows(batch));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return rows;
    }
}
