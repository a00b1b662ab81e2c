package dev.pannier.camel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.cli.InProcess;
import dev.pannier.rows.PannierException;
import dev.pannier.run.Rows;
import dev.pannier.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Camel's own patterns cannot make a lazy body lose or repeat rows. */
public class LazyBodyTest {
    private static final int ROWS = 10_000;
    private static final String STOCK_CSV = """
                uri: "file:{{dir}}/in?fileName=a.csv&noop=true"
                steps:
                  - unmarshal: {csv: {useOrderedMaps: true, lazyLoad: true}}
            """;
    private static final String REDELIVER = """
            - onException:
                exception: [java.lang.Exception]
                redeliveryPolicy: {maximumRedeliveries: 1, redeliveryDelay: 0}
            """;
    private static final String FLAKY = "      - bean: {beanType: dev.pannier.camel.LazyBodyTest$FailsOnce}\n";

    @TempDir
    Path dir;

    private Sql sql;
    private InProcess pannier;

    /** A step that breaks the first read after it has passed a batch on. */
    public static final class FailsOnce {
        private final AtomicInteger batches = new AtomicInteger();

        public Rows apply(Rows rows) {
            return rows.then((input, load) -> input.map(input.schema(), batch -> {
                if (batches.incrementAndGet() == 2) {
                    throw new PannierException("a passing fault");
                }
                return batch;
            }));
        }
    }

    @BeforeEach
    void prepare() throws IOException {
        Files.writeString(
                Files.createDirectory(dir.resolve("in")).resolve("a.csv"),
                IntStream.rangeClosed(1, ROWS).mapToObj(id -> id + "\n").collect(Collectors.joining("", "id\n", "")));
        sql = new Sql("jdbc:sqlite:" + dir.resolve("db"))
                .execute("create table a (id integer)", "create table b (id integer)");
        pannier = new InProcess(dir).property("camel.component.table.url", sql.url());
    }

    private void assertHoldsEveryRowOnce(String table) {
        assertThat(sql.rows("select count(*), count(distinct id) from " + table))
                .containsExactly(ROWS + "|" + ROWS);
    }

    @Test
    void aRedeliveryReadsFromTheStart() {
        InProcess.Result result = pannier.once(REDELIVER + """
                - from:
                    uri: "files:{{dir}}/in"
                    steps:
                """ + FLAKY + "      - to: table:a?mode=append\n");

        assertThat(result.exitCode()).isZero();
        assertHoldsEveryRowOnce("a");
    }

    @Test
    void aRedeliveryOfAStreamedStockBodyFailsRatherThanResumes() {
        InProcess.Result result = pannier.once(REDELIVER + "- from:\n" + STOCK_CSV + "      - to: rows:select?sql=id\n"
                + FLAKY + "      - to: table:a?mode=append\n");

        assertThat(result.error()).contains("cannot be read a second time");
        assertThat(sql.number("select count(*) from a")).isZero();
    }

    @Test
    void aMulticastGivesEachSinkEveryRow() {
        String multicast =
                "      - multicast: {parallelProcessing: %s, steps: [to: \"table:a?mode=truncate\", to: \"table:b?mode=truncate\"]}\n";

        for (String source : new String[] {"    uri: \"files:{{dir}}/in\"\n    steps:\n", STOCK_CSV}) {
            for (boolean parallel : new boolean[] {false, true}) {
                sql.execute("delete from a", "delete from b");
                assertThat(pannier.once("- from:\n" + source + multicast.formatted(parallel))
                                .error())
                        .isEmpty();
                assertHoldsEveryRowOnce("a");
                assertHoldsEveryRowOnce("b");
            }
        }
    }

    @Test
    void aHandledFailureFailsTheRunAndKeepsThePosition() {
        String route = """
                - onException:
                    exception: [java.lang.Exception]
                    handled: {constant: "true"}
                    steps: [setBody: {simple: "${exception.message}"}, to: "file:{{dir}}?fileName=alert.txt"]
                - from:
                    uri: "files:{{dir}}/in?read=new"
                    steps:
                      - to: table:later?mode=append
                """;

        assertThat(pannier.once(route).exitCode()).isNotZero();
        assertThat(dir.resolve("alert.txt")).content().contains("later");

        sql.execute("create table later (id integer)");
        assertThat(pannier.once(route).exitCode()).isZero();
        assertHoldsEveryRowOnce("later");
    }

    @Test
    void aFailureAfterTheSinkDoesNotUndoItsPosition() {
        String route = """
                - from:
                    uri: "files:{{dir}}/in?read=new"
                    steps:
                      - to: table:a?mode=append
                      - throwException: {exceptionType: java.lang.IllegalStateException, message: "${header.PannierWritten} landed"}
                """;

        assertThat(pannier.once(route).error()).isEqualTo(ROWS + " landed");
        assertThat(pannier.once(route).error()).isEqualTo("0 landed");
        assertHoldsEveryRowOnce("a");
    }

    @Test
    void aSplitAppendsEachPieceOnceAndMovesThePosition() {
        String route = """
                - from:
                    uri: "files:{{dir}}/in?read=new"
                    steps:
                      - split: {simple: "${collate(3000)}", streaming: true, steps: [to: "table:a?mode=append"]}
                """;

        assertThat(pannier.once(route).error()).isEmpty();
        assertThat(pannier.once(route).error()).isEmpty();
        assertHoldsEveryRowOnce("a");
    }

    @Test
    void aFailureHandledInsideASplitKeepsThePosition() {
        String route = """
                - onException: {exception: [java.lang.Exception], handled: {constant: "true"}}
                - from:
                    uri: "files:{{dir}}/in?read=new"
                    steps:
                      - split:
                          simple: "${collate(3000)}"
                          streaming: true
                          steps:
                            - filter:
                                simple: "${exchangeProperty.CamelSplitIndex} == {{failAt}}"
                                steps: [throwException: {exceptionType: java.lang.IllegalStateException, message: broke}]
                            - to: "table:a?mode=upsert&keys=id"
                """;

        assertThat(pannier.property("failAt", "1").once(route).exitCode()).isEqualTo(1);
        assertThat(pannier.property("failAt", "-1").once(route).exitCode()).isZero();
        assertHoldsEveryRowOnce("a");
    }

    @Test
    void replacingIsRefusedWhereverARunHoldsOnlyPartOfTheInput() {
        for (String start : new String[] {
            "{uri: \"files:{{dir}}/in?read=new\", steps: [%s]}",
            "{uri: \"file:{{dir}}/in?noop=true\", steps: [unmarshal: {csv: {}}, %s]}",
            "{uri: \"timer:t\", steps: [poll: \"files:{{dir}}/in?read=new\", %s]}",
            "{uri: \"files:{{dir}}/in\", steps: [split: {simple: \"${body}\", steps: [%s]}]}"
        }) {
            String called = "\n- from: {uri: \"direct:load\", steps: [to: \"table:a?mode=truncate\"]}";
            assertThatThrownBy(() -> pannier.once("- from: " + start.formatted("to: \"direct:load\"") + called))
                    .hasMessageContaining("mode=truncate needs the whole input in one run");
        }
    }

    @Test
    void aPollOfSeveralTablesIsRefusedRatherThanCutToTheFirst() {
        assertThat(pannier.problems("""
                - from:
                    uri: timer:once?repeatCount=1
                    steps:
                      - poll: "table:a,b"
                      - to: rows:discard
                """)).singleElement().asString().contains("reads one table");
    }

    @Test
    void eachPolledTableGoesUnderItsOwnName() {
        sql.execute("insert into a values (1)", "insert into b values (2)");
        assertThat(pannier.once("""
                - from:
                    uri: timer:once?repeatCount=1
                    steps:
                      - poll: table:a
                      - to: "files:{{dir}}/{table}.csv?ifExists=replace"
                      - poll: table:b
                      - to: "files:{{dir}}/{table}.csv?ifExists=replace"
                """).error()).isEmpty();

        assertThat(dir.resolve("a.csv")).hasContent("id\n1");
        assertThat(dir.resolve("b.csv")).hasContent("id\n2");
    }

    @Test
    void aStockFilterOnRowsPointsToWhere() {
        InProcess.Result result = pannier.once("""
                - from:
                    uri: "files:{{dir}}/in"
                    steps:
                      - filter: {simple: "${body[id]} > 5", steps: [to: "table:a?mode=append"]}
                """);

        assertThat(result.error()).contains("rows:where");
        assertThat(sql.number("select count(*) from a")).isZero();
    }
}
