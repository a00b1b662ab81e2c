package dev.pannier.cli;

import dev.pannier.rows.ConfigurationException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.camel.spi.Resource;
import org.apache.camel.support.ResourceHelper;
import picocli.CommandLine.Parameters;

/** The files that a command is given, as routes that Camel can load. */
final class RouteFiles {
    @Parameters(arity = "1..*", paramLabel = "FILE", description = "Route files, in the order they should run.")
    private List<Path> files = new ArrayList<>();

    List<Resource> load() {
        return files.stream().map(RouteFiles::load).toList();
    }

    private static Resource load(Path file) {
        if (!Files.isRegularFile(file)) {
            throw new ConfigurationException(file
                    + (Files.isDirectory(file)
                            ? " is a folder; name its files, as in " + file.resolve("*.yaml")
                            : ": no such file"));
        }
        try {
            return ResourceHelper.fromBytes(file.toString(), Files.readAllBytes(file));
        } catch (IOException e) {
            throw new ConfigurationException(file + " cannot be read: " + e.getMessage(), e);
        }
    }
}
