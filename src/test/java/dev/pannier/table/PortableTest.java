package dev.pannier.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Schema;
import dev.pannier.run.RunListener;
import dev.pannier.run.Sink;
import dev.pannier.testing.Cli;
import dev.pannier.testing.Loads;
import dev.pannier.testing.Sql;
import dev.pannier.testing.TestSource;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** The portable dialect, on H2. */
class PortableTest extends DatabaseContract {
    @Override
    TestDatabase open(Path folder) {
        return new TestDatabase("jdbc:h2:mem:portable;DB_CLOSE_DELAY=-1");
    }

    @Override
    String asText(String sqlType) {
        return sqlType.equals("blob") ? "rawtohex(x)" : "cast(x as varchar)";
    }

    @Override
    String awkwardValues() {
        return """
                smallint         | 32768                         | !range
                tinyint          | 128                           | !refused the row
                decimal(28,8)    | 0.00000007                    | 0.00000007
                decimal(28,8)    | 12345678901234567890.12345678 | 12345678901234567890.12345678
                decimal(10,4)    | 0.00000007                    | !never rounded
                clob             | a\\0\\tb\\r\\n'😀             | a\\0\\tb\\r\\n'😀
                varchar(2)       | ab\\s                         | !longer than
                blob             | AP9c                          | 00ff5c
                date             | 0007-03-02                    | 0007-03-02
                timestamp(9)     | 1988-05-08 02:30:00.123456789 | 1988-05-08 02:30:00.123456789
                timestamp(0)     | 2024-03-01 09:00:00.5         | !never rounded
                timestamp with time zone | 2024-03-01 09:00:00   | 2024-03-01 16:00:00+00
                uuid             | 00EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11 | 00eebc99-9c0b-4ef8-bb6d-6bb9bd380a11
                enum('sad','ok') | ok                            | ok
                json             | {"a": 1}                      | {"a":1}
                int array        | [1, null]                     | [1, null]
                """;
    }

    @Nested
    class Particulars extends TableCases {
        Particulars() {
            super(PortableTest.this.db);
        }

        @Test
        void updatesATextThatTheCollationTakesForTheSame() {
            sql.execute(
                    "create table t (id int primary key, name varchar_ignorecase(9))", "insert into t values (1, 'a')");
            load(text("id,name", "1,A"), "mode=upsert");
            assertThat(contents()).containsExactly("1|A");
        }

        @Test
        void removesTheScratchTablesOfAKilledLoad() {
            sql.execute("create table t (id bigint)");
            Schema schema = Schema.of(new Column("id", ColumnType.LONG));
            for (String mode : List.of("mode=upsert", "mode=append")) {
                TestSource source = TestSource.growing(schema, List.of(List.of((long) mode.hashCode())));
                Sink sink = sink("t", mode, "keys=id");
                loads.route(mode).crashAt(RunListener.Stage.STAGED);
                assertThatThrownBy(() -> loads.run(source, sink)).isInstanceOf(Loads.Crash.class);
                sql.execute(
                        "select abort_session(session_id) from information_schema.sessions where session_id <> session_id()");
                assertThat(db.tableNames()).anyMatch(table -> table.startsWith("pannier_tmp"));
                loads.run(source, sink);
                assertThat(db.tableNames()).noneMatch(table -> table.startsWith("pannier_tmp"));
            }
            assertThat(contents()).hasSize(2);
        }

        @Test
        void loadsTheDriverFromAFolder() throws Exception {
            String url = "jdbc:h2:" + folder.resolve("warehouse");
            Cli cli = new Cli(folder)
                    .without("/com/h2database/")
                    .file("in.csv", "id,region\n1,EU\n2,US\n")
                    .file("route.yaml", """
                    - route:
                        id: portable
                        from:
                          uri: files:in.csv
                          steps:
                            - to:
                                uri: table:sales
                                parameters: {mode: delete, where: "region = :region", param.region: EU, outside: skip, create: true}
                    """)
                    .file("application.properties", "camel.component.table.url=" + url);
            assertThat(cli.run("run", "route.yaml").err()).contains("no JDBC driver", "drivers");
            Path jar = Path.of(org.h2.Driver.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            Files.copy(jar, Files.createDirectory(folder.resolve("drivers")).resolve("h2.jar"));
            assertThat(cli.run("run", "route.yaml").err()).contains("1 inserted");
            assertThat(new Sql(url).rows("select * from sales")).containsExactly("1|EU");
        }
    }
}
