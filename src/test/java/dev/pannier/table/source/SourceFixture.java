package dev.pannier.table.source;

import dev.pannier.run.LoadReport;
import dev.pannier.run.Repeat;
import dev.pannier.run.RunReport;
import dev.pannier.run.Sink;
import dev.pannier.table.Database;
import dev.pannier.table.dialect.SqlText;
import dev.pannier.testing.Loads;
import dev.pannier.testing.Sql;
import dev.pannier.testing.TestSink;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A new database to read, and a sink in memory that a repeated row would show in. */
abstract class SourceFixture {
    static final ReadMode ALL = new ReadMode.All();
    static final Selection EVERYTHING = selection(null, "", null);

    @TempDir
    Path folder;

    Sql db;
    Loads loads;
    TestSink sink = new TestSink("append", Repeat.DUPLICATES);
    LoadReport lastLoad;

    abstract String newDatabase();

    /** Turns the tests' standard SQL into this database's. */
    String translate(String sql) {
        return sql;
    }

    @BeforeEach
    void open() {
        db = new Sql(newDatabase());
        loads = new Loads(folder.resolve("state"));
    }

    @AfterEach
    void close() {
        loads.close();
    }

    void sql(String... statements) {
        db.execute(List.of(statements).stream().map(this::translate).toArray(String[]::new));
    }

    static Selection selection(String query, String columns, String where) {
        return new Selection(
                Optional.ofNullable(query),
                SqlText.names(columns),
                Optional.ofNullable(where),
                Selection.ZeroDates.REJECT,
                ZoneOffset.UTC);
    }

    Selection query(String sql) {
        return selection(translate(sql), "", null);
    }

    static ReadMode.New cursor(String columns) {
        return new ReadMode.New(SqlText.names(columns), List.of(), Optional.empty(), Optional.empty());
    }

    static ReadMode.New cursor(String columns, Duration lookBack) {
        return new ReadMode.New(SqlText.names(columns), List.of(), Optional.of(lookBack), Optional.empty());
    }

    static ReadMode.New cursorAfter(String columns, String start) {
        return new ReadMode.New(SqlText.names(columns), List.of(), Optional.empty(), Optional.of(start));
    }

    TableFeed feed(String tables, Selection selection, ReadMode mode) {
        return new TableFeed(Database.at(db.url(), null, null), tables, List.of(), selection, mode);
    }

    TableFeed feed(String tables, ReadMode mode) {
        return feed(tables, EVERYTHING, mode);
    }

    /** The rows that one firing sends, each as its values joined by {@code |}. A failure is thrown. */
    List<String> poll(TableFeed feed) {
        sink.rows().clear();
        fire(feed, sink);
        return text(sink);
    }

    void fire(TableFeed feed, Sink... sinks) {
        for (RunReport report : loads.fire(feed, sinks)) {
            if (report.failure().isPresent()) {
                Throwable failure = report.failure().get();
                throw failure instanceof RuntimeException thrown ? thrown : new IllegalStateException(failure);
            }
            lastLoad = report.loads().get(0);
        }
    }

    /** The first value of each row that one firing sends. */
    List<Integer> ids(TableFeed feed) {
        return poll(feed).stream()
                .map(row -> Integer.valueOf(row.split("\\|")[0]))
                .toList();
    }

    static List<String> text(TestSink sink) {
        return sink.rows().stream()
                .map(row -> row.stream().map(SourceFixture::text).collect(Collectors.joining("|")))
                .toList();
    }

    private static String text(Object value) {
        if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        }
        return value instanceof BigDecimal decimal ? decimal.toPlainString() : String.valueOf(value);
    }

    /** Inserts a row for each number, whose values the function gives as SQL. */
    void fill(String table, int first, int last, IntFunction<String> values) {
        sql(IntStream.rangeClosed(first, last)
                .mapToObj(i -> "(" + values.apply(i) + ")")
                .collect(Collectors.joining(",", "insert into " + table + " values ", "")));
    }
}
