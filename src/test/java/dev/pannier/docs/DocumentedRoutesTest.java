package dev.pannier.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.cli.InProcess;
import dev.pannier.testing.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Every route in the manual loads and passes the checks that need no server, and every link leads somewhere. */
class DocumentedRoutesTest {
    private static final Pattern ROUTES = Pattern.compile("(?s)```yaml\n((?:#[^\n]*\n)*- .*?)```");
    private static final Pattern PROPERTY = Pattern.compile("\\{\\{((?:env:)?[\\w.]+)}}");
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:|#)([^)#]+)[^)]*\\)");

    @TempDir
    static Path dir;

    private static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.list(Path.of("docs"))) {
            return Stream.concat(Stream.of(Path.of("README.md")), docs.sorted())
                    .filter(page -> page.toString().endsWith(".md"))
                    .toList();
        }
    }

    @TestFactory
    List<DynamicTest> routesAreSound() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        for (Path page : pages()) {
            String text = Files.readString(page);
            ROUTES.matcher(text)
                    .results()
                    .forEach(routes -> tests.add(DynamicTest.dynamicTest(
                            page + ", line "
                                    + (text.substring(0, routes.start()).lines().count() + 1),
                            () -> assertThat(problems(routes.group(1))).isEmpty())));
        }
        assertThat(tests).isNotEmpty();
        return tests;
    }

    private static List<String> problems(String routes) {
        InProcess pannier = new InProcess(dir).property("camel.component.kafka.brokers", "127.0.0.1:9092");
        S3Server.shared().properties().forEach(pannier::property);
        // A stock S3 endpoint looks for its bucket as it starts, and a bean's class must exist.
        String plain = routes.replace("{{env:", "{{")
                .replaceAll("aws2-s3:[\\w-]+", "aws2-s3:" + S3Server.shared().newBucket())
                .replaceAll("com\\.example\\.\\w+", "java.util.ArrayList");
        PROPERTY.matcher(plain)
                .results()
                .forEach(property -> pannier.property(
                        property.group(1),
                        property.group(1).endsWith("url") ? "jdbc:sqlite:" + dir.resolve("db") : "value"));
        return pannier.property("camel.component.table.url", "jdbc:sqlite:" + dir.resolve("db"))
                .problems(plain);
    }

    @Test
    void linksLeadToFiles() throws IOException {
        for (Path page : pages()) {
            LINK.matcher(Files.readString(page))
                    .results()
                    .forEach(link -> assertThat(page.resolveSibling(link.group(1)))
                            .as("a link in %s", page)
                            .exists());
        }
    }
}
