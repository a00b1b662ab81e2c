package dev.pannier.camel.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.cli.InProcess;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.run.Outcome;
import dev.pannier.run.RunReport;
import dev.pannier.run.Sizes;
import dev.pannier.testing.S3Server;
import dev.pannier.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilesEndpointTest {
    @TempDir
    Path folder;

    private InProcess pannier;

    @BeforeEach
    void writeInput() throws IOException {
        Files.writeString(folder.resolve("in.csv"), "id,name\n1,a\n2,b\n3,c\n");
        pannier = new InProcess(folder);
    }

    private static String route(String id, String from, String to) {
        return """
                - route:
                    id: %s
                    from:
                      uri: "files:%s"
                      steps:
                        - to: "files:%s"
                """.formatted(id, from, to);
    }

    @Test
    void goesToS3AndBackWithTheSettingsOfCamelAws2S3() {
        S3Server s3 = S3Server.shared();
        String bucket = s3.newBucket();
        s3.properties().forEach(pannier::property);
        pannier.property("camel.component.aws2-s3.useSSES3", "true");

        InProcess.Result result = pannier.once(
                route("up", "{{dir}}/in.csv", "s3://" + bucket + "/x/{part:2}.csv.gz?rollRows=2&doneFile=_SUCCESS")
                        + route("down", "s3://" + bucket + "/x?doneFile=_SUCCESS", "{{dir}}/back.csv"));

        assertThat(result.error()).isEmpty();
        assertThat(s3.keys(bucket)).containsExactly("x/00.csv.gz", "x/01.csv.gz", "x/_SUCCESS");
        assertThat(s3.client()
                        .headObject(head -> head.bucket(bucket).key("x/00.csv.gz"))
                        .serverSideEncryptionAsString())
                .isEqualTo("AES256");
        assertThat(folder.resolve("back.csv")).hasSameBinaryContentAs(folder.resolve("in.csv"));
    }

    @Test
    void knowsFromTheTableAloneThatTheSameFilesWereAppended() throws IOException {
        Sql sql = new Sql("jdbc:sqlite:" + folder.resolve("shop.db")).execute("create table t (id integer, name text)");
        String route = """
                - route:
                    id: append
                    from:
                      uri: "files:{{dir}}/*.csv"
                      steps:
                        - to:
                            uri: table:t
                            parameters: {url: "%s", mode: append}
                """.formatted(sql.url());
        pannier.once(route);
        pannier.property("pannier.state.folder", folder.resolve("new-state").toString());

        assertThat(pannier.once(route).reports()).extracting(RunReport::outcome).containsExactly(Outcome.IDLE);
        Files.writeString(folder.resolve("more.csv"), "id,name\n4,d\n");
        assertThat(pannier.once(route).error()).contains("could duplicate rows");
        assertThat(sql.number("select count(*) from t")).isEqualTo(3);
    }

    @Test
    void asksForCredentialsAndSearchesForNone() {
        S3Server.shared().properties().forEach((name, value) -> {
            if (!name.endsWith("-key")) {
                pannier.property(name, value);
            }
        });

        assertThat(pannier.once(route("up", "{{dir}}/in.csv", "s3://lake/a.csv"))
                        .error())
                .contains("S3 needs credentials");
    }

    @Test
    void takesAnEmptyInboxUnderATimerForNothingNew() {
        InProcess.Result result = pannier.once("""
                - route:
                    id: timed
                    from:
                      uri: "timer:tick?period=60000"
                      steps:
                        - poll: {uri: "files:{{dir}}/*.tsv?read=new"}
                        - to: "files:{{dir}}/out/{part}.csv"
                """);

        assertThat(result.reports()).extracting(RunReport::outcome).containsExactly(Outcome.IDLE);
    }

    @ParameterizedTest
    @CsvSource({
        "in.csv?read=changed, out.csv, for files use read=new",
        "in.csv?doneFile=a/b, out.csv, must be one name",
        "in.csv?moveTo=s3://b/done, out.csv, must be a folder on disk",
        "gs://bucket/in.csv, out.csv, neither a path on disk nor",
        "in.csv, out/, does not name a file",
        "in.csv, out.csv?rollRows=10, needs {part}",
        "in.csv, {part}.csv?rollSize=big, is not a size",
        "in.csv, {run:YYYY/MM/dd}.csv, write yyyy",
        "in.csv, out.xlsx, can be read but not written"
    })
    void refusesBadOptionsBeforeAnythingRuns(String from, String to, String message) {
        assertThatThrownBy(() -> pannier.once(route("bad", from, to)))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource({"100, 100", "500kB, 500000", "128 MB, 128000000", "1GiB, 1073741824"})
    void readsSizes(String text, long bytes) {
        assertThat(Sizes.parse("rollSize", text)).isEqualTo(bytes);
    }
}
