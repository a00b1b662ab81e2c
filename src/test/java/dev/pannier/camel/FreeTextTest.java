package dev.pannier.camel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.cli.InProcess;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.run.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Options arrive exactly as written, and mistakes in them are named. */
class FreeTextTest {
    private static final String AWKWARD = "a + 1 & b=2 %ab% ?x #y {z} }} {{1,2},{3}} RAW(q)&k=)\t\\ ${body}";

    @TempDir
    Path dir;

    @BeforeEach
    void input() throws IOException {
        Files.writeString(dir.resolve("in.csv"), "id\n1\n2\n3\n");
    }

    private static String select(String sql) {
        return """
                - route:
                    from:
                      uri: "files:{{dir}}/in.csv"
                      steps:
                        - to:
                            uri: rows:select
                            parameters:
                              sql: |
                                %s
                        - to:
                            uri: "files:{{dir}}/out.csv"
                            parameters: {header: false, delimiter: "|"}
                """.formatted(sql.replace("\n", "\n" + " ".repeat(16)));
    }

    private List<String> lines(String file) throws IOException {
        return Files.readAllLines(dir.resolve(file));
    }

    @Test
    void keepsEveryCharacterAndLineBreak() throws IOException {
        assertThat(new InProcess(dir)
                        .once(select("-- a note\n'" + AWKWARD + "' as text"))
                        .error())
                .isEmpty();

        assertThat(lines("out.csv")).containsExactly(AWKWARD, AWKWARD, AWKWARD);
    }

    @Test
    void keepsAPropertysValueToo() throws IOException {
        new InProcess(dir).property("text", "a+b&c=%41").once(select("'{{text}}{{?unset}}{{other:!}}' as text"));

        assertThat(lines("out.csv")).containsOnly("a+b&c=%41!");
    }

    @Test
    void takesASecretFromAFileAndMasksIt() throws IOException {
        Path secret = Files.writeString(dir.resolve("secret"), "From+a&file\n");

        new InProcess(dir).once(select("'{{secretFile:" + secret + "}}' as text"));

        assertThat(lines("out.csv")).containsOnly("From+a&file");
        assertThat(Secrets.hide("no access with From+a&file")).isEqualTo("no access with ***");
    }

    @Test
    void keepsAPathAndTheSeparatorsThatCamelReserves() throws IOException {
        new InProcess(dir).once("""
                - from:
                    uri: "files:{{dir}}/in.csv"
                    steps:
                      - to: {uri: "rows:select", parameters: {sql: [id, id as again]}}
                      - to: {uri: "files:{{dir}}/a+b %20#&.csv", parameters: {delimiter: "#", nullString: "{{?unset}}"}}
                      - to: {uri: "files:{{dir}}/tab.csv", parameters: {delimiter: "\\t"}}
                """);

        assertThat(lines("a+b %20#&.csv")).startsWith("id#again", "1#1");
        assertThat(lines("tab.csv")).startsWith("id\tagain");
    }

    @Test
    void givesEachRouteOfATemplateItsOwnValues() throws IOException {
        InProcess.Result result = new InProcess(dir).once("""
                - routeTemplate:
                    id: copy
                    parameters: [{name: condition}, {name: name}]
                    from:
                      uri: "files:{{dir}}/in.csv"
                      steps:
                        - to: {uri: "rows:where", parameters: {sql: "{{condition}}"}}
                        - to: "files:{{dir}}/{{name}}.csv"
                - templatedRoute:
                    routeTemplateRef: copy
                    routeId: odd
                    parameters: [{name: condition, value: "id % 2 = 1"}, {name: name, value: odd}]
                - templatedRoute:
                    routeTemplateRef: copy
                    routeId: last
                    parameters: [{name: condition, value: "id + 1 > 3"}, {name: name, value: last}]
                """);

        assertThat(result.error()).isEmpty();
        assertThat(lines("odd.csv")).containsExactly("id", "1", "3");
        assertThat(lines("last.csv")).containsExactly("id", "3");
    }

    @Test
    void leavesExpressionsToADynamicStep() throws IOException {
        new InProcess(dir).once("""
                - from:
                    uri: timer:t
                    steps:
                      - setHeader: {name: name, constant: in}
                      - poll: "files:{{dir}}/${header.name}.csv"
                      - toD: {uri: "rows:where", parameters: {sql: "id + 1 > ${header.least}0"}}
                      - toD: "files:{{dir}}/${header.name}+copy.csv"
                """);

        assertThat(lines("in+copy.csv")).containsExactly("id", "1", "2", "3");
    }

    @Test
    void namesPastedSpacesAsTheCause() {
        assertThatThrownBy(() -> new InProcess(dir).once("- from:\n\u00a0\u00a0\u00a0\u00a0uri: files:in.csv\n"))
                .hasMessageStartingWith("route.yaml, line 2: it is indented with non-breaking");
    }

    @Test
    void namesEveryMistakeWithItsLineBeforeAnythingRuns() {
        assertThatThrownBy(() -> new InProcess(dir).once("""
                - from:
                    uri: "files:{{dir}}/in.csv"
                    steps:
                      - to: "files:{{dir}}/never.csv"
                - route:
                    id: wrong
                    from:
                      uri: "files:{{dir}}/in.csv"
                      parameters: {colums: "id long", skipLines: 5m, ifExists: replace}
                      steps:
                        - to: {uri: "table:t", parameters: {url: "{{no.such.url}}", mode: merge}}
                        - to: "files:{{dir}}/x.csv?zone=Asia/Seul"
                """))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll(
                        "route.yaml, line 8, route wrong: files: has no option colums. Did you mean columns",
                        "skipLines=5m must be a whole number",
                        "ifExists of files: applies only to a to:",
                        "route.yaml, line 11, route wrong: the property no.such.url is not set",
                        "mode=merge must be one of append, truncate, delete, upsert",
                        "line 12, route wrong: zone=Asia/Seul is not a time zone. Did you mean Asia/Seoul");
        assertThat(dir.resolve("never.csv")).doesNotExist();
    }
}
