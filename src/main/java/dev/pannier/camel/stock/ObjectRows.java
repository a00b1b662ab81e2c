package dev.pannier.camel.stock;

import dev.pannier.rows.BadRow;
import dev.pannier.rows.BadValueException;
import dev.pannier.rows.Batch;
import dev.pannier.rows.BatchReader;
import dev.pannier.rows.Batches;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Origin;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Place;
import dev.pannier.rows.Row;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Vector;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Batches from the maps or lists that stock steps such as {@code sql:} and {@code unmarshal: csv} produce. */
final class ObjectRows implements BatchReader {
    private final String source;
    private final Iterator<?> records;
    private final List<String> names;
    private final List<List<@Nullable Object>> pending = new ArrayList<>();
    private long rowsBefore;
    private Schema schema = Schema.of();

    private ObjectRows(String source, Iterator<?> records, List<String> names) {
        this.source = source;
        this.records = records;
        this.names = names;
    }

    /** How the values of a list get their names. */
    interface ListNames {
        /** The names, or empty if the first list holds them. */
        Optional<List<String>> get();
    }

    /** Reads ahead by one batch, whose values tell the types. */
    static Batches read(String source, Iterator<?> records, ListNames listNames) {
        if (!records.hasNext()) {
            return Batches.of(Schema.of(), List.of());
        }
        Object first = records.next();
        Optional<List<String>> given =
                first instanceof Map<?, ?> map ? Optional.of(texts(map.keySet())) : Optional.empty();
        if (first instanceof List<?>) {
            given = listNames.get();
        } else if (given.isEmpty()) {
            throw notARow(source, first);
        }
        ObjectRows reader = new ObjectRows(source, records, given.orElseGet(() -> texts((List<?>) first)));
        if (given.isPresent()) {
            reader.pending.add(reader.values(first));
        }
        reader.fill();
        reader.schema = reader.inferSchema(first instanceof Row row ? row.schema() : Schema.of());
        return Batches.of(reader.schema, List.of(() -> reader));
    }

    private static List<String> texts(Iterable<?> values) {
        List<String> texts = new ArrayList<>();
        values.forEach(value -> texts.add(String.valueOf(value)));
        return texts;
    }

    private Schema inferSchema(Schema known) {
        List<Column> columns = new ArrayList<>();
        for (int index = 0; index < names.size(); index++) {
            int column = index;
            // camel-csv leaves a byte order mark on the first name.
            String name = names.get(column).replace("\uFEFF", "");
            ColumnType seen = pending.stream()
                    .map(row -> row.get(column))
                    .filter(Objects::nonNull)
                    .map(JavaValues::typeOf)
                    .reduce(JavaValues::wider)
                    .orElse(ColumnType.UNTYPED);
            columns.add(known.columns().stream()
                    .filter(kept -> kept.name().equals(name))
                    .filter(kept -> seen.untyped() || kept.type().kind() == seen.kind())
                    .findFirst()
                    .orElseGet(() -> new Column(name, seen)));
        }
        return new Schema(columns);
    }

    private void fill() {
        while (pending.size() < Batch.TARGET_ROWS && records.hasNext()) {
            pending.add(values(records.next()));
        }
    }

    private List<@Nullable Object> values(@Nullable Object record) {
        List<@Nullable Object> values = new ArrayList<>(names.size());
        if (record instanceof Map<?, ?> map) {
            if (map.size() != names.size() || !names.stream().allMatch(map::containsKey)) {
                throw badRow(null, null, "has the columns " + map.keySet() + " where the first row has " + names);
            }
            names.forEach(name -> values.add(JavaValues.plain(map.get(name))));
        } else if (record instanceof List<?> list) {
            if (list.size() != names.size()) {
                throw badRow(null, null, "has " + list.size() + " values for " + names.size() + " columns");
            }
            list.forEach(value -> values.add(JavaValues.plain(value)));
        } else {
            throw notARow(source, record);
        }
        return values;
    }

    @Override
    public @Nullable Batch next() {
        fill();
        if (pending.isEmpty()) {
            return null;
        }
        List<List<@Nullable Object>> rows = List.copyOf(pending);
        pending.clear();
        List<Vector> vectors = schema.columns().stream()
                .map(column -> Vector.of(column.type(), rows.size()))
                .toList();
        Origin origin = Origin.counting(source, "row", rowsBefore + 1, rows.size());
        for (List<@Nullable Object> row : rows) {
            for (int column = 0; column < vectors.size(); column++) {
                try {
                    JavaValues.add(row.get(column), vectors.get(column));
                } catch (BadValueException e) {
                    throw badRow(schema.column(column).name(), String.valueOf(row.get(column)), e.reason());
                }
            }
            rowsBefore++;
        }
        return new Batch(vectors, origin);
    }

    private PannierException badRow(@Nullable String column, @Nullable String value, String reason) {
        Place place = new Place(source, "row", rowsBefore + pending.size() + 1);
        return new PannierException(new BadRow(place, column, value, reason, "").describe());
    }

    private static PannierException notARow(String source, @Nullable Object record) {
        return new PannierException(source + " holds "
                + (record == null ? "a null" : "a " + record.getClass().getSimpleName())
                + " where a row was expected; a row is a map of column names to values");
    }
}
