package dev.pannier.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.pannier.camel.table.TableSinks;
import dev.pannier.rows.Batches;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Split;
import dev.pannier.run.Count;
import dev.pannier.run.Failures;
import dev.pannier.run.LoadReport;
import dev.pannier.run.Run;
import dev.pannier.run.RunListener;
import dev.pannier.run.Sink;
import dev.pannier.testing.Loads;
import dev.pannier.testing.Sql;
import dev.pannier.testing.TestRows;
import dev.pannier.testing.TestSource;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** What the parts of {@link DatabaseContract} share: an empty database, and short ways to load it. */
abstract class TableCases {
    static final String SOURCE = "in.csv";

    final TestDatabase db;
    final Sql sql;

    @TempDir
    Path folder;

    Loads loads;

    TableCases(TestDatabase db) {
        this.db = db;
        this.sql = db.sql;
    }

    @BeforeEach
    void openState() {
        loads = new Loads(folder);
    }

    @AfterEach
    void leaveNothingBehind() {
        loads.close();
        List<String> tables = db.tableNames();
        db.clear();
        assertThat(tables).noneMatch(table -> table.startsWith("pannier_tmp"));
    }

    /** The table {@code t} with an id and a name, holding these rows. */
    void createTable(String... rows) {
        sql.execute("create table t (id int primary key, name varchar(20) not null)");
        Arrays.stream(rows).forEach(row -> sql.execute("insert into t values (" + row + ")"));
    }

    List<String> contents() {
        return sql.rows("select * from t order by 1");
    }

    /** Untyped rows as a CSV file gives them: the header, then lines whose empty values are NULL. */
    static Batches text(String header, String... lines) {
        return text(header, List.of(lines));
    }

    static Batches text(String header, List<String> lines) {
        Schema schema = new Schema(Arrays.stream(header.split(","))
                .map(name -> new Column(name, ColumnType.UNTYPED))
                .toList());
        return Batches.of(schema, List.of(split(schema, SOURCE, lines)));
    }

    static Split split(Schema schema, String source, List<String> lines) {
        return TestRows.split(
                schema,
                source,
                lines.stream()
                        .map(line -> TestRows.row(Arrays.stream(line.split(",", -1))
                                .map(value -> value.isEmpty() ? null : value)
                                .toArray()))
                        .toList());
    }

    /** Lines of an id and a name, which the caller may change. */
    static List<String> numbered(int count, String name) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(id -> id + "," + name + id)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    Sink sink(String table, String... options) {
        return TableSinks.of(db.database, table, options);
    }

    LoadReport load(Batches input, String... options) {
        return loadInto("t", input, options);
    }

    LoadReport loadInto(String table, Batches input, String... options) {
        return loads.run(TestSource.of(input), sink(table, options));
    }

    /** The message of a load that must fail and leave {@code t} as it was. */
    String failure(Batches input, String... options) {
        List<String> before = contents();
        Throwable failure = catchThrowable(() -> load(input, options));
        assertThat(failure).isInstanceOf(PannierException.class);
        assertThat(contents()).containsExactlyInAnyOrderElementsOf(before);
        return Failures.describe(failure);
    }

    static String counts(LoadReport report) {
        return Stream.of(Count.INSERTED, Count.UPDATED, Count.UNCHANGED, Count.DELETED)
                .filter(count -> report.count(count) > 0)
                .map(count -> report.count(count) + " " + count.label())
                .collect(Collectors.joining(", "));
    }

    /** Runs the action when the next load has done everything but commit. */
    void whenStaged(Runnable action) {
        AtomicBoolean done = new AtomicBoolean();
        loads.engine().addListener(new RunListener() {
            @Override
            public void reached(Run run, Stage stage) {
                if (stage == Stage.STAGED && !done.getAndSet(true)) {
                    action.run();
                }
            }
        });
    }
}
