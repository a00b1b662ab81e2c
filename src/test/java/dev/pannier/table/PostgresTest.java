package dev.pannier.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.camel.table.TableSinks;
import dev.pannier.testing.PostgresServer;
import dev.pannier.testing.Sql;
import dev.pannier.testing.TestSource;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class PostgresTest extends DatabaseContract {
    @Override
    TestDatabase open(Path folder) {
        String url = PostgresServer.shared().newDatabase();
        new Sql(url)
                .execute(
                        "create type mood as enum ('sad', 'ok')",
                        "create domain code as varchar(3) check (value <> 'bad')");
        return new TestDatabase(url);
    }

    @Override
    String asText(String sqlType) {
        return sqlType.equals("timestamptz") ? "(x at time zone 'UTC')::text" : "x::text";
    }

    @Override
    String awkwardValues() {
        return """
                smallint         | -32768                        | -32768
                int              | 2147483648                    | !range
                real             | 1e39                          | !out of range
                float8           | NaN                           | NaN
                numeric(28,8)    | 0.00000007                    | 0.00000007
                numeric(28,8)    | -12345678901234567890.12345678 | -12345678901234567890.12345678
                numeric(10,4)    | 0.00000007                    | !never rounded
                numeric          | 10000.50                      | 10000.50
                numeric          | 0                             | 0
                numeric(3,-2)    | 150                           | !never rounded
                numeric(20)      | 18446744073709551614          | 18446744073709551614
                text             | a\\tb\\r\\n\\\\N 😀            | a\\tb\\r\\n\\\\N 😀
                text             |                               |
                text             | ab\\0cd                       | !column x
                varchar(2)       | 金額                          | 金額
                varchar(2)       | ab\\s                         | !longer than
                bytea            | AP9c                          | \\\\x00ff5c
                boolean          | yes                           | true
                date             | 0007-03-02                    | 0007-03-02
                time             | 23:59:59.999999               | 23:59:59.999999
                timestamp        | 1988-05-08 02:30:00           | 1988-05-08 02:30:00
                timestamp(0)     | 2024-03-01 09:00:00.5         | !never rounded
                timestamptz      | 2024-03-01 09:00:00.000001    | 2024-03-01 16:00:00.000001
                uuid             | 00EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11 | 00eebc99-9c0b-4ef8-bb6d-6bb9bd380a11
                uuid             | 00EEBC99                      | !not a UUID
                mood             | ok                            | ok
                mood             | glad                          | !sad, ok
                code             | bad                           | !code_check
                json             | {"a":1.10}                    | {"a":1.10}
                jsonb            | {"a":"\\\\n"}                 | {"a": "\\\\n"}
                jsonb            | ["\\\\u0000"]                 | !NUL
                int[]            | {1,NULL}                      | {1,NULL}
                text[]           | ["a,b", null, "\\\\"\\\\t"]   | {"a,b",NULL,"\\\\"\\t"}
                int[]            | {x}                           | !column x
                interval         | 36 hours                      | 36:00:00
                point            | (1,2)                         | (1,2)
                """;
    }

    @Nested
    class Particulars extends TableCases {
        Particulars() {
            super(PostgresTest.this.db);
        }

        @Test
        void keepsTheTablesGrantsAndDoesNotRewriteUnchangedRows() {
            createTable("1, 'a'", "2, 'b'");
            sql.execute("grant select on t to public");
            String look = "select c.oid, c.relacl, t.xmin from pg_class c, t where c.relname = 't' and t.id = 1";
            List<String> before = sql.rows(look);
            load(text("id,name", "1,a", "2,x"), "mode=truncate");
            load(text("id,name", "1,a", "2,y"), "mode=upsert");
            assertThat(sql.rows(look)).isEqualTo(before);
        }

        @Test
        void losesNoChildRowThatRowSecurityHides() {
            createTable("1, 'a'", "2, 'b'");
            sql.execute(
                    "create table child (p int references t on delete cascade)",
                    "insert into child values (2)",
                    "alter table child enable row level security",
                    "create role tenant_loader",
                    "grant all on t, child to tenant_loader");
            Database limited = Database.at(db.url + "&options=-c%20role=tenant_loader", null, null);

            assertThatThrownBy(() -> loads.run(
                            TestSource.of(text("id,name", "1,x")), TableSinks.of(limited, "t", "mode=truncate")))
                    .hasMessageContainingAll("table child", "row security");
            assertThat(sql.rows("select * from child")).containsExactly("2");
        }

        @Test
        void losesNoChildRowOfAPartitionOrOfATableUnderAView() {
            sql.execute(
                    "create table t (id int primary key, name text) partition by range (id)",
                    "create table t_rest partition of t default",
                    "create table child (p int references t_rest on delete cascade)",
                    "create view v as select * from t",
                    "insert into t values (1, 'a'), (2, 'b')",
                    "insert into child values (2)");

            load(text("id,name", "1,x", "2,y"), "mode=truncate");
            assertThat(failure(text("id,name", "1,x"), "mode=truncate")).contains("table child", "t_rest");
            assertThatThrownBy(() -> loadInto("v", text("id,name", "1,x", "2,y"), "mode=truncate"))
                    .hasMessageContaining("table child");
            assertThat(sql.rows("select * from child")).containsExactly("2");
            sql.execute("drop view v", "drop table child, t");
        }

        @Test
        void loadsEveryTypeAsTextWhenOneHasNoBinaryForm() {
            sql.execute("create table t (a int[], b boolean, y bytea, i timestamptz, s text, d float8)");
            load(
                    text("a,b,y,i,s,d", "{1},false,AP9c,2024-03-01T00:00:00+09:00,\\.\t,-Infinity"),
                    "mode=append",
                    "zone=+05:30");
            assertThat(sql.rows("select a, b, y::text, i at time zone 'UTC', s, d from t"))
                    .containsExactly("{1}|f|\\x00ff5c|2024-02-29 15:00:00|\\.\t|-Infinity");
        }

        @Test
        void triesAgainAfterADeadlockOrADroppedConnection() {
            createTable();
            sql.execute("create sequence tries");
            load(text("id,name", "1,a"), "mode=append", """
                    after=do $$ begin
                      case nextval('tries')
                        when 1 then raise deadlock_detected;
                        when 2 then perform pg_terminate_backend(pg_backend_pid());
                        else null;
                      end case;
                    end $$""");
            assertThat(contents()).containsExactly("1|a");
            assertThat(sql.number("select last_value from tries")).isEqualTo(3);
        }

        @Test
        void givesUpOnAStatementThatIsNotAnswered() {
            createTable();
            assertThatThrownBy(() -> load(
                            text("id,name", "1,a"), "mode=append", "after=select pg_sleep(2.5)", "statementTimeout=2s"))
                    .hasMessageContainingAll("did not answer", "statementTimeout");
            assertThat(contents()).isEmpty();
        }

        @Test
        void letsATriggerFillAColumnAndLoadsPartitions() {
            sql.execute(
                    "create table t (id int generated always as identity, name text not null) partition by range (id)",
                    "create table child partition of t default",
                    "create function named() returns trigger language plpgsql as $$ begin new.name = 'set'; return new; end $$");
            load(text("name", "a"), "mode=truncate", "clear=truncate");
            assertThat(failure(text("id,name", "5,a"), "mode=append")).contains("always generated");
            load(text("id,name", "1,b"), "mode=upsert", "keys=id");
            sql.execute("create trigger named before insert on t for each row execute function named()");
            load(text("name", ""), "mode=append");
            assertThat(contents()).containsExactly("1|b", "2|set");
        }
    }
}
