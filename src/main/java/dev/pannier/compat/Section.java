package dev.pannier.compat;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Names;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A group of settings in a configuration. It notes which keys are asked for, so that the others can be refused by name.
 * Its messages never show a value unless the key is one of a few choices, since the value might be a secret.
 */
public final class Section {
    private final String file;
    private final String path;
    private final Map<String, Setting> settings;
    private final Holes holes;
    private final Set<String> asked = new TreeSet<>();
    private final Map<String, List<Section>> children = new LinkedHashMap<>();

    /**
     * A value and where it stands.
     *
     * @param value text, a list of settings, a map of them, or null
     * @param place its line, for messages, or empty
     */
    public record Setting(@Nullable Object value, String place) {}

    public Section(String file, Map<String, Setting> settings, Holes holes) {
        this(file, "", settings, holes);
    }

    private Section(String file, String path, Map<String, Setting> settings, Holes holes) {
        this.file = file;
        this.path = path;
        this.settings = new LinkedHashMap<>(settings);
        this.holes = holes;
    }

    public Set<String> keys() {
        return settings.keySet();
    }

    /** Whether the key has a value. */
    public boolean has(String key) {
        return value(key) != null;
    }

    /** Whether the key is there with null as its value, which switches some settings off. */
    public boolean isNull(String key) {
        return !has(key) && settings.containsKey(key);
    }

    /** Text that goes into the route as it is, and so may have holes. */
    public Optional<String> text(String key) {
        Object value = value(key);
        if (value != null && !(value instanceof String)) {
            throw problem(key, "must be a single value");
        }
        return Optional.ofNullable((String) value);
    }

    public String text(String key, String otherwise) {
        return text(key).orElse(otherwise);
    }

    public String required(String key) {
        return text(key).filter(text -> !text.isEmpty()).orElseThrow(() -> missing(key));
    }

    /** Text that the translation has to understand. */
    public Optional<String> known(String key) {
        Optional<String> text = text(key);
        if (text.isPresent() && !holes.in(text.get()).isEmpty()) {
            throw problem(
                    key,
                    "comes from " + holes.open(text.get())
                            + ", but it decides the shape of the route. Write its value there for the conversion");
        }
        return text;
    }

    public String choice(String key, @Nullable String otherwise, Collection<String> choices) {
        String value = known(key).or(() -> Optional.ofNullable(otherwise)).orElseThrow(() -> missing(key));
        return choices.stream()
                .filter(value::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> problem(
                        key,
                        "is " + value + ", which is not supported; the choices are "
                                + String.join(", ", new TreeSet<>(choices))));
    }

    public boolean flag(String key, boolean otherwise) {
        String value = known(key).orElse(String.valueOf(otherwise)).toLowerCase(Locale.ROOT);
        if (!value.matches("true|yes|on|false|no|off")) {
            throw problem(key, "must be true or false");
        }
        return value.matches("true|yes|on");
    }

    public Optional<Long> number(String key) {
        return known(key).map(text -> {
            if (!text.matches("[-+]?\\d[\\d_]{0,17}")) {
                throw problem(key, "must be a whole number");
            }
            return Long.parseLong(text.replace("_", ""));
        });
    }

    /** Applies a translation whose ConfigurationException does not know the place. */
    public <T> Optional<T> translated(String key, Function<String, T> translation) {
        Optional<String> text = known(key);
        try {
            return text.map(translation);
        } catch (ConfigurationException e) {
            throw problem(key, "cannot be used: " + e.getMessage());
        }
    }

    public List<String> texts(String key) {
        return items(key).stream()
                .map(item -> {
                    if (!(item.value() instanceof String text)) {
                        throw problem(key, "must be a list of single values");
                    }
                    return text;
                })
                .toList();
    }

    /** The settings under a key, which are none if the key is absent. */
    public Section section(String key) {
        Object value = value(key);
        return children.computeIfAbsent(key, _ -> List.of(child(key, name(key), value == null ? Map.of() : value)))
                .getFirst();
    }

    public Section requiredSection(String key) {
        if (!has(key)) {
            throw missing(key);
        }
        return section(key);
    }

    public List<Section> sections(String key) {
        List<Setting> items = items(key);
        return children.computeIfAbsent(
                key,
                _ -> IntStream.range(0, items.size())
                        .mapToObj(i -> child(
                                key, name(key) + "[" + i + "]", items.get(i).value()))
                        .toList());
    }

    /** Takes keys that only tune the other tool, and change no result. */
    public void tuning(String... keys) {
        asked.addAll(List.of(keys));
    }

    /** Refuses a key that would change the result, unless it has its harmless value. */
    public void unsupported(String key, @Nullable String harmless, String advice) {
        Object value = value(key);
        if (value != null && !(value instanceof String text && text.equalsIgnoreCase(harmless))) {
            throw problem(key, "is not supported. " + advice);
        }
    }

    /** Call when the translation is done. */
    public void refuseUnknownKeys() {
        List<String> problems = unknownKeys().toList();
        if (!problems.isEmpty()) {
            throw new ConfigurationException(String.join("\n", problems));
        }
    }

    private Stream<String> unknownKeys() {
        return Stream.concat(
                keys().stream()
                        .filter(key -> !asked.contains(key))
                        .map(key ->
                                describe(key, "is not a setting that Pannier knows here." + Names.suggest(key, asked))),
                children.values().stream().flatMap(List::stream).flatMap(Section::unknownKeys));
    }

    public ConfigurationException problem(String key, String what) {
        return new ConfigurationException(describe(key, what));
    }

    /** A sentence about a key, with its file and line. */
    public String describe(String key, String what) {
        Setting setting = settings.get(key);
        return holes.open(file + (setting == null ? "" : setting.place()) + ": " + name(key) + " " + what);
    }

    private ConfigurationException missing(String key) {
        List<String> others =
                keys().stream().filter(other -> !asked.contains(other)).toList();
        String near = Names.suggest(key, others).replace("Did you mean", "Is it misspelled as");
        return problem(key, "is required." + near);
    }

    private @Nullable Object value(String key) {
        asked.add(key);
        Setting setting = settings.get(key);
        return setting == null ? null : setting.value();
    }

    private List<Setting> items(String key) {
        Object value = value(key);
        if (value != null && !(value instanceof List)) {
            throw problem(key, "must be a list");
        }
        return value == null
                ? List.of()
                : ((List<?>) value).stream().map(Setting.class::cast).toList();
    }

    private Section child(String key, String childPath, @Nullable Object value) {
        if (!(value instanceof Map<?, ?> map)) {
            throw problem(key, "must hold keys and values");
        }
        Map<String, Setting> entries = new LinkedHashMap<>();
        map.forEach((name, setting) -> entries.put((String) name, (Setting) setting));
        return new Section(file, childPath, entries, holes);
    }

    private String name(String key) {
        return path.isEmpty() ? key : path + "." + key;
    }
}
