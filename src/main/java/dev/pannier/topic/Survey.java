package dev.pannier.topic;

import dev.pannier.format.json.JsonShape;
import dev.pannier.rows.Batch;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ColumnType.Kind;
import dev.pannier.rows.Schema;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** What the records that have been looked at hold: every column that any of them has, and whether any is a delete. */
final class Survey {
    private static final Set<Kind> NUMBERS = EnumSet.of(Kind.LONG, Kind.DECIMAL, Kind.DOUBLE);

    private final RecordOptions options;
    private final Map<Sorting.Layout, JsonShape> layouts = new LinkedHashMap<>();
    private boolean empty = true;
    private boolean partial;

    Survey(RecordOptions options) {
        this.options = options;
    }

    void add(Batch records) {
        empty = false;
        for (Sorting.Pile pile : new Sorting(options, records).piles()) {
            JsonShape shape = layouts.computeIfAbsent(pile.layout(), _ -> new JsonShape());
            if (options.columns().isEmpty() && pile.layout().fields().isEmpty()) {
                shape.add(pile.objects());
            }
        }
    }

    /** Notes that the range has records which were not looked at. */
    void markPartial() {
        partial = true;
    }

    boolean isPartial() {
        return partial;
    }

    boolean isEmpty() {
        return empty;
    }

    boolean hasDeletes() {
        return layouts.keySet().stream().anyMatch(layout -> layout.part() != Sorting.Part.VALUE);
    }

    /** The columns that objects of this layout have, when none are declared. */
    Schema columnsOf(Sorting.Layout layout) {
        if (!layout.fields().isEmpty()) {
            return new Schema(
                    layout.fields().stream().map(ConnectSchema.Field::column).toList());
        }
        return layouts.getOrDefault(layout, new JsonShape())
                .ofAll(options.spelling())
                .orElse(Schema.of());
    }

    /** Values decide a column's type. A key is often text for a number, so it only adds columns that no value has. */
    Schema schema() {
        return options.columns().orElseGet(() -> {
            Map<String, Column> columns = union(layout -> layout.part() == Sorting.Part.VALUE);
            union(layout -> layout.part() != Sorting.Part.VALUE).forEach(columns::putIfAbsent);
            return new Schema(List.copyOf(columns.values()));
        });
    }

    private Map<String, Column> union(Predicate<Sorting.Layout> which) {
        Map<String, Column> columns = new LinkedHashMap<>();
        layouts.keySet().stream()
                .filter(which)
                .flatMap(layout -> columnsOf(layout).columns().stream())
                .forEach(column -> columns.merge(
                        column.name(),
                        column,
                        (one, other) -> new Column(one.name(), holding(one.type(), other.type()), options.spelling())));
        return columns;
    }

    /** A type that keeps the values of both. */
    static ColumnType holding(ColumnType one, ColumnType other) {
        if (one.equals(other)) {
            return one;
        }
        return NUMBERS.contains(one.kind()) && NUMBERS.contains(other.kind())
                ? ColumnType.ANY_DECIMAL
                : ColumnType.UNTYPED;
    }
}
