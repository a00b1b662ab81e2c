package dev.pannier.cli;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.run.Failures;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.camel.FailedToCreateRouteException;
import org.apache.camel.NoSuchEndpointException;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.spi.Resource;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;

/** A file or a route that Camel cannot load. It travels as the cause of a message that has the file and the line. */
final class RouteFault extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private static final Map<String, String> PASTED = Map.of(
            " *[\\u00a0\\u3000].*",
            "it is indented with non-breaking or full-width spaces; replace them with plain ones",
            " *(-|(- )?\\w+:)[\\u00a0\\u3000].*",
            "a non-breaking or full-width space follows the key or the dash; replace it with a plain one",
            "```.*",
            "this is the fence of a Markdown code block; delete it, and the one that closes the block");

    private final String file;
    private final @Nullable String routeId;

    @FunctionalInterface
    interface Loading {
        void run() throws Exception;
    }

    private RouteFault(String file, @Nullable String routeId, @Nullable Throwable cause) {
        super(cause);
        this.file = file;
        this.routeId = routeId;
    }

    String file() {
        return file;
    }

    /** Present if the rest of the file may be sound. */
    Optional<String> routeId() {
        return Optional.ofNullable(routeId);
    }

    static void catchIn(Resource file, Loading loading) {
        try {
            loading.run();
        } catch (Exception e) {
            String name = file.getLocation();
            String message = Failures.describe(e);
            // A verbose log would show the line, with any password on it.
            boolean quotesTheFile =
                    Failures.find(e, MarkedYamlEngineException.class).isPresent();
            throw new ConfigurationException(
                    message.startsWith(name) ? message : name + pasted(file).orElseGet(() -> inYaml(e)),
                    new RouteFault(name, null, quotesTheFile ? null : e));
        }
    }

    /** Explains a failure to start the context. */
    static ConfigurationException whileStarting(RuntimeException failure, @Nullable ModelCamelContext context) {
        Optional<RouteDefinition> route = Failures.find(failure, FailedToCreateRouteException.class)
                .map(FailedToCreateRouteException::getRouteId)
                .map(id -> context == null ? null : context.getRouteDefinition(id));
        if (route.isEmpty()) {
            return new ConfigurationException(String.join("\n", Failures.lines(failure)), failure);
        }
        String file = String.valueOf(route.get().getLocation());
        String cause = Failures.find(failure, NoSuchEndpointException.class)
                .map(unknown -> "there is no component for " + unknown.getUri().replaceFirst("(?s):.*", ":"))
                .orElseGet(() -> Failures.describe(failure));
        return new ConfigurationException(
                file + ", line " + route.get().getInput().getLineNumber() + ", route "
                        + route.get().getId() + ": " + cause,
                new RouteFault(file, route.get().getId(), failure));
    }

    /** Text pasted from a page or typed with an input method has marks whose faults YAML puts on other lines. */
    private static Optional<String> pasted(Resource file) {
        try (InputStream in = file.getInputStream()) {
            List<String> lines = new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .toList();
            return IntStream.range(0, lines.size())
                    .boxed()
                    .flatMap(line -> PASTED.entrySet().stream()
                            .filter(mark -> lines.get(line).matches(mark.getKey()))
                            .map(mark -> ", line " + (line + 1) + ": " + mark.getValue()))
                    .findFirst();
        } catch (IOException unreadable) {
            return Optional.empty();
        }
    }

    /** The innermost marked exception is the one nearest to the fault. */
    private static String inYaml(Throwable failure) {
        String message = ": " + Failures.describe(failure);
        for (Throwable link = failure; link != null; link = link.getCause()) {
            if (link instanceof MarkedYamlEngineException marked) {
                message = marked.getProblemMark()
                                .map(mark -> ", line " + (mark.getLine() + 1))
                                .orElse("") + ": "
                        + marked.getProblem()
                        + (marked.getCause() == null ? "" : ": " + Failures.describe(marked.getCause()));
            }
        }
        return message;
    }
}
