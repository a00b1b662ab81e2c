package dev.pannier.cli;

import dev.pannier.camel.Settings;
import dev.pannier.compat.ConfigText;
import dev.pannier.compat.Configs;
import dev.pannier.compat.Translation;
import dev.pannier.compat.embulk.Resumption;
import dev.pannier.rows.ConfigurationException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.camel.spi.Resource;
import org.apache.camel.support.ResourceHelper;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The files that a command is given, as routes that Camel can load. */
final class RouteFiles {
    @Parameters(
            arity = "1..*",
            paramLabel = "FILE",
            description = "Route files, or Embulk or Kafka Connect configs, in the order they should run.")
    private List<Path> files = new ArrayList<>();

    @Option(
            names = {"-c", "--config-diff"},
            paramLabel = "FILE",
            description = "Embulk's diff file, which holds the position and which a run rewrites.")
    private @Nullable Path diff;

    private List<Resumption> resumptions = List.of();

    void add(Path file) {
        files.add(file);
    }

    boolean isEmpty() {
        return files.isEmpty();
    }

    /** A config's settings for the whole process go among the properties, under those of {@code -p}. */
    List<Resource> load(PropertyOptions properties) {
        ZoneId zone = ZoneId.systemDefault();
        String at = properties.overrides().getProperty(Settings.AT);
        Configs configs = configs(
                Translation.Purpose.RUN, (at == null ? Instant.now() : Settings.instant(at, zone)).atZone(zone));
        resumptions = configs.resumptions();
        List<Resource> routes = new ArrayList<>();
        for (Path file : files) {
            Optional<Translation> translation = configs.translationOf(file);
            if (translation.isEmpty()) {
                routes.add(read(file));
                continue;
            }
            translation.get().properties().forEach(properties::setUnlessGiven);
            String yaml = translation.get().yaml();
            if (!yaml.isEmpty()) {
                routes.add(ResourceHelper.fromBytes(
                        file + " (as pannier convert shows it)", yaml.getBytes(StandardCharsets.UTF_8)));
            }
        }
        return routes;
    }

    /** What a run of the loaded files must do about Embulk's positions. */
    List<Resumption> resumptions() {
        return resumptions;
    }

    /** The text of one route file for all of these configs. */
    String convert() {
        Configs configs = configs(Translation.Purpose.CONVERT, ZonedDateTime.now(ZoneId.systemDefault()));
        return files.stream()
                .map(file -> configs.translationOf(file)
                        .orElseThrow(
                                () -> new ConfigurationException(
                                        file
                                                + " is neither an Embulk config, with in: and out:, nor Kafka Connect's .json or .properties"))
                        .yaml())
                .collect(Collectors.joining("\n"));
    }

    private Configs configs(Translation.Purpose purpose, ZonedDateTime now) {
        for (Path file : files) {
            if (!Files.isRegularFile(file)) {
                throw new ConfigurationException(file
                        + (Files.isDirectory(file)
                                ? " is a folder; name its files, as in " + file.resolve("*.yaml")
                                : ": no such file"));
            }
        }
        return new Configs(files, purpose, now, System.getenv(), Optional.ofNullable(diff));
    }

    private static Resource read(Path file) {
        return ResourceHelper.fromBytes(file.toString(), ConfigText.exact(file).getBytes(StandardCharsets.UTF_8));
    }
}
