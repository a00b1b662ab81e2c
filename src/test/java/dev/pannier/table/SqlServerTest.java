package dev.pannier.table;

import java.nio.file.Path;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Runs against the empty database that {@code -Dpannier.test.sqlserver.url=jdbc:sqlserver://...} names. */
@EnabledIfSystemProperty(named = "pannier.test.sqlserver.url", matches = ".+")
class SqlServerTest extends DatabaseContract {
    @Override
    TestDatabase open(Path folder) {
        return new TestDatabase(System.getProperty("pannier.test.sqlserver.url"));
    }

    @Override
    String asText(String sqlType) {
        return "convert(nvarchar(max), x, "
                + (sqlType.startsWith("varbinary") ? 2 : sqlType.matches("date.*|time.*") ? 121 : 0) + ")";
    }

    @Override
    String awkwardValues() {
        return """
                tinyint          | 256                           | !range
                bit              | yes                           | 1
                decimal(28,8)    | 0.00000007                    | 0.00000007
                decimal(28,8)    | 12345678901234567890.12345678 | 12345678901234567890.12345678
                money            | 0.00005                       | !never rounded
                nvarchar(max)    | a\\tb\\r\\n'😀                | a\\tb\\r\\n'😀
                nvarchar(2)      | abc                           | !longer than
                varchar(9) collate Latin1_General_CI_AS | 金     | !code page 1252
                varbinary(9)     | AP9c                          | 00FF5C
                date             | 0007-03-02                    | 0007-03-02
                datetime2(0)     | 1988-05-08 02:30:00           | 1988-05-08 02:30:00
                datetime         | 2024-03-01 09:00:00.003       | 2024-03-01 09:00:00.003
                datetime         | 2024-03-01 09:00:00.001       | !rounded
                datetimeoffset(0) | 2024-03-01 09:00:00          | 2024-03-01 16:00:00 +00:00
                uniqueidentifier | 00eebc99-9c0b-4ef8-bb6d-6bb9bd380a11 | 00EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11
                """;
    }
}
