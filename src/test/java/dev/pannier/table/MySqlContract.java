package dev.pannier.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.camel.table.TableSinks;
import dev.pannier.run.Sink;
import dev.pannier.testing.TestSource;
import java.util.List;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What MariaDB and MySQL share. */
abstract class MySqlContract extends DatabaseContract {
    @Override
    String asText(String sqlType) {
        if (sqlType.startsWith("timestamp")) {
            return "unix_timestamp(x)";
        }
        return sqlType.matches("blob|bit.*") ? "hex(x)" : "cast(x as char)";
    }

    @Override
    String awkwardValues() {
        return """
                tinyint unsigned | 255                           | 255
                tinyint unsigned | -1                            | !range
                int              | abc                           | !column x
                boolean          | yes                           | 1
                tinyint(1)       | 7                             | 7
                bit              | true                          | 1
                bit(16)          | AVw=                          | 15C
                bigint unsigned  | 18446744073709551614          | 18446744073709551614
                bigint unsigned  | 18446744073709551616          | !too large
                double           | Infinity                      | !column x
                double(5,2)      | 1.125                         | !never rounded
                decimal(28,8)    | 0.00000007                    | 0.00000007
                decimal(28,8)    | 12345678901234567890.12345678 | 12345678901234567890.12345678
                decimal(10,4)    | 0.00000007                    | !never rounded
                text             | a\\0\\tb\\r\\n\\\\N 😀         | a\\0\\tb\\r\\n\\\\N 😀
                text             | NULL                          | NULL
                varchar(2)       | 金額                          | 金額
                varchar(2)       | ab\\s                         | !longer than
                varchar(9) character set latin1 | é€             | é€
                varchar(9) character set latin1 | 金             | !character set
                varchar(9) character set euckr  | 😀             | !refused the row
                blob             | AP9c                          | 00FF5C
                date             | 0007-03-02                    | 0007-03-02
                date             | 0000-00-00                    | !column x
                date             | 2020-05-00                    | !column x
                time(6)          | 23:59:59.999999               | 23:59:59.999999
                datetime         | 1988-05-08 02:30:00           | 1988-05-08 02:30:00
                datetime         | 2024-03-01 09:00:00.5         | !never rounded
                timestamp(6) null | 2024-03-01 09:00:00.000001   | 1709308800.000001
                timestamp null   | 1969-01-01 00:00:00           | !outside 1970
                year             | 24                            | !range
                enum('sad','it''s') | it's                       | it's
                enum('sad','ok') | 2                             | !not one of
                set('a','b')     | a,c                           | !refused the row
                json             | {"a": "\\\\n"}                | {"a": "\\\\n"}
                json             | {"a"                          | !line 2
                """;
    }

    @Nested
    class Particulars extends TableCases {
        Particulars() {
            super(MySqlContract.this.db);
        }

        @Test
        void refusesATableThatCannotRollBack() {
            sql.execute("create table t (id int) engine=MyISAM");
            assertThat(failure(text("id", "1"), "mode=append")).contains("MyISAM", "InnoDB");
        }

        @Test
        void refusesAScriptThatWouldCommitHalfALoad() {
            createTable("1, 'a'");
            assertThat(failure(text("id,name", "2,b"), "mode=append", "before=truncate table t"))
                    .contains("afterCommit");
        }

        @ParameterizedTest
        @ValueSource(strings = {"usage", "process"})
        void losesNoRowOfAChildThatTheUserCannotSee(String right) {
            String parent = "`親 t`";
            sql.execute(
                    "create table " + parent + " (id int primary key, name varchar(9))",
                    "insert into " + parent + " values (1, 'a'), (2, 'b')",
                    "create table child (p int, foreign key (p) references " + parent + " (id) on delete cascade)",
                    "insert into child values (1), (2)",
                    "create table t (id int primary key, name varchar(9))",
                    "insert into t values (1, 'a')",
                    "drop user if exists loader",
                    "create user loader identified by 'throwaway'",
                    "grant " + right + " on *.* to loader",
                    "grant create temporary tables on * to loader",
                    "grant select, insert, update, delete on " + parent + " to loader",
                    "grant select, insert, update, delete on t to loader");
            Database limited = Database.at(db.url.replaceFirst("\\?.*", ""), "loader", "throwaway");
            Sink sink = TableSinks.of(limited, "親 t", "mode=truncate");

            loads.run(TestSource.of(text("id,name", "1,x", "2,y")), sink);
            assertThat(sql.rows("select * from child")).containsExactly("1", "2");
            assertThatThrownBy(() -> loads.run(TestSource.of(text("id,name", "1,x")), sink))
                    .hasMessageContaining("Grant SELECT");
            assertThat(sql.rows("select * from child")).containsExactly("1", "2");

            sql.execute("grant select on child to loader", "delete from child where p = 2");
            loads.run(TestSource.of(text("id,name", "1,x")), sink);
            assertThat(sql.rows("select * from " + parent)).containsExactly("1|x");
            loads.run(TestSource.of(text("id,name", "2,b")), TableSinks.of(limited, "t", "mode=truncate"));
            assertThat(contents()).containsExactly("2|b");
        }

        @ParameterizedTest
        @ValueSource(
                strings = {
                    "create table seen (p int, foreign key (p) references t (id))",
                    "create table seen (p int, foreign key (p) references t (id) on delete set null)",
                    "create table seen (id int primary key, p int, up int, foreign key (p) references t (id) on delete cascade,"
                            + " foreign key (up) references seen (id) on delete cascade)",
                    "create table seen (id int primary key, p int, foreign key (p) references t (id) on delete cascade);"
                            + "create table `child 2` (p int, foreign key (p) references seen (id) on delete cascade)",
                    "alter table t add up int, add foreign key (up) references t (id) on delete cascade",
                    "create table seen (id int);create trigger added after insert on t for each row insert into seen values (new.id)"
                })
        void tellsAHiddenChildFromWhatTheUserCanSee(String visible) {
            sql.execute(
                    "create table t (id int primary key, name varchar(9))",
                    "insert into t values (1, 'a'), (2, 'b'), (3, 'c')");
            sql.execute(visible.split(";"));
            Sink sink = TableSinks.of(userOfEveryTableSoFar(), "t", "mode=truncate");

            loads.run(TestSource.of(text("id,name", "1,a", "2,b")), sink);
            assertThat(sql.rows("select id from t")).containsExactly("1", "2");

            assertKeepsAHiddenChild(sink);
        }

        @Test
        void tellsAHiddenChildFromTheTablesOfADeleteTrigger() {
            sql.execute(
                    "create table t (id int primary key, name varchar(9))",
                    "insert into t values (1, 'a'), (2, 'b')",
                    "create table gone (id int)",
                    "create trigger went after delete on t for each row insert into gone values (old.id)");

            assertKeepsAHiddenChild(TableSinks.of(userOfEveryTableSoFar(), "t", "mode=truncate"));
        }

        private Database userOfEveryTableSoFar() {
            List<String> tables = sql.rows("show tables");
            sql.execute(
                    "drop user if exists loader",
                    "create user loader identified by 'throwaway'",
                    "grant create temporary tables on * to loader",
                    "grant select, insert, update, delete on t to loader");
            tables.forEach(table -> sql.execute("grant select on `" + table + "` to loader"));
            return Database.at(db.url.replaceFirst("\\?.*", ""), "loader", "throwaway");
        }

        private void assertKeepsAHiddenChild(Sink sink) {
            sql.execute(
                    "create table child (p int, foreign key (p) references t (id) on delete cascade)",
                    "insert into child values (2)");

            assertThatThrownBy(() -> loads.run(TestSource.of(text("id,name", "1,a")), sink))
                    .hasMessageContaining("Grant SELECT");
            assertThat(sql.rows("select * from child")).containsExactly("2");
        }

        @Test
        void neverUpdatesARowThatSharesOnlyTheIndexedStartOfAKey() {
            sql.execute(
                    "create table t (name varchar(9), n int, primary key (name(2)))",
                    "insert into t values ('abc', 1)");

            assertThat(failure(text("name,n", "abd,2"), "mode=upsert")).contains("line 1");
        }

        @Test
        void namesARefusedRowThatIsInALaterBatchOfOneLoad() {
            sql.execute("create table t (id int primary key, name varchar(20), check (id <> 9000))");

            assertThat(failure(text("id,name", numbered(10_000, "n")), "mode=append"))
                    .contains("line 9000");
        }

        @Test
        void keepsAZeroInAnAutoIncrementColumn() {
            sql.execute("create table t (id int auto_increment primary key, n int)");
            load(text("id,n", "0,1", ",2"), "mode=append");
            assertThat(contents()).containsExactly("0|1", "1|2");
        }

        @Test
        void insertsByStatementsWhereLoadDataIsSwitchedOff() {
            sql.execute(
                    "create table t (id int primary key, name text, y blob, b bit, at timestamp null, check (id <> 300))");
            String allowed = sql.rows("select @@local_infile").get(0);
            sql.execute("set global local_infile = 0");
            try {
                List<String> lines = numbered(301, "").stream()
                        .map(line -> line + "\\'😀,AP9c,true,2024-03-01T00:00:00Z")
                        .toList();
                assertThat(failure(text("id,name,y,b,at", lines), "mode=append"))
                        .contains("line 300");
                load(text("id,name,y,b,at", lines.subList(0, 299)), "mode=upsert");
            } finally {
                sql.execute("set global local_infile = " + allowed);
            }
            assertThat(sql.rows("select name, hex(y), b + 0, unix_timestamp(at) from t where id in (1, 299)"))
                    .containsExactly("1\\'😀|00FF5C|1|1709251200", "299\\'😀|00FF5C|1|1709251200");
        }
    }
}
