package dev.pannier.cli;

import dev.pannier.camel.files.FormatOptions;
import dev.pannier.format.Input;
import dev.pannier.format.Survey;
import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.text.ColumnsOption;
import dev.pannier.rows.text.JsonText;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.camel.PropertyBindingException;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.support.PropertyBindingSupport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code pannier guess}. */
@Command(
        description = "Read a data file and print a route for it, with types that lose nothing.",
        footer = {
            "",
            "Examples:",
            "  pannier guess sales.csv.gz > sales.yaml",
            "  pannier guess holidays.csv -o charset=cp932"
        })
final class GuessCommand implements Callable<Integer> {
    @Parameters(paramLabel = "DATAFILE", description = "A file on disk.")
    private Path file = Path.of("");

    @Option(
            names = {"-o", "--option"},
            paramLabel = "NAME=VALUE",
            description = "State a format option of files:, such as charset, sheet or dateOrder.")
    private Map<String, String> stated = new LinkedHashMap<>();

    @Override
    public Integer call() throws IOException {
        if (!Files.isRegularFile(file)) {
            throw new ConfigurationException(
                    file + " is not a file on disk; guess reads one, so download it if need be");
        }
        if (stated.containsKey("columns")) {
            throw new ConfigurationException("columns is what guess finds out; leave it out");
        }
        try {
            System.out.writeBytes(route().getBytes(StandardCharsets.UTF_8));
        } catch (ConfigurationException e) {
            throw e;
        } catch (PannierException e) {
            throw new PannierException(e.getMessage() + " (guess takes an option as -o NAME=VALUE)", e);
        }
        System.out.flush();
        return 0;
    }

    /** Each finding changes how the file reads, so the file is read again with it, and it is kept only if it helps. */
    private String route() throws IOException {
        Map<String, String> options = new LinkedHashMap<>(stated);
        Survey survey = survey(options);
        for (String option : List.of("header", "nullString", "decimalMark", "dateOrder")) {
            String value = survey.suggestions().get(option);
            if (value != null && options.putIfAbsent(option, value) == null) {
                Survey again = survey(options);
                if (again.typedColumns() >= survey.typedColumns() + (option.equals("nullString") ? 1 : 0)) {
                    survey = again;
                } else {
                    options.remove(option);
                }
            }
        }
        String name = file.getFileName()
                .toString()
                .replaceAll("(?<=.)\\..*", "")
                .replaceAll("[^\\p{L}\\p{N}_]+", "-")
                .replaceAll("(?<=.)-$", "");
        StringBuilder yaml = new StringBuilder("- route:\n    id: " + quote(name) + "\n    from:\n");
        yaml.append("      uri: ").append(quote("files:" + file)).append("\n      parameters:\n");
        options.forEach((option, value) -> yaml.append("        " + option + ": " + quote(value) + "\n"));
        survey.doubts()
                .forEach((column, option) -> yaml.append("        # " + quote(column)
                        + " is ambiguous, so it is a string. Set " + option + " to type it.\n"));
        List<String> columns =
                survey.schema().columns().stream().map(ColumnsOption::print).toList();
        yaml.append("        columns: ")
                .append(
                        columns.stream().allMatch(column -> column.matches("[^\\p{C}\\p{Zl}\\p{Zp}]*"))
                                ? ">-\n          " + String.join(",\n          ", columns)
                                : quote(String.join(", ", columns)));
        return yaml + "\n      steps:\n        - to: " + quote("files:out/" + name + ".csv") + "\n";
    }

    private Survey survey(Map<String, String> options) throws IOException {
        FormatOptions format = new FormatOptions();
        if (!options.isEmpty()) {
            bind(options, format);
        }
        return Survey.of(Input.of(file), format.readOptions(ZoneOffset.UTC));
    }

    private static void bind(Map<String, String> options, FormatOptions format) throws IOException {
        try (DefaultCamelContext context = new DefaultCamelContext()) {
            PropertyBindingSupport.build()
                    .withMandatory(true)
                    .withPlaceholder(false)
                    .withReference(false)
                    .bind(context, format, new LinkedHashMap<>(options));
        } catch (PropertyBindingException e) {
            throw new ConfigurationException(
                    e.getPropertyName() + "=" + e.getValue()
                            + " is not a format option of files: with a value that it takes",
                    e);
        }
    }

    /** A JSON string is a YAML string too. */
    private static String quote(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        ByteBuilder quoted = new ByteBuilder(bytes.length + 2);
        JsonText.writeString(bytes, 0, bytes.length, quoted);
        return quoted.toString();
    }
}
