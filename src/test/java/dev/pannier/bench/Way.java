package dev.pannier.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** How Pannier is started. */
enum Way {
    LAUNCHER,
    JAR,
    CAMEL;

    static final Path SCRIPT = Path.of("bin", "pannier").toAbsolutePath();
    private static final Path TARGET = Path.of("target").toAbsolutePath();

    /** The command that runs a route file once in this folder. The heap is for the ways that take it as an argument. */
    List<String> command(Path folder, String routeFile, String heap, List<String> properties) throws IOException {
        List<String> command = new ArrayList<>(
                switch (this) {
                    case LAUNCHER -> List.of(SCRIPT.toString());
                    case JAR -> List.of(Bench.JAVA, heap, Bench.NO_METADATA, "-jar", TARGET + "/pannier.jar");
                    case CAMEL -> List.of("camel");
                });
        command.addAll(List.of("run", routeFile));
        if (this == CAMEL) {
            List<String> settings = new ArrayList<>(properties);
            settings.addAll(List.of(
                    "camel.jbang.classpathFiles=application.properties," + TARGET + "/pannier-camel-cli.jar",
                    "camel.jbang.dependencies=camel:quartz,camel:sql",
                    "pannier.once=true",
                    "pannier.exit=true"));
            Files.write(folder.resolve("application.properties"), settings);
        } else {
            command.add("--once");
            properties.forEach(property -> command.addAll(List.of("-p", property)));
        }
        return command;
    }
}
