package dev.pannier.compat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.cli.InProcess;
import dev.pannier.testing.Cli;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs and converts other tools' configs in this JVM. In a config, {@code ./} stands for the test's folder. */
public final class Migration {
    public static final ZonedDateTime NOW = ZonedDateTime.parse("2024-03-01T08:15:30+09:00[Asia/Seoul]");

    private final Path folder;
    private final Map<String, String> environment = new HashMap<>();
    private final InProcess host;

    public Migration(Path folder) {
        this.folder = folder;
        this.host = new InProcess(folder)
                .property("pannier.at", NOW.toOffsetDateTime().toString());
    }

    public Migration env(String name, String value) {
        environment.put(name, value);
        return this;
    }

    public Migration property(String name, String value) {
        host.property(name, value);
        return this;
    }

    public Migration file(String name, String content) {
        new Cli(folder).file(name, content.replace("./", folder + "/"));
        return this;
    }

    public String read(String name) {
        try {
            return Files.readString(folder.resolve(name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public InProcess.Result run(String... names) {
        return host.once(translate(Translation.Purpose.RUN, names));
    }

    /** Runs the configs, and fails the test if they fail. */
    public Migration load(String... names) {
        return loadRoutes(translate(Translation.Purpose.RUN, names));
    }

    public Migration loadRoutes(String yaml) {
        InProcess.Result result = host.once(yaml);
        assertThat(result.exitCode()).as(result.error() + "\n" + yaml).isZero();
        return this;
    }

    public String convert(String... names) {
        return translate(Translation.Purpose.CONVERT, names);
    }

    private String translate(Translation.Purpose purpose, String... names) {
        List<Path> files = Stream.of(names).map(folder::resolve).toList();
        Configs configs = new Configs(files, purpose, NOW, environment, Optional.empty());
        List<Translation> translations = files.stream()
                .map(file -> configs.translationOf(file).orElseThrow())
                .toList();
        if (purpose == Translation.Purpose.RUN) {
            translations.forEach(translation -> translation.properties().forEach(host::property));
        }
        return translations.stream().map(Translation::yaml).collect(Collectors.joining("\n"));
    }
}
