package dev.pannier.table;

import dev.pannier.rows.Batches;
import dev.pannier.rows.PannierException;
import dev.pannier.run.Count;
import dev.pannier.run.Load;
import dev.pannier.run.Tally;
import dev.pannier.table.dialect.Clause;
import dev.pannier.table.dialect.Inserter;
import dev.pannier.table.dialect.Session;
import dev.pannier.table.dialect.TableColumn;
import dev.pannier.table.dialect.TableName;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** One load from its first row to its commit: the session, the target, and the steps that every mode shares. */
final class TableLoad {
    private final Session session;
    private final TableWrite write;
    private final Load load;
    private final Shaped shaped;
    private final Target target;
    private final Consumer<TableName> leftovers;
    private final List<Closeable> resources;
    private final String tableSql;
    private final Optional<String> hiddenChild;
    private boolean begun;

    /** @param resources collects what is to be closed when the rows have been written */
    TableLoad(
            Session session,
            TableWrite write,
            Load load,
            Shaped shaped,
            Target target,
            Consumer<TableName> leftovers,
            List<Closeable> resources)
            throws SQLException {
        this.session = session;
        this.write = write;
        this.load = load;
        this.shaped = shaped;
        this.target = target;
        this.leftovers = leftovers;
        this.resources = resources;
        session.expect(target.columns());
        hiddenChild = shaped.exists() && write.mode().replaces()
                ? session.hiddenChild(target.table(), shaped.surroundings())
                : Optional.empty();
        // An empty scratch table stands in for one that a dry run would have created.
        tableSql = shaped.exists()
                ? session.dialect().quote(target.table().name())
                : createScratch("target", target.columns());
    }

    /** Does everything but commit. */
    void write(Batches input) throws IOException, SQLException {
        write.mode().write(Fitter.fit(input, target, write, load.rejects()), this);
        begin();
        if (!isDryRun()) {
            Scripts.run(
                    "after", write.scripts().at(load.run().time(), write.zone()).after(), session.connection());
        }
    }

    Session session() {
        return session;
    }

    Target target() {
        return target;
    }

    /** See {@link Session#hiddenChild}. Only the modes that replace rows look for one. */
    Optional<String> hiddenChild() {
        return hiddenChild;
    }

    Tally tally() {
        return load.tally();
    }

    Instant time() {
        return load.run().time();
    }

    ZoneId zone() {
        return write.zone();
    }

    boolean isDryRun() {
        return load.run().dryRun();
    }

    String tableSql() {
        return tableSql;
    }

    /** The table's rows that meet a condition on its bare column names, as an item of FROM. */
    Clause rowsWhere(Clause condition, String alias) {
        return condition.equals(Clause.TRUE)
                ? Clause.of(tableSql + " " + alias)
                : Clause.of("(SELECT * FROM " + tableSql + " WHERE ", condition, ") " + alias);
    }

    boolean isEmpty() throws SQLException {
        return session.first(Clause.of("SELECT 1 FROM " + tableSql), _ -> true).isEmpty();
    }

    /** True if the database will not be the one to refuse a repeated key. */
    boolean mustCheckKeys() {
        return !target.keys().isEmpty() && (isDryRun() || !target.table().isUnique(target.keys()));
    }

    /** True if rows can go into the table as they arrive, without being staged. */
    boolean mayInsertDirectly() {
        return !isDryRun() && shaped.surroundings().takesBulkLoad() && !mustCheckKeys() && !target.refersToItself();
    }

    Intake.Destination destination(Inserter.Into into) throws SQLException {
        return new Intake.Destination(session.inserter(tableSql, target.columns(), into), _ -> {});
    }

    Staging stage(Batches input) throws IOException, SQLException {
        Staging staging = new Staging(this, "stage");
        Intake.pour(input, _ -> staging.destination());
        return staging;
    }

    String createScratch(String role, List<TableColumn> columns) throws SQLException {
        if (begun) {
            throw new IllegalStateException("creating a scratch table may commit the load");
        }
        return session.createScratch(role, columns, leftovers);
    }

    <T extends Closeable> T closeLater(T resource) {
        resources.add(resource);
        return resource;
    }

    /** Waits for the table's turn and runs the {@code before} SQL. Nothing may change the table until then. */
    void begin() throws SQLException {
        if (!begun && !isDryRun()) {
            session.takeTurn(target.table().name());
            Scripts.run(
                    "before",
                    write.scripts().at(load.run().time(), write.zone()).before(),
                    session.connection());
        }
        begun = true;
    }

    /** Counts the rows as written, if they are enough. */
    void received(long rows) {
        if (rows < write.minRows()) {
            throw new PannierException("the input has " + rows + " rows for table " + target.name()
                    + ", fewer than minRows=" + write.minRows() + ". Nothing was written");
        }
        tally().add(Count.WRITTEN, rows);
    }

    void receivedToReplace(long rows, boolean allowEmpty) {
        if (rows == 0 && !allowEmpty) {
            throw new PannierException(
                    "the input is empty, so mode=" + write.mode().name() + " would only delete from table "
                            + target.name() + ". Nothing was changed. If that is what you want, set allowEmpty=true");
        }
        received(rows);
    }

    void count(long inserted, long updated, long unchanged, long deleted) {
        tally().add(Count.INSERTED, inserted);
        tally().add(Count.UPDATED, updated);
        tally().add(Count.UNCHANGED, unchanged);
        tally().add(Count.DELETED, deleted);
    }
}
