package dev.pannier.compat.embulk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.compat.Migration;
import dev.pannier.testing.Cli;
import dev.pannier.testing.MariaDbServer;
import dev.pannier.testing.PostgresServer;
import dev.pannier.testing.Sql;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EmbulkTablesTest {
    private static final String FROM_FILE = """
            in:
              type: file
              path_prefix: ./in
              parser: {type: csv, columns: [{name: id, type: long}, {name: n, type: long}]}
            """;

    @TempDir
    Path folder;

    private final String url = PostgresServer.shared().newDatabase();
    private final Sql database = new Sql(url);

    private static String connection(String type, String url) {
        URI address = URI.create(url.substring("jdbc:".length()));
        return "type: %s, host: %s, port: %d, database: %s, user: %s"
                .formatted(
                        type,
                        address.getHost(),
                        address.getPort(),
                        address.getPath().substring(1),
                        type.equals("mysql") ? "root" : "postgres");
    }

    private String postgres(String side, String settings) {
        return side + ": {" + connection("postgresql", url) + ", " + settings + "}\n";
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            mode: insert                                                         ; 1|10 2|5 2|20 3|7
            mode: insert_direct                                                  ; 1|10 2|5 2|20 3|7
            mode: truncate_insert                                                ; 2|5 3|7
            mode: replace                                                        ; 2|5 3|7
            mode: merge, merge_keys: [id]                                        ; 1|10 2|5 3|7
            mode: merge, merge_keys: [id], merge_rule: ['n = n + S.n']           ; 1|10 2|25 3|7
            mode: merge_direct, merge_keys: [id], merge_rule: ['n = t.n * EXCLUDED.n'] ; 1|10 2|100 3|7
            mode: insert, before_load: 'DELETE FROM t WHERE id > 1', after_load: 'UPDATE t SET n = -n' ; 1|-10 2|-5 3|-7
            mode: truncate_insert, before_load: 'INSERT INTO t SELECT 0, count(*) FROM t' ; 0|0 2|5 3|7
            """)
    void modes(String settings, String rows) {
        database.execute("create table t (id bigint, n bigint)", "insert into t values (1, 10), (2, 20)");

        new Migration(folder)
                .file("in.csv", "2,5\n3,7\n")
                .file("job.yml", FROM_FILE + postgres("out", "table: t, " + settings))
                .load("job.yml");

        assertThat(database.rows("select * from t order by id, n")).containsExactly(rows.split(" "));
    }

    @Test
    void deleteThenInsertReloadsFilesThatWereLoadedBefore() {
        Migration migration = new Migration(folder)
                .file("in1.csv", "1,1\n")
                .file("job.yml", FROM_FILE + postgres("out", "table: t, mode: insert, before_load: DELETE FROM t"))
                .load("job.yml");

        migration.file("in2.csv", "2,2\n").load("job.yml");

        assertThat(database.rows("select id from t order by id")).containsExactly("1", "2");
    }

    @Test
    void aConvertedScriptFollowsTheRunsDateInLiquidsZone() {
        Migration migration = new Migration(folder)
                .file("in.csv", "1,1\n")
                .file(
                        "job.yml.liquid",
                        FROM_FILE
                                + postgres(
                                        "out",
                                        "table: t, mode: insert, after_load: 'UPDATE t SET n = {{ \"now\" | date: \"%Y%m%d\" }}'"));

        migration.property("pannier.at", "2025-01-31T23:00:00Z").loadRoutes(migration.convert("job.yml.liquid"));

        assertThat(database.rows("select n from t")).containsExactly("20250201");
    }

    @Test
    void createsATableAsColumnOptionsSay() {
        new Migration(folder)
                .file("in.csv", "1,0.10,2024-03-01 23:00:00,2024-03-01 23:00:00,2024-03-01 23:00:00\n")
                .file(
                        "job.yml",
                        """
                        in:
                          type: file
                          path_prefix: ./in
                          parser:
                            type: csv
                            default_timestamp_format: '%F %T'
                            columns: [{name: id, type: long}, {name: price, type: string}, {name: day, type: timestamp}, {name: label, type: timestamp}, {name: at, type: timestamp}]
                        """
                                + postgres(
                                        "out",
                                        "table: t, mode: insert, default_timezone: Asia/Tokyo, create_table_constraint: 'primary key (id)', column_options: {"
                                                + "price: {type: 'NUMERIC(6,2) NOT NULL'}, day: {type: DATE}, at: {type: TIMESTAMP},"
                                                + " label: {type: TEXT, value_type: string, timestamp_format: '%H時', timezone: UTC}}"))
                .load("job.yml");

        assertThat(database.rows("select *, pg_typeof(price) from t"))
                .containsExactly("1|0.10|2024-03-02|23時|2024-03-02 08:00:00|numeric");
        assertThat(database.number("select count(*) from pg_indexes where tablename = 't'"))
                .isEqualTo(1);
    }

    @Test
    void aTableBecomesTextAsInEmbulkButDecimalsStayExact() {
        database.execute(
                "create schema shop",
                "create table shop.\"order\" (id int, total numeric(28,8), day date, at timestamp, clock time, born date, seen timestamptz)",
                "insert into shop.\"order\" values (1, 12345678901234567890.12345678, '2024-03-01', '2024-03-01 09:15:00', '10:00', '2024-02-29', '2024-03-01 00:00Z'),"
                        + " (2, 1, null, null, null, null, null), (3, 1, null, null, null, null, null)");
        Migration migration = new Migration(folder)
                .file(
                        "job.yml",
                        postgres(
                                        "in",
                                        "schema: shop, table: order, where: id < 3, order_by: id DESC,"
                                                + " column_options: {born: {type: string}, seen: {type: string, timestamp_format: '%H:%M %z', timezone: '+0900'}}")
                                + "out: {type: file, path_prefix: ./out., file_ext: csv, formatter: {type: csv, newline: LF, default_timestamp_format: '%F %R'}}");

        assertThat(migration.load("job.yml").read("out.000.00.csv")).isEqualTo("""
                id,total,day,at,clock,born,seen
                2,1.00000000,,,,,
                1,12345678901234567890.12345678,2024-02-29 15:00,2024-03-01 00:15,1970-01-01 01:00,2024-02-29,09:00 +0900
                """);
    }

    @Test
    void carriesOnFromLastRecordOnceEach() throws IOException {
        database.execute(
                "create table src (id int primary key, at timestamp not null)",
                "insert into src values (1, '2024-03-01 09:00'), (2, '2024-03-01 10:00'), (3, '2024-03-01 10:00'), (4, '2024-03-01 10:00')");
        Path diff = folder.resolve("diff.yml");
        Cli cli = new Cli(folder)
                .file("diff.yml", "in:\n  last_record: ['2024-03-01T10:00:00.000000', 2]\nout: {}\n")
                .file(
                        "job.yml",
                        postgres("in", "table: src, incremental: true, incremental_columns: [at, id]")
                                + postgres("out", "table: dst, mode: insert"));
        Supplier<List<String>> run = () -> {
            Cli.Result result = cli.run("run", "job.yml", "-c", "diff.yml");
            assertThat(result.exitCode()).as(result.err()).isZero();
            return database.rows("select id from dst order by id");
        };

        assertThat(run.get()).containsExactly("3", "4");
        String afterFirst = Files.readString(diff);
        assertThat(afterFirst).contains("last_record: ['2024-03-01T10:00:00.000000', 4]");
        database.execute("insert into src values (5, '2024-03-01 11:00')");
        assertThat(run.get()).containsExactly("3", "4", "5");

        // As if it had been killed between the commit and the rewrite.
        Files.writeString(diff, afterFirst);
        assertThat(run.get()).containsExactly("3", "4", "5");

        // Deleting the file is how an Embulk user starts over.
        Files.delete(diff);
        database.execute("delete from dst");
        assertThat(run.get()).containsExactly("1", "2", "3", "4", "5");
    }

    @Test
    void theCursorIsThePrimaryKeyByDefault() {
        database.execute("create table src (id int primary key)", "insert into src values (1), (2), (3)");

        Migration migration = new Migration(folder)
                .file(
                        "job.yml",
                        postgres("in", "table: src, incremental: true, last_record: [1]")
                                + "out: {type: file, path_prefix: ./out., file_ext: csv, formatter: {type: csv, newline: LF}}");

        assertThat(migration.load("job.yml").read("out.000.00.csv")).isEqualTo("id\n2\n3\n");
    }

    @Test
    void fromARawQueryIntoMySql() {
        database.execute("create table src (id int, n int)", "insert into src values (1, 1), (2, 5), (3, 7)");
        String target = MariaDbServer.shared().newDatabase();
        Sql mysql =
                new Sql(target).execute("create table t (id int primary key, n int)", "insert into t values (2, 20)");

        new Migration(folder)
                .file(
                        "job.yml",
                        "in: {type: jdbc, driver_class: org.postgresql.Driver, url: '" + url
                                + "', query: 'SELECT * FROM src WHERE id > :id',"
                                + " use_raw_query_with_incremental: true, incremental: true, incremental_columns: [id], last_record: [1]}\n"
                                + "out: {" + connection("mysql", target)
                                + ", options: {useSSL: false}, table: t, mode: merge, merge_rule: ['n = n + VALUES(n)'], after_load: ANALYZE TABLE t}")
                .load("job.yml");

        assertThat(mysql.rows("select * from t order by id")).containsExactly("2|25", "3|7");
    }

    /** Only translated, since no SQL Server can be started here. */
    @Test
    void sqlServersAddressAndSecrets() {
        String route = new Migration(folder)
                .file(
                        "job.yml",
                        "in: {type: sqlserver, host: 127.0.0.1, database: my shop, user: sa, password: hunter2, schema: dbo, table: t}\n"
                                + "out: {type: jdbc, url: 'jdbc:postgresql://127.0.0.1/x?password=hunter3', table: t, mode: insert}")
                .convert("job.yml");

        assertThat(route)
                .contains(
                        "table:dbo.t",
                        "jdbc:sqlserver://127.0.0.1:1433;databaseName={my shop};encrypt=false",
                        "{{job.in.password}}",
                        "{{job.out.url}}")
                .doesNotContain("hunter");
    }
}
