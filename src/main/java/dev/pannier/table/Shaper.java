package dev.pannier.table;

import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Names;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Schema;
import dev.pannier.table.dialect.Catalog;
import dev.pannier.table.dialect.Dialect;
import dev.pannier.table.dialect.Product;
import dev.pannier.table.dialect.Session;
import dev.pannier.table.dialect.Surroundings;
import dev.pannier.table.dialect.Table;
import dev.pannier.table.dialect.TableColumn;
import dev.pannier.table.dialect.TableName;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds a load's table, and creates it or adds columns to it where that is allowed. */
final class Shaper {
    private final Session session;
    private final Dialect dialect;
    private final Catalog catalog;
    private final TableWrite write;
    private final String typedName;

    Shaper(Session session, TableWrite write, String typedName) {
        this.session = session;
        this.dialect = session.dialect();
        this.catalog = new Catalog(session.connection(), dialect);
        this.write = write;
        this.typedName = typedName;
    }

    /** Empty if the table is missing and may be created. */
    Optional<Shaped> find() throws SQLException {
        Optional<TableName> name = catalog.locate(typedName);
        if (name.isEmpty() && !write.shape().create()) {
            throw new PannierException(catalog.missing(typedName) + " Correct the name, or set create=true to make it");
        }
        return name.isEmpty() ? Optional.empty() : Optional.of(describe(name.get()));
    }

    private Shaped describe(TableName name) throws SQLException {
        Table table = dialect.describe(session.connection(), name);
        return new Shaped(table, session.inspect(table), true, Set.of());
    }

    /** The input's columns that are to be created. */
    List<Column> newColumns(Optional<Shaped> found, Schema input) {
        if (found.isPresent() && !write.shape().evolve()) {
            return List.of();
        }
        int flag = write.mode()
                .deleteFlag()
                .map(name -> input.find(name).orElse(-1))
                .orElse(-1);
        return input.columns().stream()
                .filter(column -> flag < 0 || !column.equals(input.column(flag)))
                .filter(column -> found.flatMap(shaped -> shaped.table().column(column.name()))
                        .isEmpty())
                .toList();
    }

    /** True if the column's type has to be told from its values. */
    boolean needsGuess(Column column) {
        return column.type().untyped() && chosenType(column).isEmpty();
    }

    /** The table as {@link #apply} would leave it, changing nothing. */
    Shaped plan(Optional<Shaped> found, Schema input) throws SQLException {
        List<Column> wanted = newColumns(found, input);
        List<TableColumn> added = new ArrayList<>();
        for (Column column : wanted) {
            added.add(planned(column));
        }
        if (found.isEmpty()) {
            Table table = new Table(catalog.nameForNew(typedName), added, primaryKey(wanted), List.of());
            return new Shaped(table, Surroundings.NONE, false, Set.of());
        }
        Table old = found.get().table();
        Table table = new Table(
                old.name(),
                Stream.concat(old.columns().stream(), added.stream()).toList(),
                old.primaryKey(),
                old.uniqueKeys());
        return new Shaped(
                table,
                found.get().surroundings(),
                true,
                added.stream().map(TableColumn::name).collect(Collectors.toSet()));
    }

    /** @param leftovers is told of a table or column that stays even if the load rolls back */
    Shaped apply(Optional<Shaped> seen, Schema input, Leftovers leftovers) throws SQLException {
        TableName name = seen.isPresent() ? seen.get().table().name() : catalog.nameForNew(typedName);
        session.takeTurn(name);
        Optional<Shaped> found = find();
        List<Column> columns = newColumns(found, input);
        if (found.isPresent()) {
            for (Column column : columns) {
                if (!session.rollsBackDdl()) {
                    leftovers.added(found.get().table().name(), nameOf(column));
                }
                session.execute(
                        "ALTER TABLE " + dialect.quote(found.get().table().name()) + " ADD " + definition(column));
            }
            return describe(found.get().table().name());
        }
        refuseIfTooLong(name.name());
        List<String> key = primaryKey(columns);
        List<String> parts = new ArrayList<>();
        for (Column column : columns) {
            String definition = definition(column);
            boolean needsNotNull = key.contains(nameOf(column)) && !definition.matches("(?is).*\\bNOT NULL\\b.*");
            parts.add(definition + (needsNotNull ? " NOT NULL" : ""));
        }
        if (!key.isEmpty()) {
            parts.add(key.stream().map(dialect::quote).collect(Collectors.joining(", ", "PRIMARY KEY (", ")")));
        }
        new RunsTable(session, name).forgetAll();
        if (!session.rollsBackDdl()) {
            leftovers.created(name);
        }
        session.execute(
                "CREATE TABLE " + dialect.quote(name) + " (" + String.join(", ", parts) + ")" + dialect.tableOptions());
        return describe(name);
    }

    private List<String> primaryKey(List<Column> columns) {
        Schema schema = new Schema(columns);
        if (columns.isEmpty()) {
            throw new PannierException("table " + typedName + " cannot be created from an input that has no columns");
        } else if (write.mode().isKeyed() && write.keys().isEmpty()) {
            throw new ConfigurationException(
                    "to create table " + typedName + " for mode=upsert, name the columns of its primary key in keys");
        }
        write.shape().sqlTypes().keySet().forEach(name -> schema.require(name, "sqlTypes"));
        return write.keys().stream()
                .map(key -> nameOf(schema.column(schema.require(key, "keys"))))
                .toList();
    }

    /** PostgreSQL would shorten the name without a word, and no later run would find it. */
    private void refuseIfTooLong(String name) throws SQLException {
        int most = session.connection().getMetaData().getMaxColumnNameLength();
        if (dialect.product() == Product.POSTGRESQL && name.getBytes(StandardCharsets.UTF_8).length > most) {
            throw new PannierException("the name \"" + name + "\" is longer than the " + most
                    + " bytes that PostgreSQL keeps. Choose a shorter one; rows:select renames a column");
        }
    }

    private String definition(Column column) throws SQLException {
        refuseIfTooLong(nameOf(column));
        return dialect.quote(nameOf(column)) + " "
                + chosenType(column).orElse(planned(column).sqlType());
    }

    private TableColumn planned(Column column) throws SQLException {
        ColumnType type = column.type().untyped() ? ColumnType.STRING : column.type();
        boolean isKey = write.keys().stream().anyMatch(key -> Names.fold(key).equals(Names.fold(column.name())));
        return TableColumn.planned(nameOf(column), type, dialect.sqlType(session.connection(), type, isKey));
    }

    private Optional<String> chosenType(Column column) {
        Map<String, String> types = write.shape().sqlTypes();
        return Names.find(column.name(), types.keySet(), "column").map(types::get);
    }

    private String nameOf(Column column) {
        return dialect.nameForNew(column.name().strip());
    }
}
