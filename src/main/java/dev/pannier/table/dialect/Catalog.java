package dev.pannier.table.dialect;

import dev.pannier.rows.Names;
import dev.pannier.rows.PannierException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds tables by the name that a person typed, whatever its case. */
public final class Catalog {
    private final Connection connection;
    private final Dialect dialect;

    public Catalog(Connection connection, Dialect dialect) {
        this.connection = connection;
        this.dialect = dialect;
    }

    /** The table's exact name, if it exists. It fails if several tables could be meant. */
    public Optional<TableName> locate(String typed) throws SQLException {
        TableName wanted = TableName.parse(typed);
        Map<String, TableName> candidates = candidates(wanted);
        return Names.find(wanted.name(), candidates.keySet(), "table").map(candidates::get);
    }

    /** The table, or a failure that offers the nearest names. */
    public Table require(String typed) throws SQLException {
        Optional<TableName> found = locate(typed);
        if (found.isEmpty()) {
            throw new PannierException(missing(typed));
        }
        return dialect.describe(connection, found.get());
    }

    /** Whole sentences that say the table is not there and offer the nearest names. */
    public String missing(String typed) throws SQLException {
        TableName wanted = TableName.parse(typed);
        Map<String, TableName> candidates = candidates(wanted);
        return "there is no table " + typed + (candidates.isEmpty() ? ", nor any other." : ".")
                + Names.suggest(wanted.name(), candidates.keySet());
    }

    /** The exact name that a new table would get. */
    public TableName nameForNew(String typed) throws SQLException {
        TableName wanted = TableName.parse(typed);
        return places(wanted).getFirst().sibling(dialect.nameForNew(wanted.name()));
    }

    /** The tables and views that need no schema in front of their names, in name order within each schema. */
    public List<TableName> tables() throws SQLException {
        return List.copyOf(candidates(new TableName(null, null, "")).values());
    }

    /** The tables and views in the same schema as this name, which need not be a table's. */
    public List<TableName> tablesBeside(String typed) throws SQLException {
        return List.copyOf(candidates(TableName.parse(typed)).values());
    }

    public boolean exists(TableName exact) throws SQLException {
        return list(exact, pattern(connection, exact.name())).contains(exact);
    }

    private Map<String, TableName> candidates(TableName wanted) throws SQLException {
        Map<String, TableName> candidates = new LinkedHashMap<>();
        for (TableName place : places(wanted)) {
            list(place, "%").forEach(table -> candidates.putIfAbsent(table.name(), table));
        }
        return candidates;
    }

    /** The name in each of the schemas where it could be. */
    private List<TableName> places(TableName wanted) throws SQLException {
        DatabaseMetaData database = connection.getMetaData();
        boolean hasSchemas = database.supportsSchemasInDataManipulation();
        List<String> schemas = wanted.schema() == null
                ? dialect.searchPath(connection)
                : List.of(exactSchema(wanted.catalog(), wanted.schema(), hasSchemas));
        if (schemas.isEmpty()) {
            return List.of(wanted);
        }
        return schemas.stream()
                .map(schema -> hasSchemas || dialect.product() == Product.SQLITE
                        ? new TableName(wanted.catalog(), schema, wanted.name())
                        : new TableName(schema, null, wanted.name()))
                .toList();
    }

    private String exactSchema(@Nullable String catalog, String typed, boolean hasSchemas) throws SQLException {
        List<String> schemas = new ArrayList<>(dialect.searchPath(connection));
        DatabaseMetaData database = connection.getMetaData();
        if (dialect.product() != Product.SQLITE) {
            try (ResultSet rows = hasSchemas ? database.getSchemas(catalog, null) : database.getCatalogs()) {
                while (rows.next()) {
                    schemas.add(rows.getString(1));
                }
            }
        }
        List<String> distinct = schemas.stream().distinct().toList();
        return Names.find(typed, distinct, "schema")
                .orElseThrow(() -> new PannierException("there is no schema " + typed + "."
                        + Names.suggest(typed, distinct)
                        + " If the dot is part of the table's name, put the name in double quotes"));
    }

    private List<TableName> list(TableName place, String namePattern) throws SQLException {
        List<TableName> tables = new ArrayList<>();
        String schema = place.schema();
        try (ResultSet rows = connection
                .getMetaData()
                .getTables(place.catalog(), schema == null ? null : pattern(connection, schema), namePattern, null)) {
            while (rows.next()) {
                String kind = Objects.requireNonNullElse(rows.getString("TABLE_TYPE"), "");
                if (kind.matches("(?!SYSTEM).*(TABLE|VIEW|SYNONYM)")) {
                    tables.add(place.sibling(rows.getString("TABLE_NAME")));
                }
            }
        }
        return tables;
    }

    /** A metadata search pattern that matches only this name. */
    static String pattern(Connection connection, String name) throws SQLException {
        String escape = Objects.requireNonNullElse(connection.getMetaData().getSearchStringEscape(), "");
        return escape.isEmpty()
                ? name
                : name.replace(escape, escape + escape)
                        .replace("_", escape + "_")
                        .replace("%", escape + "%");
    }
}
