package dev.pannier.compat.embulk;

import dev.pannier.compat.Address;
import dev.pannier.compat.ConfigText;
import dev.pannier.compat.Section;
import dev.pannier.compat.Section.Setting;
import dev.pannier.compat.Translation;
import dev.pannier.rows.ConfigurationException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZonedDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Translates one Embulk config into one route. */
public final class EmbulkConfig {
    private static final List<String> FILES = List.of("file", "s3");

    private final Path file;
    private final Translation translation;

    public EmbulkConfig(Path file, Translation translation) {
        this.file = file;
        this.translation = translation;
    }

    /** A route file is a list, where a config has {@code in:} or {@code out:} at the top. */
    public static boolean recognizes(Path file) {
        if (!file.toString().matches("(?s).*\\.ya?ml")) {
            return file.toString().endsWith(".liquid");
        }
        String text;
        try {
            // Any bytes will do to tell the two apart; whoever reads the file judges its encoding.
            text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new ConfigurationException(file + " cannot be read: " + e.getMessage(), e);
        }
        String first = text.lines()
                .map(line -> line.replaceAll("[\\p{Z}\\s\uFEFF]", ""))
                .filter(line -> !line.matches("|#.*|---"))
                .findFirst()
                .orElse("-");
        return !first.matches("[-\\[].*")
                && Pattern.compile("(?m)(^\\W*|[{,]\\s*)(in|out)\"?:")
                        .matcher(text)
                        .find();
    }

    /** Returns what to do with the diff file around the run, if one is given. */
    public Optional<Resumption> translate(ZonedDateTime now, Map<String, String> environment, Optional<Path> diff) {
        Map<String, Setting> settings = read(now, environment);
        Optional<DiffFile> saved = diff.map(path -> new DiffFile(path, translation));
        Section config = new Section(
                file.toString(),
                saved.map(found -> merged(settings, found.settings())).orElse(settings),
                translation.holes());
        Section in = config.requiredSection("in");
        Section out = config.requiredSection("out");
        String input = in.choice("type", null, concat(FILES, Connections.TYPES));
        String output = out.choice("type", null, concat(concat(FILES, Connections.TYPES), List.of("stdout", "null")));
        Job job = new Job(translation, now.getZone(), diff.isPresent());

        boolean toCsv = FILES.contains(output)
                && out.section("formatter").text("type", "").equals("csv");
        Address source = FILES.contains(input)
                ? FilePlugins.input(job, in, input.equals("s3"), !toCsv && !output.equals("null"))
                : new TableInput(job, in, input).translate(FILES.contains(output) || output.equals("stdout"));
        config.sections("filters").forEach(filter -> Filters.translate(job, filter));
        Address sink = switch (output) {
            case "file", "s3" -> FilePlugins.output(job, out, output.equals("s3"), !FILES.contains(input));
            case "stdout" -> Formatters.standardOutput(job, out);
            case "null" -> new Address("rows:discard");
            default -> new TableOutput(job, out, output).translate(source);
        };
        job.add(sink);
        Section exec = config.section("exec");
        exec.unsupported("type", "local", "Only the local executor is");
        exec.tuning(
                "max_threads",
                "min_output_tasks",
                "guess_plugins",
                "exclude_guess_plugins",
                "guess_sample_buffer_bytes",
                "preview_sample_buffer_bytes");
        config.refuseUnknownKeys();
        translation.route(translation.name(), source, job.steps());

        boolean keepsPath = input.equals("file") || (input.equals("s3") && in.flag("incremental", true));
        if (job.isIncremental()) {
            return Optional.of(Resumption.ofRecord(
                    translation.name(),
                    saved,
                    List.of(
                                    source.uri(),
                                    source.options().getOrDefault("query", ""),
                                    source.options().getOrDefault("where", ""),
                                    sink.uri())
                            .toString(),
                    in.texts("last_record")));
        }
        return saved.filter(_ -> keepsPath).map(found -> Resumption.ofPath(translation.name(), found));
    }

    private Map<String, Setting> read(ZonedDateTime now, Map<String, String> environment) {
        boolean liquid = file.toString().endsWith(".liquid");
        Optional<Deferral> deferral = translation.isConversion() && liquid
                ? Optional.of(new Deferral(environment, now.getZone(), translation))
                : Optional.empty();
        String text = liquid ? new Liquid(file, now, environment, deferral).render() : ConfigText.read(file);
        Map<String, Setting> settings =
                new Yaml(file.toString(), liquid ? " once rendered" : "", translation).read(text);
        // YAML reads "type: null" as no value.
        Setting out = settings.get("out");
        if (out != null
                && out.value() instanceof Map<?, ?> map
                && map.get("type") instanceof Setting type
                && type.value() == null) {
            return merged(
                    settings,
                    Map.of("out", new Setting(Map.of("type", new Setting("null", type.place())), out.place())));
        }
        return settings;
    }

    @SuppressWarnings("unchecked")
    private static Map<String, Setting> merged(Map<String, Setting> base, Map<String, Setting> over) {
        Map<String, Setting> merged = new LinkedHashMap<>(base);
        over.forEach((key, setting) -> merged.merge(
                key,
                setting,
                (old, next) -> old.value() instanceof Map<?, ?> left && next.value() instanceof Map<?, ?> right
                        ? new Setting(merged((Map<String, Setting>) left, (Map<String, Setting>) right), old.place())
                        : next));
        return merged;
    }

    private static List<String> concat(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
