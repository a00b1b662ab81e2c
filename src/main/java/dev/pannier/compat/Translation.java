package dev.pannier.compat;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.run.Secrets;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** The routes that one configuration becomes, and what the user should know about them. */
public final class Translation {
    private static final Logger LOG = LoggerFactory.getLogger(Translation.class);
    private static final Set<String> SQL_OPTIONS = Set.of("query", "where", "before", "after", "afterCommit");

    private final Path file;
    private final Purpose purpose;
    private final Holes holes = new Holes();
    private final Map<String, Object> beans = new LinkedHashMap<>();
    private final List<Map<String, Object>> routes = new ArrayList<>();
    private final Map<String, String> properties = new LinkedHashMap<>();
    private final Set<String> notes = new LinkedHashSet<>();

    /** Who will read the routes. */
    public enum Purpose {
        /** This process, so they may hold secrets and the present time. */
        RUN,
        /** A person, who will keep them. */
        CONVERT
    }

    public Translation(Path file, Purpose purpose) {
        this.file = file;
        this.purpose = purpose;
    }

    public boolean isConversion() {
        return purpose == Purpose.CONVERT;
    }

    public Holes holes() {
        return holes;
    }

    /** The file's name without its extensions. */
    public String name() {
        return identifier(
                String.valueOf(file.getFileName()).replaceFirst("(\\.ya?ml)?(\\.(liquid|json|properties))?$", ""));
    }

    /** Text that can be the id of a route. */
    public static String identifier(String text) {
        return text.replaceAll("[^\\p{L}\\p{N}_.-]+", "-");
    }

    /** Text that can start the name of a property. */
    public static String propertyName(String text) {
        return text.replaceAll("[^\\w.-]|^[^A-Za-z]", "_");
    }

    /** Something that differs from the other tool, which is worth saying on every run. */
    public void warn(String message) {
        if (notes.add(message)) {
            LOG.warn("{}", message);
        }
    }

    /** Something for the reader of a converted route. */
    public void note(String message) {
        if (isConversion()) {
            warn(message);
        }
    }

    /** What a route holds for a secret. A converted route names a property, unless the secret is in the environment. */
    public String secret(String property, String value) {
        if (holes.exactly(value)
                .filter(hole -> hole instanceof Holes.Variable variable && variable.fallback() == null)
                .isPresent()) {
            return value;
        }
        Secrets.register(holes.present(value));
        if (!isConversion()) {
            return value;
        }
        String name = propertyName(name()) + "." + property;
        note("a secret is left out; set the property " + name + " in application.properties or with -p");
        return "{{" + name + "}}";
    }

    /** A JDBC URL, which is a secret if it holds a password. */
    public String url(String property, String url) {
        String present = holes.present(url);
        Secrets.registerWithin(present);
        String literal = url.replaceAll("=\uE000\\d+\uE001(?=[&;]|$)", "");
        return isConversion() && !Secrets.hideInUrl(literal).equals(literal) ? secret(property, url) : url;
    }

    /** A setting of the whole process, which a converted route cannot hold. */
    public void property(String name, String value, boolean secret) {
        if (secret) {
            Secrets.register(value);
            Secrets.registerWithin(value);
        }
        properties.put(name, value);
        note("set in application.properties: " + name + "=" + (secret ? "(as in " + file + ")" : holes.open(value)));
    }

    public Map<String, String> properties() {
        return properties;
    }

    public void bean(String name, String type, Map<String, String> settings) {
        beans.put(name, map("name", name, "type", type, "properties", opened(settings, Set.of())));
    }

    public void route(String id, Address from, List<Address> steps) {
        Map<String, Object> source = endpoint(from);
        source.put(
                "steps",
                steps.stream()
                        .map(step -> map("to", step.options().isEmpty() ? step.uri() : endpoint(step)))
                        .toList());
        routes.add(map("route", map("id", id, "from", source)));
    }

    /** The route file, with the notes as comments at its top. */
    public String yaml() {
        List<Map<String, Object>> all = new ArrayList<>(routes);
        if (!beans.isEmpty()) {
            all.addFirst(map("beans", new ArrayList<>(beans.values())));
        }
        DumpSettings style = DumpSettings.builder()
                .setDefaultFlowStyle(FlowStyle.BLOCK)
                .setIndicatorIndent(2)
                .setIndentWithIndicator(true)
                .setSplitLines(false)
                .setSchema(new CoreSchema())
                .build();
        String comments = notes.stream()
                .map(note -> "# " + note.replaceAll("\\R", " ") + "\n")
                .collect(Collectors.joining());
        return (isConversion() ? comments : "")
                + (all.isEmpty() ? "" : new Dump(style).dumpToString(all).replaceAll("(?m)^  ", ""));
    }

    private Map<String, Object> endpoint(Address address) {
        boolean table = address.uri().startsWith("table:");
        if (table && holes.in(address.uri()).stream().anyMatch(Holes.Time.class::isInstance)) {
            throw frozen("a table's name");
        }
        Map<String, Object> endpoint = map("uri", holes.open(address.uri()));
        if (!address.options().isEmpty()) {
            endpoint.put("parameters", opened(address.options(), table ? SQL_OPTIONS : Set.of()));
        }
        return endpoint;
    }

    private Map<String, Object> opened(Map<String, String> options, Set<String> takesTime) {
        Map<String, Object> opened = new LinkedHashMap<>();
        options.forEach((option, value) -> {
            boolean timed = holes.in(value).stream().anyMatch(Holes.Time.class::isInstance);
            if (timed && !takesTime.contains(option)) {
                throw frozen("its option " + option);
            }
            String text = timed ? holes.open(value, ZoneId.of(options.getOrDefault("zone", "UTC"))) : holes.open(value);
            // Unquoted, where YAML gives back the same text.
            opened.put(
                    option,
                    value.matches("true|false")
                            ? Boolean.valueOf(value)
                            : value.matches("0|[1-9]\\d{0,8}") ? Integer.valueOf(value) : text);
        });
        return opened;
    }

    private ConfigurationException frozen(String where) {
        return new ConfigurationException(
                file + ": a route cannot put the time in " + where
                        + ", and the date would be frozen. Pass it in an environment variable, or keep running this file as it is");
    }

    private static Map<String, Object> map(Object... keysAndValues) {
        Map<String, Object> map = new LinkedHashMap<>();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            map.put((String) keysAndValues[i], keysAndValues[i + 1]);
        }
        return map;
    }
}
