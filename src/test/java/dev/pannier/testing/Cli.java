package dev.pannier.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** The real command line, as a process of its own in a working folder. */
public final class Cli {
    private final Path folder;
    private final List<String> jvmOptions = new ArrayList<>(List.of(
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Xmx128m",
            "--enable-native-access=ALL-UNNAMED",
            "-Daws.disableEc2Metadata=true"));
    private final Map<String, String> environment = new HashMap<>();

    private String limits = "";
    private String classPath = classPath();
    private String mainClass = "dev.pannier.cli.Main";

    public record Result(int exitCode, String out, String err) {}

    /** A process whose output goes to files, so that it never blocks on a full pipe. */
    public record Running(Process process, Path outFile, Path errFile) implements AutoCloseable {
        public String err() {
            return read(errFile);
        }

        public Result await() {
            try {
                if (!process.waitFor(3, TimeUnit.MINUTES)) {
                    throw new AssertionError("pannier did not end: " + err());
                }
                return new Result(process.exitValue(), read(outFile), err());
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }

        /** Sends a signal such as {@code STOP} or {@code CONT}. */
        public void signal(String name) throws InterruptedException {
            try {
                if (new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                                .start()
                                .waitFor()
                        != 0) {
                    throw new AssertionError("pannier has ended: " + err());
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        /** Kills it with SIGKILL. */
        @Override
        public void close() {
            process.destroyForcibly().onExit().join();
            outFile.toFile().delete();
            errFile.toFile().delete();
        }
    }

    public Cli(Path folder) {
        this.folder = folder;
    }

    public Cli jvmOption(String option) {
        jvmOptions.add(option);
        return this;
    }

    /** Runs the process under these arguments of the shell's {@code ulimit}. */
    public Cli ulimit(String arguments) {
        limits = arguments;
        return this;
    }

    /** Leaves off the class path the jars whose path holds this text. */
    public Cli without(String text) {
        String separator = System.getProperty("path.separator");
        classPath = Arrays.stream(classPath.split(separator))
                .filter(entry -> !entry.contains(text))
                .collect(Collectors.joining(separator));
        return this;
    }

    /** Runs another host of the components in place of the command line. */
    public Cli mainClass(Class<?> host) {
        mainClass = host.getName();
        return this;
    }

    public Cli env(String name, String value) {
        environment.put(name, value);
        return this;
    }

    /** Writes a file under the working folder. */
    public Cli file(String name, String content) {
        try {
            Path file = folder.resolve(name);
            Files.createDirectories(file.getParent());
            Files.writeString(file, content);
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Result run(String... args) {
        try (Running running = start(args)) {
            return running.await();
        }
    }

    public Running start(String... args) {
        List<String> command = new ArrayList<>();
        if (!limits.isEmpty()) {
            command.addAll(List.of("sh", "-c", "ulimit " + limits + " && exec \"$@\"", "sh"));
        }
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(jvmOptions);
        command.addAll(List.of("-cp", classPath, mainClass));
        command.addAll(List.of(args));
        try {
            Path out = Files.createTempFile("pannier-", ".out");
            Path err = Files.createTempFile("pannier-", ".err");
            ProcessBuilder builder = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile());
            builder.environment().putAll(environment);
            return new Running(builder.start(), out, err);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** This JVM's class path, usable from any folder. */
    public static String classPath() {
        String separator = System.getProperty("path.separator");
        return Arrays.stream(System.getProperty("java.class.path").split(separator))
                .map(entry -> Path.of(entry).toAbsolutePath().toString())
                .collect(Collectors.joining(separator));
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
