package dev.pannier.table.source;

import dev.pannier.rows.Column;
import dev.pannier.rows.Schema;
import dev.pannier.table.dialect.Catalog;
import dev.pannier.table.dialect.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A table or query as it is now: its columns, and the statements that read it. */
final class Relation {
    private final ReadDialect dialect;
    private final From from;
    private final List<Field> fields;
    private final int outputs;
    private final List<String> keys;

    /** Either a table, as SQL, or a query that goes by an alias. */
    private record From(String alias, Optional<String> where, Optional<Query> query) {
        String sql(UnaryOperator<String> parameters) {
            return query.map(inner -> "(" + inner.sql(parameters) + "\n) " + alias)
                    .orElse(alias);
        }
    }

    /** A condition on a column, given as SQL, which adds the values of its parameters to the list. */
    interface Condition extends BiFunction<String, List<Object>, String> {}

    private Relation(ReadDialect dialect, From from, List<Field> fields, int outputs, List<String> keys) {
        this.dialect = dialect;
        this.from = from;
        this.fields = fields;
        this.outputs = outputs;
        this.keys = keys;
    }

    static Relation find(
            Connection connection,
            ReadDialect dialect,
            String name,
            Selection selection,
            List<String> cursor,
            List<String> keys)
            throws SQLException {
        From from;
        List<Field> all;
        List<String> primaryKey = List.of();
        if (selection.query().isPresent()) {
            Query query = Query.of(selection.query().get(), dialect.product(), cursor);
            from = new From("q", Optional.empty(), Optional.of(query));
            all = dialect.describe(connection, query.sql(_ -> dialect.standIn()));
        } else {
            Table table = new Catalog(connection, dialect.sql()).require(name);
            from = new From(dialect.sql().quote(table.name()), selection.where(), Optional.empty());
            all = dialect.describe(connection, "SELECT * FROM " + from.alias());
            primaryKey = table.primaryKey();
        }
        Schema available = schemaOf(all.stream());
        Set<Field> read = new LinkedHashSet<>(
                selection.columns().isEmpty() ? all : named(selection.columns(), "columns", all, available));
        int outputs = read.size();
        List<Field> keyFields = named(keys.isEmpty() ? primaryKey : keys, "keys", all, available);
        if (!cursor.isEmpty()) {
            read.addAll(named(cursor, "cursor", all, available));
            read.addAll(keyFields);
        }
        return new Relation(
                dialect,
                from,
                List.copyOf(read),
                outputs,
                keyFields.stream().map(Field::name).toList());
    }

    private static List<Field> named(List<String> names, String option, List<Field> all, Schema schema) {
        return names.stream().map(name -> all.get(schema.require(name, option))).toList();
    }

    private static Schema schemaOf(Stream<Field> fields) {
        return new Schema(fields.map(Field::column).toList());
    }

    ReadDialect dialect() {
        return dialect;
    }

    /** All that is read: the selected columns, and then any other that a poll needs. */
    List<Field> fields() {
        return fields;
    }

    Schema output() {
        return schemaOf(fields.stream().limit(outputs));
    }

    Schema schemaWithFaults() {
        List<Column> columns = new ArrayList<>(schemaOf(fields.stream()).columns());
        columns.add(Faults.COLUMN);
        return new Schema(columns);
    }

    /** The columns that identify a row; none if they are not known. */
    List<String> keys() {
        return keys;
    }

    List<Integer> indexesOf(List<String> names, String option) {
        Schema schema = schemaOf(fields.stream());
        return names.stream().map(name -> schema.require(name, option)).toList();
    }

    /** The query, if it has the cursor among its own conditions. */
    Optional<Query> placingCursor() {
        return from.query().filter(Query::placesCursor);
    }

    /** For a table. */
    Select none() {
        return new Select(select(from.alias(), Optional.of("1 = 0")), List.of());
    }

    Select all() {
        return asWritten((name, _) -> ":" + name);
    }

    /** In the query's own order. The function gives the SQL for a parameter, and adds its value to the list. */
    Select asWritten(BiFunction<String, List<Object>, String> parameter) {
        List<Object> values = new ArrayList<>();
        UnaryOperator<String> parameters = name -> parameter.apply(name, values);
        if (from.query().isEmpty()) {
            return new Select(select(from.alias(), Optional.empty()), values);
        }
        String query = from.query().get().sql(parameters);
        boolean readAsItIs =
                fields.stream().allMatch(field -> dialect.expression(field, "").isEmpty());
        return new Select(
                readAsItIs
                        ? query
                        : select("(" + dialect.keepingOrder(query) + "\n) " + from.alias(), Optional.empty()),
                values);
    }

    /** The rows that meet a condition on the first of these fields, in their order. */
    Select ordered(List<Field> by, Optional<Condition> condition) {
        List<Object> values = new ArrayList<>();
        String sql =
                select(from.sql(name -> ":" + name), condition.map(test -> test.apply(column(by.getFirst()), values)));
        return new Select(sql + " ORDER BY " + by.stream().map(this::column).collect(Collectors.joining(", ")), values);
    }

    private String select(String source, Optional<String> condition) {
        String conditions = Stream.concat(from.where().stream(), condition.stream())
                .map(part -> "(" + part + "\n)")
                .collect(Collectors.joining(" AND "));
        return fields.stream()
                        .map(field -> dialect.expression(field, column(field)))
                        .collect(Collectors.joining(", ", "SELECT ", " FROM " + source))
                + (conditions.isEmpty() ? "" : " WHERE " + conditions);
    }

    private String column(Field field) {
        return from.alias() + "." + dialect.sql().quote(field.name());
    }
}
