package dev.pannier.camel.rows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.Cli;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RowStepsTest {
    @TempDir
    Path folder;

    @Test
    void stepsAndABeanRunInARoute() {
        Cli.Result result = new Cli(folder)
                .file(
                        "in.csv",
                        "Id,Email,note\n9,a@x.org,1+1\n10,,1+1\n11,b@y.org,1+1\n12,c@y.org,1 1\n13,none,1+1\n14,d@z.org,1+1\n15,e@z.org,1+1\n")
                .file("route.yaml", """
                        - route:
                            id: steps
                            from:
                              uri: "files:in.csv"
                              parameters: {maxRejects: 1}
                              steps:
                                - to:
                                    uri: rows:where
                                    parameters:
                                      sql: |
                                        id >= 10 -- not as text
                                        AND note LIKE '%1+1%'
                                - bean: {beanType: dev.pannier.camel.rows.Domains}
                                - to: "rows:drop?columns=note,email"
                                - to: "rows:rename?rules=lower"
                                - to: "rows:throttle?bytesPerSecond=1MB"
                                - to: "rows:limit?count=2"
                                - to:
                                    uri: rows:select
                                    parameters: {sql: "id::long, domain, source_file() AS file"}
                                - to: "rows:print?format=jsonl"
                        """)
                .run("run", "route.yaml");

        assertThat(result.exitCode()).as(result.err()).isZero();
        assertThat(result.out()).isEqualTo("""
                {"id":11,"domain":"y.org","file":"in.csv"}
                {"id":14,"domain":"z.org","file":"in.csv"}
                """);
    }

    @Test
    void previewAlignsWideCharactersReadsLittleAndWritesNothing() throws IOException {
        Cli.Result result = new Cli(folder)
                .file("in.csv", "id,名前\n1,東京😀\n200,\"a\tb\"\n3,\n" + "4,more\n".repeat(50_000) + "bad,row\n")
                .file("route.yaml", """
                        - route:
                            from:
                              uri: "files:in.csv"
                              parameters: {columns: "id long, 名前 string"}
                              steps:
                                - to: "rows:throttle?rowsPerSecond=1"
                                - to: {uri: "rows:select", parameters: {sql: "名前, id"}}
                                - to: "files:out/all.csv"
                        """)
                .run("preview", "route.yaml", "-n", "3");

        assertThat(result.out()).as(result.err()).isEqualTo("""
                名前   |   id
                string | long
                -------+-----
                東京😀 |    1
                a\\tb   |  200
                NULL   |    3
                """);
        assertThat(result.exitCode()).isZero();
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("in.csv", "route.yaml");
    }
}
