package dev.pannier.table.source;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Schema;
import dev.pannier.run.Extent;
import dev.pannier.run.Feed;
import dev.pannier.table.Database;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A table, a query, or a list or pattern of tables, each of which is a run of its own. */
public final class TableFeed implements Feed {
    private final Database database;
    private final TableList tables;
    private final Selection selection;
    private final ReadMode mode;

    /**
     * Connects to nothing.
     *
     * @param names names and patterns, separated by commas; with a query, only a name for its rows
     * @param exclude names and patterns to leave out
     */
    public TableFeed(Database database, String names, List<String> exclude, Selection selection, ReadMode mode) {
        this.database = database;
        this.tables = new TableList(names, exclude);
        this.selection = selection;
        this.mode = mode;
        if (selection.query().isPresent() && tables.mayBeSeveral()) {
            throw new ConfigurationException("table:" + names + " stands for several tables, but a query reads one"
                    + " set of rows; give it one name");
        }
    }

    @Override
    public String describe() {
        return TableSource.describe(tables.toString(), selection);
    }

    @Override
    public Extent extent() {
        return TableSource.extent(mode);
    }

    @Override
    public Optional<Schema> declaredSchema() {
        return Optional.empty();
    }

    @Override
    public Optional<Schema> inspect(Instant time) {
        List<Schema> schemas = sources(time).stream().map(TableSource::inspect).toList();
        return tables.mayBeSeveral() ? Optional.empty() : Optional.of(schemas.getFirst());
    }

    @Override
    public boolean fansOut() {
        return tables.mayBeSeveral();
    }

    @Override
    public Firing fire(Instant time) {
        return Firing.of(sources(time));
    }

    private List<TableSource> sources(Instant time) {
        Selection now = selection.at(time);
        if (!now.equals(selection) && !(mode instanceof ReadMode.All)) {
            throw new ConfigurationException(
                    "{run:...} in query or where needs read=all, since a position belongs to one fixed selection");
        }
        return tables.resolve(database).stream()
                .map(table -> new TableSource(database, table, now, modeFor(table), tables.mayBeSeveral()))
                .toList();
    }

    private ReadMode modeFor(String table) {
        if (!(mode instanceof ReadMode.New options) || !options.cursor().equals(List.of("primary key"))) {
            return mode;
        }
        try (Snapshot snapshot = new Snapshot(database, table, selection, TableSource.describe(table, selection))) {
            List<String> key = snapshot.begin(List.of(), List.of()).keys();
            if (key.isEmpty()) {
                throw new ConfigurationException(TableSource.describe(table, selection)
                        + " has no primary key to use as its cursor; name the column that grows with each new row");
            }
            return new ReadMode.New(key, options.keys(), options.lookBack(), options.startAfter());
        }
    }
}
