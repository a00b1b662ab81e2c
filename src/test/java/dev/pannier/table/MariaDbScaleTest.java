package dev.pannier.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.cli.InProcess;
import dev.pannier.testing.MariaDbServer;
import dev.pannier.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** MariaDB's planner can make a load quadratic, which shows in the rows that the server reads long before it does in time. */
class MariaDbScaleTest {
    private static final int ROWS = 30_000;
    private static final String PADDING = "x".repeat(100);

    @TempDir
    Path dir;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            primary key | 1001  | mode: truncate          | 30000
            primary key | 1001  | mode: upsert            | 31000
                        | 1001  | mode: upsert, keys: id  | 31000
                        | 30001 | mode: append, keys: id  | 60000
            """)
    void readsEachRowOnlyAFewTimes(String key, int firstId, String options, long rowsAfter) throws IOException {
        Sql sql = new Sql(MariaDbServer.shared().newDatabase())
                .execute(
                        "create table t (id bigint " + (key == null ? "" : key) + ", note varchar(200))",
                        "insert into t select seq, '" + PADDING + "' from seq_1_to_" + ROWS);
        Files.write(
                dir.resolve("in.csv"),
                IntStream.range(firstId - 1, firstId + ROWS)
                        .mapToObj(id -> id < firstId ? "id,note" : id + "," + PADDING + (id % 10 == 0 ? "!" : ""))
                        .toList());
        String reads = "select sum(variable_value) from information_schema.global_status"
                + " where variable_name like 'handler_read%'";
        double before = Double.parseDouble(sql.rows(reads).get(0));

        InProcess.Result result = new InProcess(dir).property("url", sql.url()).once("""
                - from:
                    uri: "files:{{dir}}/in.csv"
                    steps:
                      - to: {uri: "table:t", parameters: {url: "{{url}}", statementTimeout: 20s, %s}}
                """.formatted(options));
        assertThat(result.error()).isEmpty();
        assertThat(Double.parseDouble(sql.rows(reads).get(0)) - before).isLessThan(15.0 * ROWS);
        assertThat(sql.number("select count(*) from t")).isEqualTo(rowsAfter);
    }
}
