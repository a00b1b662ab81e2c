package dev.pannier.rows;

import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;

/** The columns of a stream of rows, in order. */
public record Schema(List<Column> columns) {
    public Schema {
        columns = List.copyOf(columns);
        Set<String> seen = new HashSet<>();
        for (Column column : columns) {
            if (!seen.add(column.name())) {
                throw new PannierException("two columns are named \"" + column.name() + "\"; rename one");
            }
        }
    }

    public static Schema of(Column... columns) {
        return new Schema(List.of(columns));
    }

    public int size() {
        return columns.size();
    }

    public Column column(int index) {
        return columns.get(index);
    }

    public List<String> names() {
        return columns.stream().map(Column::name).toList();
    }

    /** The column's index, matched as {@link Names#find} does. */
    public OptionalInt find(String name) {
        List<String> names = names();
        return Names.find(name, names, "column")
                .map(found -> OptionalInt.of(names.indexOf(found)))
                .orElseGet(OptionalInt::empty);
    }

    /** As {@link #find}, for a column that an option names; {@code usedBy} is that option. */
    public int require(String name, String usedBy) {
        return find(name)
                .orElseThrow(() -> new ConfigurationException(usedBy + " names the column \"" + name
                        + "\", but the input has " + String.join(", ", names()) + "." + Names.suggest(name, names())));
    }

    @Override
    public String toString() {
        return columns.stream().map(Column::toString).collect(Collectors.joining(", "));
    }
}
