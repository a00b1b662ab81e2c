package dev.pannier.cli;

import dev.pannier.compat.ConfigText;
import dev.pannier.rows.ConfigurationException;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import picocli.CommandLine.Option;

/** The properties of a command: {@code application.properties} in the working folder, and {@code -p} over it. */
final class PropertyOptions {
    private static final Path FILE = Path.of("application.properties");

    @Option(
            names = {"-p", "--property"},
            paramLabel = "KEY=VALUE",
            description = "Set a property, over application.properties.")
    private Map<String, String> overrides = new LinkedHashMap<>();

    void set(String name, String value) {
        overrides.put(name, value);
    }

    void setUnlessGiven(String name, String value) {
        overrides.putIfAbsent(name, value);
    }

    Properties overrides() {
        Properties properties = new Properties();
        properties.putAll(overrides);
        return properties;
    }

    Properties fromFile() {
        return Files.exists(FILE) ? read(FILE) : new Properties();
    }

    /** Spaces at the end of a value cannot be seen, and Camel's own loader drops them too. */
    static Properties read(Path file) {
        Properties properties = new Properties();
        try {
            properties.load(new StringReader(ConfigText.exact(file)));
        } catch (IOException | IllegalArgumentException e) {
            throw new ConfigurationException(file + " cannot be read as properties: " + e.getMessage(), e);
        }
        properties.replaceAll((_, value) -> value.toString().replaceFirst("(?<=[^ ]) +\\z", ""));
        return properties;
    }
}
