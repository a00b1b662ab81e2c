package dev.pannier.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/** Route files and properties as people really save and type them. */
class ConfigFilesTest {
    private static final String ROUTE = "- from:\n    uri: files:café.csv\n    steps:\n      - to: rows:discard\n";

    @TempDir
    Path dir;

    @ParameterizedTest
    @ValueSource(strings = {"ISO-8859-1", "UTF-16"})
    void refusesARouteFileInAnotherCharset(String charset) throws IOException {
        Path file = Files.writeString(dir.resolve("route.yaml"), ROUTE, Charset.forName(charset));
        RouteFiles files = CommandLine.populateCommand(new RouteFiles(), file.toString());

        assertThatThrownBy(() -> files.load(new PropertyOptions())).hasMessageContaining("route.yaml is not UTF-8");
    }

    @Test
    void namesWhatWasPastedAlong() {
        assertThatThrownBy(() -> new InProcess(dir).once("```yaml\n" + ROUTE + "```\n"))
                .hasMessageStartingWith("route.yaml, line 1: this is the fence");
        assertThatThrownBy(() -> new InProcess(dir).once(ROUTE.replace("uri: ", "uri:\u00a0")))
                .hasMessageStartingWith("route.yaml, line 2: a non-breaking");
    }

    @Test
    void quotesNoLineOfAFileThatIsNotYaml() {
        Throwable failure = catchThrowable(() -> new InProcess(dir).once(ROUTE + "    password: marker: x\n"));

        assertThat(failure).hasMessageStartingWith("route.yaml, line 5");
        assertThat(Throwables.getStackTrace(failure)).doesNotContain("marker");
    }

    @Test
    void dropsTheSpacesAfterAProperty() throws IOException {
        Path file = Files.writeString(dir.resolve("a.properties"), "\uFEFFregion=EU  \r\nspace=\\ \ntab=\\t\n");

        assertThat(PropertyOptions.read(file)).isEqualTo(Map.of("region", "EU", "space", " ", "tab", "\t"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"pannier.dry-run", "pannier.dryrun", "Pannier.dryRun"})
    void refusesAMisspeltProperty(String name) {
        assertThatThrownBy(() -> new InProcess(dir).property(name, "true").once(ROUTE))
                .hasMessageContainingAll("no property " + name, "dryRun");
    }
}
