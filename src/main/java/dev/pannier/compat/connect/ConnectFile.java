package dev.pannier.compat.connect;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.pannier.compat.ConfigText;
import dev.pannier.compat.Holes;
import dev.pannier.compat.Section;
import dev.pannier.compat.Section.Setting;
import dev.pannier.compat.Translation;
import dev.pannier.rows.ConfigurationException;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads the settings of a connector or a worker: the REST API's JSON, its bare {@code config}, or properties. */
public final class ConnectFile {
    private static final Pattern PROVIDER = Pattern.compile("\\$\\{(\\w+):(?:([^{}]*):)?([^{}:]+)}");

    private final Path file;
    private final Translation translation;
    private final Map<String, Setting> settings = new LinkedHashMap<>();

    public ConnectFile(Path file, Translation translation, Map<String, String> environment) {
        this.file = file;
        this.translation = translation;
        if (file.toString().endsWith(".json")) {
            readJson();
        } else {
            new TreeMap<>(properties(file)).forEach((key, value) -> settings.put(key, new Setting(value, "")));
        }
        settings.replaceAll((key, setting) -> {
            // Connect trims every value, and takes an empty one for none.
            String text = setting.value() == null
                    ? ""
                    : provided(key, setting.value().toString().strip(), environment);
            return new Setting(text.isEmpty() ? null : text, setting.place());
        });
    }

    public static boolean recognizes(Path file) {
        return file.toString().matches("(?s).*\\.(json|properties)");
    }

    public boolean isWorker() {
        return settings.containsKey("bootstrap.servers") && !settings.containsKey("connector.class");
    }

    /** A connector takes the converters that it does not set from its worker. */
    public void translate(Optional<ConnectFile> worker) {
        Map<String, Setting> all = new LinkedHashMap<>(settings);
        for (String converter : List.of("key.converter", "value.converter")) {
            worker.filter(_ -> !settings.containsKey(converter))
                    .ifPresent(defaults -> defaults.settings.forEach((key, setting) -> {
                        if (key.startsWith(converter)) {
                            all.putIfAbsent(key, setting);
                        }
                    }));
        }
        Section section = new Section(file.toString(), all, translation.holes());
        if (isWorker()) {
            Worker.translate(section, translation);
        } else {
            new Connector(section, translation).translate();
        }
        section.refuseUnknownKeys();
    }

    private void readJson() {
        try (JsonParser parser = new JsonFactory().createParser(ConfigText.read(file))) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw new ConfigurationException(file + " must be one JSON object, with a connector's name and config");
            }
            readObject(parser);
            if (parser.nextToken() != null) {
                throw new ConfigurationException(file + " has more after its JSON object; give each connector a file");
            }
        } catch (JsonProcessingException e) {
            // Jackson's own words quote the text, which may be a password.
            throw new ConfigurationException(file
                    + (e.getLocation() == null
                            ? ""
                            : ", line " + e.getLocation().getLineNr())
                    + ": this is not valid JSON; look for a missing or extra comma, quote or brace");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void readObject(JsonParser parser) throws IOException {
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            String place = ", line " + parser.currentTokenLocation().getLineNr();
            JsonToken token = parser.nextToken();
            if (key.equals("config") && token == JsonToken.START_OBJECT) {
                readObject(parser);
            } else if (key.matches("tasks|type")) {
                // The REST API adds these to what it gives back.
                parser.skipChildren();
            } else if (token.isStructStart()) {
                throw new ConfigurationException(file + place + ": " + key + " must be a single value");
            } else {
                settings.put(key, new Setting(token == JsonToken.VALUE_NULL ? null : parser.getText(), place));
            }
        }
    }

    private static Map<String, String> properties(Path file) {
        Properties properties = new Properties();
        try {
            properties.load(new StringReader(ConfigText.read(file)));
        } catch (IOException | IllegalArgumentException e) {
            throw new ConfigurationException(file + " cannot be read as properties: " + e.getMessage(), e);
        }
        return properties.stringPropertyNames().stream()
                .collect(Collectors.toMap(name -> name, properties::getProperty));
    }

    /** Fills in {@code ${env:NAME}} and {@code ${file:PATH:KEY}}. A conversion shows neither value. */
    private String provided(String key, String text, Map<String, String> environment) {
        return PROVIDER.matcher(text).replaceAll(reference -> {
            String name = reference.group(3);
            boolean ofFile = reference.group(1).equals("file") && reference.group(2) != null;
            if (!ofFile && !reference.group(1).equals("env")) {
                throw new ConfigurationException(file + ": " + key + " uses the config provider " + reference.group(1)
                        + "; only env and file are supported");
            } else if (!ofFile && translation.isConversion()) {
                return translation.holes().token(new Holes.Variable(name, null, environment.getOrDefault(name, "")));
            }
            String value = (ofFile ? properties(Path.of(reference.group(2))) : environment).get(name);
            if (value == null) {
                throw new ConfigurationException(
                        file + ": " + key + " needs " + reference.group() + ", which is not set");
            }
            return Matcher.quoteReplacement(
                    ofFile && translation.isConversion() ? translation.secret(name, value) : value);
        });
    }
}
