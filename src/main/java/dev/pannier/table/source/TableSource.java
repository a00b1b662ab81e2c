package dev.pannier.table.source;

import dev.pannier.rows.Batches;
import dev.pannier.rows.Schema;
import dev.pannier.run.Extent;
import dev.pannier.run.Extract;
import dev.pannier.run.Memory;
import dev.pannier.run.Reading;
import dev.pannier.run.Repeat;
import dev.pannier.run.Source;
import dev.pannier.table.Database;
import dev.pannier.table.dialect.TableName;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** One table or query, for one run. */
final class TableSource implements Source {
    private final Database database;
    private final String table;
    private final Selection selection;
    private final ReadMode mode;
    private final boolean oneOfSeveral;
    private final Poll poll;

    TableSource(Database database, String table, Selection selection, ReadMode mode, boolean oneOfSeveral) {
        this.oneOfSeveral = oneOfSeveral;
        this.database = database;
        this.table = table;
        this.selection = selection;
        this.mode = mode;
        poll = switch (mode) {
            case ReadMode.All _ -> new AllRows();
            case ReadMode.New options -> new NewRows(options, selection.zone(), this::connect);
            case ReadMode.Changed options -> new ChangedRows(options, this::connect);
        };
    }

    static String describe(String table, Selection selection) {
        return (selection.query().isPresent() ? "query " : "table ") + table;
    }

    static Extent extent(ReadMode mode) {
        return mode instanceof ReadMode.All ? Extent.WHOLE : Extent.INCREMENT;
    }

    private Snapshot connect() {
        return new Snapshot(database, table, selection, describe());
    }

    Schema inspect() {
        try (Snapshot snapshot = connect()) {
            Relation relation = poll.inspect(snapshot);
            snapshot.check(relation);
            return relation.output();
        }
    }

    @Override
    public String describe() {
        return describe(table, selection);
    }

    /** It leaves out the choice of columns, the look-back and the first position, which do not change what was sent. */
    @Override
    public String identity() {
        String how = switch (mode) {
            case ReadMode.All _ -> "";
            case ReadMode.New options -> " by cursor " + String.join(", ", options.cursor());
            case ReadMode.Changed options ->
                " compared by " + (options.keys().isEmpty() ? "primary key" : String.join(", ", options.keys()));
        };
        String sql = selection.query().map(query -> " as " + query).orElse("")
                + selection.where().map(where -> " where " + where).orElse("");
        return describe() + " in " + database.describe() + how
                + sql.replaceAll("\\s+", " ").stripTrailing();
    }

    @Override
    public Extent extent() {
        return extent(mode);
    }

    @Override
    public Memory memory(Repeat repeat) {
        return switch (mode) {
            case ReadMode.All _ -> Memory.NONE;
            case ReadMode.New _ -> Memory.LEDGER;
            case ReadMode.Changed _ -> Memory.EXACT_LEDGER;
        };
    }

    @Override
    public boolean isOneOfSeveral() {
        return oneOfSeveral;
    }

    @Override
    public Map<String, String> variables() {
        return Map.of("table", TableName.parse(table).name());
    }

    @Override
    public Extract open(Reading reading) throws IOException {
        return poll.open(reading);
    }

    /** Streams from the database to the sink. */
    private final class AllRows implements Poll {
        @Override
        public Relation inspect(Snapshot snapshot) {
            return snapshot.begin(List.of(), List.of());
        }

        @Override
        public Extract open(Reading reading) throws IOException {
            Snapshot snapshot = connect();
            try {
                Relation relation = inspect(snapshot);
                List<Select> all = List.of(relation.all());
                Batches rows = reading.shared(snapshot.keyOf(all), () -> snapshot.read(all));
                Batches good = Faults.reject(rows, rows.schema().size() - 1, reading.rejects());
                return new Extract() {
                    @Override
                    public Batches batches() {
                        return good;
                    }

                    @Override
                    public void close() {
                        snapshot.close();
                    }
                };
            } catch (IOException | RuntimeException e) {
                snapshot.close();
                throw e;
            }
        }
    }
}
