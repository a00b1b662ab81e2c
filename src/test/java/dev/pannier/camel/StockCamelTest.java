package dev.pannier.camel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.cli.InProcess;
import dev.pannier.testing.PostgresServer;
import dev.pannier.testing.S3Server;
import dev.pannier.testing.Sql;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows pass to and from stock components with their values intact. */
class StockCamelTest {
    private static final String CSV = """
            id,price,sold,note
            1,0.00000007,2024-03-01 09:15:00,"金額, net"
            2,12.50000000,2024-03-02 00:00:00.5,
            """;
    private static final String TYPED_SOURCE = """
            - from:
                uri: "files:{{dir}}/in/a.csv"
                parameters: {columns: "id long, price decimal(20,8), sold timestamp, note string"}
                steps:
            """;
    private static final String DATA_SOURCE = """
            - beans:
                - {name: db, type: org.postgresql.ds.PGSimpleDataSource, properties: {url: "{{url}}"}}
            """;

    @TempDir
    Path dir;

    private InProcess pannier;

    @BeforeEach
    void prepare() throws IOException {
        Files.writeString(Files.createDirectory(dir.resolve("in")).resolve("a.csv"), CSV);
        pannier = new InProcess(dir);
    }

    private void run(String routes) {
        assertThat(pannier.once(routes).error()).isEmpty();
    }

    private Sql database() {
        Sql sql = new Sql(PostgresServer.shared().newDatabase())
                .execute("create table sales (id bigint, price numeric(20,8), sold timestamp, note text)");
        pannier.property("url", sql.url());
        return sql;
    }

    private String bucket() {
        S3Server.shared().properties().forEach(pannier::property);
        String bucket = S3Server.shared().newBucket();
        pannier.property("bucket", bucket);
        return bucket;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "log: the file itself",
                "convertBodyTo: {type: String}",
                "unmarshal: {csv: {nullString: ''}}",
                "unmarshal: {csv: {nullString: '', lazyLoad: true, header: 'id,price,sold,note', skipHeaderRecord: true}}",
                "unmarshal: {csv: {nullString: '', useMaps: true}}",
                "unmarshal: {csv: {nullString: '', useOrderedMaps: true, lazyLoad: true}}"
            })
    void aStockFileGoesIntoATableHoweverItWasUnmarshalled(String step) {
        Sql sql = database();

        run("""
                - from:
                    uri: "file:{{dir}}/in?noop=true"
                    steps:
                      - %s
                      - to: {uri: "table:sales", parameters: {url: "{{url}}", mode: append}}
                """.formatted(step));

        assertThat(sql.rows("select id, price::text, sold::text, note from sales order by id"))
                .containsExactly(
                        "1|0.00000007|2024-03-01 09:15:00|金額, net", "2|12.50000000|2024-03-02 00:00:00.5|null");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "to: 'sql:select * from sales order by id?dataSource=#db'",
                "to: 'sql:select * from sales order by id?dataSource=#db&outputType=StreamList'",
                "to: 'jdbc:db'",
                "to: 'jdbc:db?outputType=StreamList'"
            })
    void rowsGoIntoSqlAndComeBackFromAQuery(String query) {
        database();

        run(DATA_SOURCE + TYPED_SOURCE + """
                      - to: "sql:insert into sales values (:#id, :#price, :#sold, :#note)?dataSource=#db&batch=true"
                - from:
                    uri: "quartz:nightly?cron=0+0+2+*+*+?"
                    steps:
                      - setBody: {constant: "select * from sales order by id"}
                      - %s
                      - to: "files:{{dir}}/out.csv"
                """.formatted(query));

        assertThat(dir.resolve("out.csv")).hasContent(CSV);
    }

    @Test
    void rowsGoIntoStockS3AndComeBackFromIt() {
        String bucket = bucket();

        run(TYPED_SOURCE + """
                      - to: "aws2-s3:{{bucket}}?keyName=sales.csv"
                - from:
                    uri: "aws2-s3:{{bucket}}?deleteAfterRead=false&includeBody=false&autocloseBody=true"
                    steps:
                      - to: "files:{{dir}}/out.csv"
                """);

        assertThat(new String(S3Server.shared().bytes(bucket, "sales.csv"), StandardCharsets.UTF_8))
                .isEqualTo(CSV);
        assertThat(dir.resolve("out.csv")).hasContent(CSV);
    }

    @Test
    void marshalCsvPrintsValuesAsPannierDoes() {
        run(TYPED_SOURCE + """
                      - marshal: {csv: {header: "id,price,sold,note", recordSeparator: "\\n"}}
                      - to: "file:{{dir}}?fileName=out.csv"
                """);

        assertThat(dir.resolve("out.csv")).hasContent(CSV);
    }

    @Test
    void aSplitGivesMapsThatReadAsJson() {
        run(TYPED_SOURCE + """
                      - split:
                          simple: "${body}"
                          streaming: true
                          steps:
                            - to: "file:{{dir}}?fileName=${body[id]}.json"
                """);

        assertThat(dir.resolve("1.json"))
                .hasContent("{\"id\":1,\"price\":0.00000007,\"sold\":\"2024-03-01 09:15:00\",\"note\":\"金額, net\"}");
    }

    @Test
    void aBadRowReachesNoStockSink() throws IOException {
        Files.writeString(dir.resolve("in/a.csv"), CSV + "three,1,2024-03-01 00:00:00,\n");

        InProcess.Result result = pannier.once(TYPED_SOURCE + "      - to: \"file:{{dir}}?fileName=out.csv\"\n");

        assertThat(result.error()).contains("line 4, column id");
        assertThat(dir.resolve("out.csv")).doesNotExist();
    }

    @Test
    void aStockPollThatFailsIsAFailedRun() {
        bucket();

        InProcess.Result result = pannier.once("""
                - from: {uri: "aws2-s3:no-such-bucket", steps: [to: "files:{{dir}}/{part}.csv"]}
                """);

        assertThat(result.exitCode()).isEqualTo(1);
    }
}
