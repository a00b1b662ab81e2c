package dev.pannier.table;

import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Names;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Schema;
import dev.pannier.table.dialect.Reference;
import dev.pannier.table.dialect.Surroundings;
import dev.pannier.table.dialect.Table;
import dev.pannier.table.dialect.TableColumn;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A table, and how the input's columns go into it.
 *
 * @param columns those that the input fills, in its order
 * @param sources the index in the input of each of {@code columns}
 * @param keys those of {@code columns} that identify a row; empty if the input lacks some
 * @param planned columns that a dry run only supposes to be there
 * @param takesDeletes true if the fitted batches have one more column, {@link #DELETE}
 */
record Target(
        Table table,
        Surroundings surroundings,
        List<TableColumn> columns,
        List<Integer> sources,
        List<TableColumn> keys,
        Set<String> planned,
        boolean takesDeletes) {
    /** 1 in a row that stands for the deletion of its key, and 0 in the others. */
    static final String DELETE = "pannier_delete";

    private static final Set<ColumnType.Kind> TEMPORAL =
            EnumSet.of(ColumnType.Kind.DATE, ColumnType.Kind.TIME, ColumnType.Kind.TIMESTAMP, ColumnType.Kind.INSTANT);
    private static final Set<ColumnType.Kind> NUMERIC =
            EnumSet.of(ColumnType.Kind.BOOLEAN, ColumnType.Kind.LONG, ColumnType.Kind.DOUBLE, ColumnType.Kind.DECIMAL);

    /** Matches the input to the table by name, and refuses what could never load. */
    static Target match(Shaped shaped, Schema input, boolean carriesDeletes, TableWrite write) {
        Table table = shaped.table();
        Mode mode = write.mode();
        int flag = mode.deleteFlag()
                .filter(_ -> input.size() > 0)
                .map(name -> input.require(name, "deleteFlag"))
                .orElse(-1);
        List<TableColumn> columns = new ArrayList<>();
        List<Integer> sources = new ArrayList<>();
        for (int index = 0; index < input.size(); index++) {
            Column given = input.column(index);
            if (index != flag || table.column(given.name()).isPresent()) {
                TableColumn column = counterpart(given, table);
                if (columns.stream().anyMatch(other -> other.name().equals(column.name()))) {
                    throw new PannierException("the input has two columns for " + column.name() + " of table "
                            + table.name().name() + ", \"" + given.name()
                            + "\" being the second. Drop one with rows:drop");
                }
                columns.add(column);
                sources.add(index);
            }
        }
        boolean takesDeletes = mode.isKeyed() && (carriesDeletes || flag >= 0);
        Target keyless =
                new Target(table, shaped.surroundings(), columns, sources, List.of(), shaped.planned(), takesDeletes);
        if (input.size() == 0) {
            return keyless;
        }
        Target target = new Target(
                table,
                shaped.surroundings(),
                columns,
                sources,
                keyless.chooseKeys(write),
                shaped.planned(),
                takesDeletes);
        target.refuseWhatAnInsertWould(mode);
        mode.check(target);
        return target;
    }

    private static TableColumn counterpart(Column given, Table table) {
        TableColumn column = table.column(given.name())
                .orElseThrow(() -> new PannierException("table " + table.name().name() + " has no column \""
                        + given.name() + "\"." + Names.suggest(given.name(), table.columnNames())
                        + " Leave it out with rows:drop, rename it with rows:select, or set evolve=true to add it"));
        if (TEMPORAL.contains(given.type().kind())
                && NUMERIC.contains(column.type().kind())) {
            throw new PannierException("the input's " + given + " cannot go into the " + column.type() + " column "
                    + column.name() + " of table " + table.name().name() + ". Convert it with rows:select");
        }
        return column.type().untyped() && !given.type().untyped() ? column.withType(given.type()) : column;
    }

    private List<TableColumn> chooseKeys(TableWrite write) {
        if (!write.keys().isEmpty()) {
            return write.keys().stream()
                    .map(name -> require(name, "keys"))
                    .distinct()
                    .toList();
        } else if (!write.mode().isKeyed()) {
            return loaded(table.primaryKey());
        } else if (table.primaryKey().isEmpty()) {
            throw new ConfigurationException("mode=upsert needs to know which columns identify a row, and table "
                    + name() + " has no primary key. Name them in keys");
        }
        return table.primaryKey().stream()
                .map(name -> require(name, "mode=upsert without keys uses the primary key, which"))
                .toList();
    }

    private void refuseWhatAnInsertWould(Mode mode) {
        for (TableColumn column : columns) {
            boolean onlyMatches = mode.isKeyed() && keys.contains(column);
            if (column.fill() == TableColumn.Fill.COMPUTED
                    || (column.fill() == TableColumn.Fill.SEQUENCE_ALWAYS && !onlyMatches)) {
                throw new PannierException("column " + column.name() + " of table " + name() + " is always generated by"
                        + " the database, so it takes no values. Leave it out of the input with rows:drop");
            }
        }
        for (TableColumn column : table.columns()) {
            boolean needsValue = !column.nullable() && column.fill() == TableColumn.Fill.NULL;
            if (needsValue && !loads(column.name()) && !mode.isKeyed() && !surroundings.hasTriggers()) {
                throw new PannierException("column " + column.name() + " of table " + name() + " is NOT NULL and has no"
                        + " default, but the input lacks it. Add it to the input, or compute it with rows:select");
            }
        }
    }

    String name() {
        return table.name().name();
    }

    /** The columns of the fitted batches. */
    Schema schema() {
        return new Schema(Stream.concat(
                        columns.stream().map(column -> new Column(column.name(), column.type())),
                        takesDeletes ? Stream.of(new Column(DELETE, ColumnType.LONG)) : Stream.empty())
                .toList());
    }

    boolean loads(String columnName) {
        return columns.stream().anyMatch(column -> column.name().equals(columnName));
    }

    boolean exists(TableColumn column) {
        return !planned.contains(column.name());
    }

    /** The table's column that an option names. */
    TableColumn inTable(String columnName, String option) {
        return table.column(columnName)
                .orElseThrow(() -> new ConfigurationException(option + " names the column \"" + columnName
                        + "\", which table " + name() + " lacks." + Names.suggest(columnName, table.columnNames())));
    }

    /** The loaded column that an option names. */
    TableColumn require(String columnName, String option) {
        TableColumn column = inTable(columnName, option);
        if (columns.isEmpty()) {
            return column;
        }
        return loaded(List.of(column.name())).stream()
                .findFirst()
                .orElseThrow(() -> new ConfigurationException(
                        option + " names the column " + column.name() + ", which the input lacks"));
    }

    /** Loaded columns that the table keeps unique, {@link #keys} if they are such; empty if there are none. */
    List<TableColumn> uniqueKey() {
        if (table.isUnique(keys)) {
            return keys;
        }
        return table.uniqueKeys().stream()
                .map(this::loaded)
                .filter(key -> !key.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    /** Empty unless all are loaded. */
    private List<TableColumn> loaded(List<String> names) {
        List<TableColumn> found = names.stream()
                .flatMap(name -> columns.stream().filter(column -> column.name().equals(name)))
                .toList();
        return found.size() == names.size() ? found : List.of();
    }

    boolean isItself(Reference reference) {
        return reference.child().equals(table.name());
    }

    boolean refersToItself() {
        return surroundings.references().stream().anyMatch(this::isItself);
    }
}
