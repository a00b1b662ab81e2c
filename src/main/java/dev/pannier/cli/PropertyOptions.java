package dev.pannier.cli;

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
        Properties properties = new Properties();
        try {
            if (Files.exists(FILE)) {
                properties.load(new StringReader(Files.readString(FILE).replace("\uFEFF", "")));
            }
        } catch (IOException | IllegalArgumentException e) {
            throw new ConfigurationException(FILE + " cannot be read as UTF-8 properties: " + e.getMessage(), e);
        }
        return properties;
    }
}
