package dev.pannier.camel.text;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.run.Failures;
import dev.pannier.run.Secrets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.engine.DefaultRoutesLoader;
import org.apache.camel.spi.PropertiesFunction;
import org.apache.camel.spi.RoutesBuilderLoader;
import org.apache.camel.spi.RoutesLoader;
import org.apache.camel.support.PluginHelper;

/**
 * Camel packs an endpoint's options into a URI, which mangles {@code + % &}, tabs and line breaks. So the text stays here
 * and the URI carries a ticket for it, which also keeps passwords out of every URI that Camel logs.
 *
 * <p>A loaded route holds a property placeholder for each text. Camel resolves it when it makes the endpoint, with a route
 * template's parameters in force, and gets a ticket for the text with its own placeholders filled in.
 */
public final class FreeText implements PropertiesFunction {
    private static final String FUNCTION = "pannierText";
    private static final Pattern TICKET = Pattern.compile("_text-(\\d+)_");

    /** Stricter than Camel's two braces, so that SQL such as a two-dimensional array literal stays as it is. */
    private static final Pattern PLACEHOLDER_START =
            Pattern.compile("\\{\\{[?!]*[A-Za-z_][\\w.\\-\\[\\]]*(}}|[:?]|\\{\\{)");

    private final CamelContext context;
    private final List<Text> texts = new ArrayList<>();
    private final Map<Text, Integer> numbers = new HashMap<>();

    private enum Kind {
        VALUE,
        /** An optional placeholder with no value, which leaves its option unset. */
        ABSENT,
        /** The value is a message. It is raised at the endpoint, which knows the route and the line. */
        PROBLEM
    }

    private record Text(Kind kind, String value) {}

    private FreeText(CamelContext context) {
        this.context = context;
    }

    /** Makes the context load YAML routes this way, calling {@code beforeEachFile} first. */
    public static FreeText install(CamelContext context, Runnable beforeEachFile) {
        FreeText freeText = new FreeText(context);
        context.getPropertiesComponent().addPropertiesFunction(freeText);
        context.getPropertiesComponent().addPropertiesFunction(new SecretFile());
        FreeTextLoader yaml = new FreeTextLoader(freeText, beforeEachFile);
        yaml.setCamelContext(context);
        // Two ways in, since the Camel CLI replaces the routes loader, and a context made with a registry replaces
        // that.
        for (String extension : List.of("yaml", "camel.yaml")) {
            context.getRegistry().bind(DefaultRoutesLoader.ROUTES_LOADER_KEY_PREFIX + extension, yaml);
        }
        if (PluginHelper.getRoutesLoader(context).getClass() == DefaultRoutesLoader.class) {
            context.getCamelContextExtension().addContextPlugin(RoutesLoader.class, new DefaultRoutesLoader(context) {
                @Override
                public RoutesBuilderLoader getRoutesLoader(String extension) throws Exception {
                    return yaml.isSupportedExtension(extension) ? yaml : super.getRoutesLoader(extension);
                }
            });
        }
        return freeText;
    }

    /** What a route holds in place of this text. */
    String placeholderFor(String text) {
        return "{{" + FUNCTION + ":" + number(new Text(Kind.VALUE, text)) + "}}";
    }

    @Override
    public String getName() {
        return FUNCTION;
    }

    @Override
    public String apply(String number) {
        return "_text-" + number(resolve(text(number).value())) + "_";
    }

    /** The text behind the tickets in an option's value or a path; empty if the option is to stay unset. */
    public Optional<String> redeem(String value) {
        Matcher tickets = TICKET.matcher(value);
        if (tickets.matches() && text(tickets.group(1)).kind() == Kind.ABSENT) {
            return Optional.empty();
        }
        return Optional.of(tickets.replaceAll(ticket -> {
            Text text = text(ticket.group(1));
            if (text.kind() == Kind.PROBLEM) {
                throw new ConfigurationException(text.value());
            }
            return Matcher.quoteReplacement(text.value());
        }));
    }

    private Text resolve(String written) {
        StringBuilder resolved = new StringBuilder();
        Matcher starts = PLACEHOLDER_START.matcher(written);
        int done = 0;
        while (starts.find(done) && endOfPlaceholder(written, starts.start()) > 0) {
            resolved.append(written, done, starts.start());
            done = endOfPlaceholder(written, starts.start());
            String placeholder = written.substring(starts.start(), done);
            String value;
            try {
                value = context.resolvePropertyPlaceholders(placeholder);
            } catch (RuntimeException e) {
                return new Text(
                        Kind.PROBLEM,
                        Failures.find(e, ConfigurationException.class)
                                .map(Failures::describe)
                                .orElseGet(() -> missing(placeholder)));
            }
            boolean absent = placeholder.startsWith("{{?") && (value == null || value.isEmpty());
            if (absent && placeholder.equals(written)) {
                return new Text(Kind.ABSENT, "");
            }
            if (value != null) {
                Secrets.registerProperty(placeholder, value);
                resolved.append(value);
            }
        }
        return new Text(
                Kind.VALUE, resolved.append(written, done, written.length()).toString());
    }

    private static String missing(String placeholder) {
        String name = placeholder.substring(2, placeholder.length() - 2);
        if (name.startsWith("env:")) {
            return "the environment variable " + name.substring("env:".length()) + " is not set";
        }
        return name.contains(":")
                ? placeholder + " has no value"
                : "the property " + name + " is not set; add it to application.properties or pass -p " + name
                        + "=VALUE";
    }

    /** The index after the braces that close this placeholder, or -1. */
    private static int endOfPlaceholder(String text, int start) {
        int depth = 0;
        for (int at = start; at < text.length(); at++) {
            if (text.charAt(at) == '{') {
                depth++;
            } else if (text.charAt(at) == '}' && --depth == 0) {
                return at + 1;
            }
        }
        return -1;
    }

    private synchronized int number(Text text) {
        return numbers.computeIfAbsent(text, fresh -> {
            texts.add(fresh);
            return texts.size() - 1;
        });
    }

    private synchronized Text text(String number) {
        return texts.get(Integer.parseInt(number));
    }
}
