package dev.pannier.table;

import dev.pannier.rows.Batches;
import dev.pannier.rows.Column;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Names;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Spool;
import dev.pannier.run.Load;
import dev.pannier.run.Positions;
import dev.pannier.run.Repeat;
import dev.pannier.run.Run;
import dev.pannier.run.Sink;
import dev.pannier.run.Staged;
import dev.pannier.table.dialect.Catalog;
import dev.pannier.table.dialect.Session;
import dev.pannier.table.dialect.TableName;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Loads a table in one transaction. */
public final class TableSink implements Sink {
    private static final Pattern VARIABLE = Pattern.compile("\\{(\\w+)}");

    private final Database database;
    private final TableWrite write;
    private final Sessions sessions;

    public TableSink(Database database, TableWrite write) {
        TableName.parse(write.table());
        this.database = database;
        this.write = write;
        sessions = new Sessions(database, write.patience(), write.zone());
    }

    @Override
    public String describe(Run run) {
        return "table " + TableName.parse(name(run)) + " in " + database.describe();
    }

    @Override
    public String identity(Run run) {
        return database.describe() + " " + Names.fold(TableName.parse(name(run)).toString());
    }

    @Override
    public Repeat repeat() {
        return write.mode().repeat();
    }

    @Override
    public Optional<String> wholeInputOption() {
        return write.mode().replaces() ? Optional.of("mode=" + write.mode().name()) : Optional.empty();
    }

    /** The table's name with the run's variables in it. A variable's value stays within one part of the name. */
    private String name(Run run) {
        if (!VARIABLE.matcher(write.table()).find()) {
            return write.table();
        }
        return TableName.parse(write.table()).parts().stream()
                .map(part -> VARIABLE.matcher(part)
                        .replaceAll(found ->
                                Matcher.quoteReplacement(run.variables().getOrDefault(found.group(1), found.group()))))
                .map(TableName::quoteIfNeeded)
                .collect(Collectors.joining("."));
    }

    @Override
    public Optional<Positions> positions(Run run) {
        return Optional.of(stream -> looking(run, session -> {
            Catalog catalog = new Catalog(session.connection(), session.dialect());
            Optional<TableName> table = catalog.locate(name(run));
            session.awaitTurn(table.isPresent() ? table.get() : catalog.nameForNew(name(run)));
            Optional<RunsTable> runs =
                    (table.isPresent() ? table : catalog.locate(name(run))).map(found -> new RunsTable(session, found));
            return runs.isPresent() && runs.get().exists() ? runs.get().marks(stream) : Map.of();
        }));
    }

    @Override
    public void check(Run run, Optional<Schema> columns) {
        looking(run, session -> {
            write.scripts().checkFor(session);
            if (VARIABLE.matcher(name(run)).find()) {
                return Optional.empty();
            }
            Shaper shaper = new Shaper(session, write, name(run));
            Optional<Shaped> found = shaper.find();
            return columns.isEmpty()
                    ? Optional.empty()
                    : Optional.of(Target.match(shaper.plan(found, columns.get()), columns.get(), false, write));
        });
    }

    @Override
    public Batches asWritten(Batches input, Load load) {
        Target target = looking(load.run(), session -> {
            Shaper shaper = new Shaper(session, write, name(load.run()));
            return Target.match(
                    shaper.plan(shaper.find(), input.schema()), input.schema(), input.carriesDeletes(), write);
        });
        Batches fitted = Fitter.fit(input, target, write, load.rejects());
        int shown = target.columns().size();
        return fitted.map(
                new Schema(fitted.schema().columns().subList(0, shown)),
                batch -> batch.withColumns(batch.columns().subList(0, shown)));
    }

    @Override
    public Staged stage(Batches input, Load load, Consumer<String> leftovers) throws IOException {
        Run run = load.run();
        if (VARIABLE.matcher(name(run)).find()) {
            throw new ConfigurationException("table:" + write.table()
                    + " uses a variable that the source does not offer;" + " {table} is offered by a table: source");
        }
        Session session = null;
        try {
            session = run.dryRun() ? sessions.open() : sessions.openToWrite();
            write.scripts().checkFor(session);
            Shaper shaper = new Shaper(session, write, name(run));
            Optional<Shaped> found = shaper.find();
            TableName table = fill(session, shaper, found, input, load, new Leftovers(leftovers));
            return new Uncommitted(
                    sessions, session, table, found.isEmpty(), write.scripts().at(run.time(), write.zone()));
        } catch (SQLException e) {
            close(session);
            throw sessions.failure(name(run), e);
        } catch (IOException | RuntimeException | Error e) {
            close(session);
            throw e;
        }
    }

    private static void close(@Nullable Session session) {
        if (session != null) {
            session.close();
        }
    }

    private TableName fill(
            Session session, Shaper shaper, Optional<Shaped> found, Batches source, Load load, Leftovers leftovers)
            throws IOException, SQLException {
        List<Closeable> resources = new ArrayList<>();
        try {
            List<Column> added = shaper.newColumns(found, source.schema());
            Batches input = source;
            Schema typed = source.schema();
            // Adding a column locks the table, so it too waits until the source has been read.
            if (added.stream().anyMatch(shaper::needsGuess) || (found.isPresent() && !added.isEmpty())) {
                Spool spool = Spool.of(source);
                resources.add(spool);
                input = spool.batches();
                typed = NewTypes.of(
                        spool.batches(),
                        added.stream().filter(shaper::needsGuess).toList(),
                        session.dialect().product());
            }
            if (found.isPresent() && !added.isEmpty() && !session.rollsBackDdl()) {
                // No rollback would take the columns away, so whatever can fail without them goes first.
                Target planned = Target.match(shaper.plan(found, typed), input.schema(), input.carriesDeletes(), write);
                Spool fitting = Spool.of(Fitter.screen(input, planned, write, load.rejects()));
                resources.add(fitting);
                input = fitting.batches();
            }
            Shaped shaped = load.run().dryRun() || (found.isPresent() && added.isEmpty())
                    ? shaper.plan(found, typed)
                    : shaper.apply(found, typed, leftovers);
            if (!added.isEmpty()) {
                load.tally()
                        .note(
                                found.isEmpty()
                                        ? "new table"
                                        : "new columns: " + String.join(", ", new Schema(added).names()));
            }
            Target target = Target.match(shaped, input.schema(), input.carriesDeletes(), write);
            new TableLoad(session, write, load, shaped, target, leftovers::scratch, resources).write(input);
            return shaped.table().name();
        } finally {
            for (Closeable resource : resources) {
                resource.close();
            }
        }
    }

    @Override
    public void discard(List<String> leftovers) {
        Leftovers.discard(leftovers, sessions);
    }

    @FunctionalInterface
    private interface Look<T> {
        T at(Session session) throws SQLException;
    }

    private <T> T looking(Run run, Look<T> look) {
        try (Session session = sessions.open()) {
            return look.at(session);
        } catch (SQLException e) {
            throw sessions.failure(name(run), e);
        }
    }
}
