package dev.pannier.camel;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Names;
import dev.pannier.run.Secrets;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.camel.spi.PropertyConfigurer;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriParams;
import org.apache.camel.support.DefaultEndpoint;

/**
 * Sets an endpoint's options, as its {@code @UriParam} fields declare them. Camel's own binding would read placeholders
 * and bean references into free text a second time, and would quote whole URIs in its errors.
 */
final class EndpointOptions {
    private static final Set<Class<?>> WHOLE_NUMBERS = Set.of(int.class, long.class, Integer.class, Long.class);

    private final PannierEndpoint endpoint;
    private final PropertyConfigurer configurer;
    private final Map<String, Option> declared = new HashMap<>();
    private final List<Option> given = new ArrayList<>();

    private record Option(String name, Class<?> type, UriParam declaration) {}

    EndpointOptions(PannierEndpoint endpoint, PropertyConfigurer configurer) {
        this.endpoint = endpoint;
        this.configurer = configurer;
        declare(endpoint.getClass());
    }

    private void declare(Class<?> holder) {
        for (Class<?> type = holder; type != DefaultEndpoint.class && type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                UriParam param = field.getAnnotation(UriParam.class);
                if (param != null && field.getType().isAnnotationPresent(UriParams.class)) {
                    declare(field.getType());
                } else if (param != null) {
                    String name = param.name().isEmpty() ? field.getName() : param.name();
                    declared.put(fold(name), new Option(name, field.getType(), param));
                }
            }
        }
    }

    /** A name such as {@code param.region} sets one entry of the map that declares its prefix. */
    void set(String name, Object value) {
        for (Option map : declared.values()) {
            String prefix = map.declaration().prefix();
            if (map.declaration().multiValue() && name.startsWith(prefix)) {
                set(map.name(), Map.of(name.substring(prefix.length()), value));
                return;
            }
        }
        Option option = declared.get(fold(name));
        if (option == null) {
            List<String> names =
                    declared.values().stream().map(Option::name).sorted().toList();
            String suggestion = Names.suggest(name, names);
            throw new ConfigurationException(scheme() + " has no option " + name + "."
                    + (suggestion.isEmpty() ? " It has " + String.join(", ", names) + "." : suggestion));
        }
        if (option.declaration().secret() && value instanceof String secret) {
            if (option.name().toLowerCase(Locale.ROOT).endsWith("url")) {
                Secrets.registerWithin(secret);
            } else {
                Secrets.register(secret);
            }
        }
        try {
            // Camel would read 5m as a number of milliseconds.
            Object exact = WHOLE_NUMBERS.contains(option.type()) ? wholeNumber(option, value.toString()) : value;
            configurer.configure(endpoint.getCamelContext(), endpoint, option.name(), exact, true);
        } catch (ConfigurationException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new ConfigurationException(option.name() + "=" + value + " must be " + expected(option.type()), e);
        }
        given.add(option);
    }

    /** One message for each given option that is labelled for the other side only. */
    List<String> misplaced(String otherSide, String where) {
        return given.stream()
                .filter(option ->
                        List.of(option.declaration().label().split(",")).contains(otherSide))
                .map(option -> "the option " + option.name() + " of " + scheme() + " applies only to " + where)
                .toList();
    }

    private static Object wholeNumber(Option option, String text) {
        long number = Long.parseLong(text.strip());
        return option.type() == long.class || option.type() == Long.class
                ? (Object) number
                : (Object) Math.toIntExact(number);
    }

    private static String expected(Class<?> type) {
        if (type.isEnum()) {
            return Arrays.stream(type.getEnumConstants())
                    .map(choice ->
                            ((Enum<?>) choice).name().toLowerCase(Locale.ROOT).replace('_', '-'))
                    .collect(Collectors.joining(", ", "one of ", ""));
        } else if (type == boolean.class || type == Boolean.class) {
            return "true or false";
        }
        return WHOLE_NUMBERS.contains(type) ? "a whole number" : "#name, for a bean that is a " + type.getSimpleName();
    }

    private String scheme() {
        String uri = endpoint.getEndpointUri();
        return uri.substring(0, uri.indexOf(':') + 1);
    }

    private static String fold(String name) {
        return name.replace("-", "").toLowerCase(Locale.ROOT);
    }
}
