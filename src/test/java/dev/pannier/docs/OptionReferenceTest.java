package dev.pannier.docs;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Generates {@code docs/options.md} from the components' catalog metadata, and fails when the page is out of date. */
class OptionReferenceTest {
    private static final Path PAGE = Path.of("docs", "options.md");
    private static final String REWRITE = "pannier.test.rewriteDocs";

    /** Camel lists these for every endpoint; Pannier's do not take them. */
    private static final Set<String> CAMELS_OWN = Set.of(
            "bridgeErrorHandler", "exceptionHandler", "exchangePattern", "lazyStartProducer", "autowiredEnabled");

    @Test
    void thePageMatchesTheCatalog() throws IOException {
        StringBuilder page = new StringBuilder("""
                # Option reference

                Generated from the components' catalog metadata by
                `mvn test -Dtest=OptionReferenceTest -D%s=true`.
                Options go under `parameters:` or in the URI's query; see [routes](routes.md).
                """.formatted(REWRITE));
        for (String scheme : List.of("files", "table", "topic", "rows")) {
            JsonNode catalog = new ObjectMapper()
                    .readTree(getClass().getResource("/META-INF/dev/pannier/camel/" + scheme + "/" + scheme + ".json"));
            page.append("\n## `")
                    .append(catalog.at("/component/syntax").asText())
                    .append("`\n\n");
            page.append(catalog.at("/component/description").asText()).append('\n');
            section(page, "Either side", options(catalog.get("properties"), "common"));
            section(page, "As `from:` or `poll:`", options(catalog.get("properties"), "consumer"));
            section(page, "As `to:`", options(catalog.get("properties"), "producer"));
            section(
                    page,
                    "Defaults, as `camel.component." + scheme + ".*`",
                    options(catalog.get("componentProperties"), "common"));
        }
        if (Boolean.getBoolean(REWRITE)) {
            Files.writeString(PAGE, page);
        }
        assertThat(PAGE).as("rewrite it with -D%s=true", REWRITE).hasContent(page.toString());
    }

    private static List<Map.Entry<String, JsonNode>> options(JsonNode all, String side) {
        return all.properties().stream()
                .filter(option -> !CAMELS_OWN.contains(option.getKey())
                        && side(option.getValue()).equals(side))
                .sorted(Comparator.comparing((Map.Entry<String, JsonNode> option) ->
                                !option.getValue().get("kind").asText().equals("path"))
                        .thenComparing(Map.Entry::getKey))
                .toList();
    }

    private static String side(JsonNode option) {
        String label = option.path("label").asText();
        return List.of("consumer", "producer").stream()
                .filter(label::contains)
                .findFirst()
                .orElse("common");
    }

    private static void section(StringBuilder page, String title, List<Map.Entry<String, JsonNode>> options) {
        if (options.isEmpty()) {
            return;
        }
        page.append("\n### ").append(title).append("\n\n| Option | Values | Default | Meaning |\n|---|---|---|---|\n");
        for (Map.Entry<String, JsonNode> entry : options) {
            JsonNode option = entry.getValue();
            List<String> choices = new ArrayList<>();
            option.path("enum").forEach(choice -> choices.add("`" + spelled(choice.asText()) + "`"));
            String byDefault = option.path("defaultValue").asText();
            page.append(String.format(
                    "| %s | %s | %s | %s |\n",
                    option.get("kind").asText().equals("path")
                            ? "*" + entry.getKey() + "*"
                            : "`" + entry.getKey() + "`",
                    choices.isEmpty() ? option.get("type").asText() : String.join(", ", choices),
                    byDefault.isEmpty() ? "" : "`" + (choices.isEmpty() ? byDefault : spelled(byDefault)) + "`",
                    option.get("description").asText().replaceAll("([|*<])", "\\\\$1")));
        }
    }

    private static String spelled(String constant) {
        return constant.toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
