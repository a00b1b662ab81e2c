package dev.pannier.files;

import dev.pannier.rows.Batch;
import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.Rejects;
import dev.pannier.rows.Schema;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sorts a batch's rows by the series of files that each belongs to. Thread-safe. */
final class RowPaths {
    private final PathTemplate template;
    private final List<PathField> fields;
    private final Rejects rejects;

    private RowPaths(PathTemplate template, List<PathField> fields, Rejects rejects) {
        this.template = template;
        this.fields = fields;
        this.rejects = rejects;
    }

    /** Refuses a template whose fields these columns cannot fill. */
    static RowPaths of(PathTemplate template, Schema schema, Rejects rejects) {
        return new RowPaths(
                template,
                template.rowFields().stream()
                        .map(field -> PathField.of(field, schema, template.zone()))
                        .toList(),
                rejects);
    }

    /** Some rows of a batch, in order. */
    static final class Group {
        private int[] rows = new int[4];
        private int size;

        private void add(int row) {
            if (size == rows.length) {
                rows = Arrays.copyOf(rows, size * 4);
            }
            rows[size++] = row;
        }

        int size() {
            return size;
        }

        int row(int index) {
            return rows[index];
        }

        Batch of(Batch batch) {
            return size == batch.size() ? batch : batch.select(rows, size);
        }
    }

    /** The groups by series, in order of their first rows. A path is spelled out once per batch, not once per row. */
    Map<String, Group> group(Batch batch) {
        Map<String, Group> bySeries = new LinkedHashMap<>();
        Map<ByteBuffer, Group> byKey = new HashMap<>();
        ByteBuilder key = new ByteBuilder(32);
        for (int row = 0; row < batch.size(); row++) {
            key.setLength(0);
            for (PathField field : fields) {
                field.writeKey(batch, row, key);
            }
            Group group = byKey.get(ByteBuffer.wrap(key.array(), 0, key.length()));
            if (group == null) {
                String series = series(batch, row);
                if (series == null) {
                    continue;
                }
                group = bySeries.computeIfAbsent(series, _ -> new Group());
                byKey.put(ByteBuffer.wrap(key.toByteArray()), group);
            }
            group.add(row);
        }
        return bySeries;
    }

    /** Null if the row has been rejected. */
    private @Nullable String series(Batch batch, int row) {
        List<String> values = new ArrayList<>(fields.size());
        for (PathField field : fields) {
            String value = field.text(batch, row, rejects);
            if (value == null) {
                return null;
            }
            values.add(value);
        }
        return template.series(values);
    }
}
