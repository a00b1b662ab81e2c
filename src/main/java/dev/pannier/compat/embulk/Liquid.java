package dev.pannier.compat.embulk;

import dev.pannier.compat.ConfigText;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.run.Failures;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZonedDateTime;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import liqp.Template;
import liqp.TemplateContext;
import liqp.TemplateParser;
import liqp.exceptions.LiquidException;
import liqp.filters.Filter;
import liqp.nodes.LNode;
import liqp.nodes.LookupNode;
import liqp.parser.Flavor;
import liqp.tags.Tag;
import org.jspecify.annotations.Nullable;

/** Renders a {@code .yml.liquid} file as Embulk does, except that a mistake is an error and the clock is read once. */
final class Liquid {
    private static final int DEEPEST_INCLUDE = 20;
    private static final Pattern UNKNOWN_FILTER = Pattern.compile("no filter available named: \\|(\\w+)");
    private static final Pattern LINE = Pattern.compile("on line (\\d+)");

    private final Path root;
    private final ZonedDateTime now;
    private final Map<String, ?> environment;
    private final TemplateParser parser;
    private final Deque<Path> open = new ArrayDeque<>();

    /** With {@code deferral}, the environment and the time are left as holes. */
    Liquid(Path root, ZonedDateTime now, Map<String, String> environment, Optional<Deferral> deferral) {
        this.root = root;
        this.now = now;
        this.environment = deferral.<Map<String, ?>>map(Deferral::environment).orElse(environment);
        TemplateParser.Builder builder = new TemplateParser.Builder()
                .withFlavor(Flavor.LIQUID)
                .withErrorMode(TemplateParser.ErrorMode.STRICT)
                .withDefaultTimeZone(now.getZone())
                .withMaxIterations(100_000)
                .withTag(new Include())
                .withFilter(new FixedClock());
        parser = deferral.isPresent() ? deferral.get().adapt(builder.build()) : builder.build();
    }

    String render() {
        // As a variable the environment would be copied, and lose its way of answering for names that it lacks.
        TemplateContext context = new TemplateContext(parser, new HashMap<>());
        context.put("env", environment);
        return render(root, context).toString();
    }

    private Object render(Path file, TemplateContext context) {
        String text = ConfigText.read(file);
        open.push(file);
        try {
            Template template = parser.parse(text);
            return template.renderToObjectUnguarded(new HashMap<>(), context, true);
        } catch (RuntimeException e) {
            throw explain(file, e);
        } finally {
            open.pop();
        }
    }

    /** The library's messages quote the template, which may hold secrets, so only their line is taken. */
    private static ConfigurationException explain(Path file, RuntimeException failure) {
        if (failure instanceof ConfigurationException own) {
            return own;
        }
        String message = String.valueOf(failure.getMessage());
        Matcher numbered = LINE.matcher(message);
        String place = file
                + Failures.find(failure, LiquidException.class)
                        .map(syntax -> ", line " + syntax.line)
                        .orElseGet(() -> numbered.find() ? ", line " + numbered.group(1) : "");
        Matcher filter = UNKNOWN_FILTER.matcher(message);
        if (filter.find()) {
            return new ConfigurationException(place + ": Liquid has no filter " + filter.group(1));
        }
        return new ConfigurationException(
                place + ": "
                        + Failures.find(failure, ConfigurationException.class)
                                .map(Throwable::getMessage)
                                .orElse(
                                        failure instanceof LiquidException
                                                ? "this is not valid Liquid; look for an unknown tag, or a tag or quote that is not closed"
                                                : "this Liquid cannot be worked out; check the arguments of its filters and the size of its loops"));
    }

    /** {@code {% include 'dir/x' %}} reads {@code dir/_x.yml.liquid} beside the config. An unquoted name will do. */
    private final class Include extends Tag {
        Include() {
            super("include");
        }

        @Override
        public Object render(TemplateContext context, LNode... nodes) {
            Object value = nodes[0].render(context);
            String name =
                    value == null && nodes[0] instanceof LookupNode ? nodes[0].toString() : asString(value, context);
            if (!name.matches("[\\p{L}\\p{N}_-]+(/[\\p{L}\\p{N}_-]+)*")) {
                throw problem(name, "is not a name such as 'common/db'; it cannot leave the config's folder");
            }
            int slash = name.lastIndexOf('/') + 1;
            Path file = root.resolveSibling(name.substring(0, slash) + "_" + name.substring(slash) + ".yml.liquid");
            if (!Files.isRegularFile(file)) {
                throw problem(name, "needs the file " + file + ", which does not exist");
            } else if (open.size() > DEEPEST_INCLUDE) {
                throw problem(name, "includes itself without end");
            }
            if (nodes.length > 1) {
                context.put(name.substring(slash), nodes[1].render(context));
            }
            return Liquid.this.render(file, context);
        }

        private ConfigurationException problem(String name, String what) {
            Path file = open.element();
            List<String> lines = ConfigText.read(file).lines().toList();
            int line = IntStream.range(0, lines.size())
                    .filter(i -> lines.get(i).matches(".*\\{%-?\\s*include\\b.*"))
                    .boxed()
                    .min(Comparator.comparing(i -> !lines.get(i).contains(name)))
                    .orElse(0);
            return new ConfigurationException(file + ", line " + (line + 1) + ": the include " + name + " " + what);
        }
    }

    private final class FixedClock extends Filter {
        private final Filter date = Flavor.LIQUID.getFilters().get("date");

        FixedClock() {
            super("date");
        }

        @Override
        public Object apply(Object value, TemplateContext context, Object... params) {
            return date.apply(isNow(value) ? now : value, context, params);
        }
    }

    static boolean isNow(@Nullable Object value) {
        return value instanceof String text && (text.equalsIgnoreCase("now") || text.equalsIgnoreCase("today"));
    }
}
