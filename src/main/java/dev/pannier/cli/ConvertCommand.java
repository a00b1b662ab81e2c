package dev.pannier.cli;

import java.nio.charset.StandardCharsets;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code pannier convert}. */
@Command(
        description =
                "Print the routes for Embulk or Kafka Connect configs. What cannot be carried over is said in comments.",
        footer = {
            "",
            "Examples:",
            "  pannier convert load.yml.liquid -c diff.yml > load.yaml",
            "  pannier convert source.json sink.json > orders.yaml"
        })
final class ConvertCommand implements Runnable {
    @Mixin
    private final RouteFiles files = new RouteFiles();

    @Override
    public void run() {
        System.out.writeBytes(files.convert().getBytes(StandardCharsets.UTF_8));
        System.out.flush();
    }
}
