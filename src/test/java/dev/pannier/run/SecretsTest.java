package dev.pannier.run;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:postgresql://db/x?user=u&password=p%40ss&ssl=true | jdbc:postgresql://db/x?user=u&password=***&ssl=true
            jdbc:postgresql://db/x?password=a;b&ssl=true           | jdbc:postgresql://db/x?password=***&ssl=true
            jdbc:sqlserver://db;Password={a;b}}c};user=u           | jdbc:sqlserver://db;Password=***;user=u
            jdbc:sqlserver://db;password=a&b;user=u                | jdbc:sqlserver://db;password=***;user=u
            jdbc:mysql://root:p@ss@db:3306/x                       | jdbc:mysql://root:***@db:3306/x
            jdbc:oracle:thin:scott/tiger@//db:1521/x               | jdbc:oracle:thin:scott/***@//db:1521/x
            aws2-s3:b?secretKey=RAW(a&b)&region=r                  | aws2-s3:b?secretKey=***&region=r
            jdbc:postgresql://db:5432/x?user=me@corp               | jdbc:postgresql://db:5432/x?user=me@corp
            """)
    void masksPasswordsByTheirPlaceInAUrl(String url, String masked) {
        assertThat(Secrets.hideInUrl(url)).isEqualTo(masked);
    }
}
