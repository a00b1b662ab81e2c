package dev.pannier.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.camel.table.TableSinks;
import dev.pannier.run.Count;
import dev.pannier.run.LoadReport;
import dev.pannier.run.Run;
import dev.pannier.run.Sink;
import dev.pannier.testing.Sql;
import dev.pannier.testing.TestSource;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqliteTest extends DatabaseContract {
    @Override
    TestDatabase open(Path folder) {
        return new TestDatabase("jdbc:sqlite:" + folder.resolve("test.db"));
    }

    @Override
    String asText(String sqlType) {
        return sqlType.equals("blob") ? "hex(x)" : "cast(x as text)";
    }

    @Override
    String awkwardValues() {
        return """
                integer            | -9223372036854775808          | -9223372036854775808
                integer            | abc                           | !column x
                real               | NaN                           | !as NULL
                decimal(12,2)      | 1234567890.25                 | 1234567890.25
                decimal(28,8)      | 12345678901234567890.12345678 | !DECIMAL_TEXT
                decimal_text(28,8) | 12345678901234567890.12345678 | 12345678901234567890.12345678
                decimal_text(28,8) | 0.00000007                    | 0.00000007
                decimal(10,4)      | 0.00000007                    | !never rounded
                decimal_text(20,0) | 18446744073709551614          | 18446744073709551614
                text               | a\\0b\\r\\n'😀                | a\\0b\\r\\n'😀
                text               | 007                           | 007
                                   | 007                           | 007
                string             | 007                           | !turned into a number
                blob               | AP9c                          | 00FF5C
                boolean            | yes                           | 1
                date               | 0007-03-02                    | 0007-03-02
                datetime           | 1988-05-08 02:30:00           | 1988-05-08 02:30:00
                timestamptz        | 2024-03-01 09:00:00.000001    | 2024-03-01 16:00:00.000001+00:00
                json_text          | 1.10                          | 1.10
                """;
    }

    @Nested
    class Particulars extends TableCases {
        Particulars() {
            super(SqliteTest.this.db);
        }

        @Test
        void createsItsFileAndFolderOnlyForARealRun() {
            String url = "jdbc:sqlite:" + folder.resolve("new/place.db");
            Sink sink = TableSinks.of(Database.at(url, null, null), "t", "mode=append", "create=true");
            loads.dryRun(true).run(TestSource.of(text("id", "1")), sink);
            assertThat(folder.resolve("new")).doesNotExist();
            loads.dryRun(false).run(TestSource.of(text("id", "1")), sink);
            assertThat(new Sql(url).rows("pragma journal_mode")).containsExactly("wal");
        }

        @Test
        void takesAWindowOnATextColumnOfDays() {
            sql.execute("create table t (sold text)", "insert into t values ('2024-02-29'), ('2024-03-01T23:00')");
            assertThat(failure(text("sold", "2024/3/1"), "mode=delete", "windowColumn=sold", "window=input"))
                    .contains("line 1", "2024-03-01");
            load(text("sold", "2024-03-01"), "mode=delete", "windowColumn=sold", "window=input");
            assertThat(contents()).containsExactly("2024-02-29", "2024-03-01");
        }

        @Test
        void comparesKeysAsTheirIndexDoes() {
            sql.execute(
                    "create table t (code text collate nocase primary key, n int) strict",
                    "insert into t values ('a', 1)");
            load(text("code,n", "A,2", "b,3", "B,4"), "mode=upsert");
            assertThat(contents()).containsExactly("a|2", "B|4");
            load(text("code,n", "A,2"), "mode=truncate");
            assertThat(contents()).containsExactly("A|2");
        }

        @Test
        void upsertsANewRowWithAUniqueValueThatALaterRowGivesUp() {
            sql.execute(
                    "create table t (id integer primary key, code text)",
                    "create unique index one on t (lower(code))",
                    "insert into t values (2, 'a')");

            load(text("id,code", "1,a", "2,b"), "mode=upsert");

            assertThat(contents()).containsExactly("1|a", "2|b");
        }

        @Test
        void upsertsByAKeyWhoseIndexAloneIgnoresCase() {
            sql.execute(
                    "create table t (code text, n int, primary key (code collate nocase))",
                    "insert into t values ('a', 1), ('b', 2)");

            LoadReport report = load(text("code,n", "A,5", "B,2", "c,3"), "mode=upsert");

            assertThat(contents()).containsExactly("a|5", "b|2", "c|3");
            assertThat(List.of(Count.INSERTED, Count.UPDATED, Count.UNCHANGED))
                    .map(report::count)
                    .containsExactly(1L, 1L, 1L);
        }

        @ParameterizedTest
        @ValueSource(ints = {4, 4000})
        void countsAnUpsertAlikeWhetherItIsSmallOrLargeBesideTheTable(int rows) {
            sql.execute(
                    "create table t (id integer primary key, n int)",
                    "insert into t with recursive s(i) as (select 1 union all select i + 1 from s where i < 3000)"
                            + " select i, 0 from s");
            int first = 3001 - rows * 3 / 4;
            String[] input = IntStream.range(first, first + rows)
                    .mapToObj(id -> id + "," + (id < first + rows / 4 ? 1 : 0))
                    .toArray(String[]::new);

            LoadReport report = load(text("id,n", input), "mode=upsert");

            assertThat(List.of(Count.INSERTED, Count.UPDATED, Count.UNCHANGED))
                    .map(report::count)
                    .containsExactly(rows / 4L, rows / 4L, rows / 2L);
        }

        @ParameterizedTest
        @ValueSource(strings = {"ignore", "replace", "fail", "rollback"})
        void failsOnAClashThatTheTableWouldSettleByItself(String policy) {
            sql.execute(
                    "create table t (id integer primary key, v text unique on conflict " + policy + ")",
                    "insert into t values (8, 'x'), (9, 'y')");

            for (String mode : List.of("append", "truncate", "upsert")) {
                assertThat(failure(text("id,v", "1,a", "2,b", "3,a"), "mode=" + mode))
                        .as(mode)
                        .contains("UNIQUE", "t.v");
            }
            assertThat(failure(text("id,v", "8,y"), "mode=upsert")).contains("UNIQUE", "t.v");
            assertThat(contents()).containsExactly("8|x", "9|y");
        }

        @Test
        void namesTheTableAfterTheSourcesTable() {
            Run run = new Run("run", "route", Instant.EPOCH, Map.of("table", "shop.orders"), false);
            assertThat(sink("main.copy_{table}", "mode=append").describe(run))
                    .startsWith("table main.copy_shop.orders in");
            assertThatThrownBy(() -> loadInto("{table}", text("id", "1"), "mode=append", "create=true"))
                    .hasMessageContaining("variable");
        }
    }
}
