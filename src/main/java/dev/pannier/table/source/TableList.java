package dev.pannier.table.source;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Names;
import dev.pannier.rows.PannierException;
import dev.pannier.table.Database;
import dev.pannier.table.dialect.Catalog;
import dev.pannier.table.dialect.Dialect;
import dev.pannier.table.dialect.Queries;
import dev.pannier.table.dialect.SqlText;
import dev.pannier.table.dialect.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The tables that a source names: {@code orders}, {@code orders,customers} or {@code shop.*}. */
final class TableList {
    private static final String OWN_TABLES = "pannier_*";

    private final List<String> items;
    private final Predicate<String> excluded;

    TableList(String names, List<String> exclude) {
        items = SqlText.items(names);
        if (items.isEmpty()) {
            throw new ConfigurationException("table: needs a name, as in table:orders");
        }
        if (!exclude.isEmpty() && items.stream().noneMatch(TableList::isPattern)) {
            throw new ConfigurationException(
                    "exclude leaves tables out of a pattern such as table:shop.*, and table:" + names + " has none");
        }
        excluded = exclude.stream().map(TableList::matcher).reduce(matcher(OWN_TABLES), Predicate::or);
    }

    boolean mayBeSeveral() {
        return items.size() > 1 || isPattern(items.getFirst());
    }

    /** Each table's name as a person would type it. Only patterns need the database. */
    List<String> resolve(Database database) {
        if (items.stream().noneMatch(TableList::isPattern)) {
            return items.stream().distinct().toList();
        }
        try (Connection connection = database.connect()) {
            List<String> tables = new ArrayList<>();
            for (String item : items) {
                List<String> found = isPattern(item) ? matching(connection, item) : List.of(item);
                if (found.isEmpty()) {
                    throw new PannierException("no table in " + database.describe() + " matches " + item);
                }
                List<String> earlier = tables.stream().map(Names::fold).toList();
                found.stream()
                        .filter(table -> !earlier.contains(Names.fold(table)))
                        .forEach(tables::add);
            }
            return List.copyOf(tables);
        } catch (SQLException e) {
            throw database.failure("cannot list the tables", e);
        }
    }

    private List<String> matching(Connection connection, String pattern) throws SQLException {
        TableName wanted = TableName.parse(pattern);
        Predicate<String> matches = matcher(wanted.name());
        List<TableName> candidates = new Catalog(connection, Dialect.of(connection))
                .tablesBeside(pattern).stream()
                        .filter(table -> matches.test(table.name()) && !excluded.test(table.name()))
                        .toList();
        List<TableName> tables = new ArrayList<>();
        for (TableName candidate : candidates) {
            if (ReadDialect.of(connection).holdsRowsOfItsOwn(connection, candidate)) {
                tables.add(candidate);
            }
        }
        Set<TableName> ordered = new LinkedHashSet<>();
        Set<TableName> visited = new HashSet<>();
        for (TableName table : tables) {
            addAfterParents(connection, table, tables, visited, ordered);
        }
        String prefix = pattern.substring(0, pattern.lastIndexOf('.') + 1);
        return ordered.stream().map(table -> prefix + typed(table.name())).toList();
    }

    /** So that a target with the same foreign keys has each row's parent first. */
    private static void addAfterParents(
            Connection connection, TableName table, List<TableName> all, Set<TableName> visited, Set<TableName> ordered)
            throws SQLException {
        if (visited.add(table)) {
            for (String parent : Queries.list(
                    connection.getMetaData().getImportedKeys(table.catalog(), table.schema(), table.name()),
                    row -> row.getString("PKTABLE_NAME"))) {
                if (all.contains(table.sibling(parent))) {
                    addAfterParents(connection, table.sibling(parent), all, visited, ordered);
                }
            }
            ordered.add(table);
        }
    }

    private static String typed(String name) {
        return name.matches("[\\p{L}\\p{N}_$-]+") ? name : '"' + name.replace("\"", "\"\"") + '"';
    }

    private static boolean isPattern(String item) {
        return item.contains("*") && !item.endsWith("\"");
    }

    private static Predicate<String> matcher(String glob) {
        String regex = Arrays.stream(glob.split("\\*", -1)).map(Pattern::quote).collect(Collectors.joining(".*"));
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL)
                .asMatchPredicate();
    }

    @Override
    public String toString() {
        return String.join(",", items);
    }
}
