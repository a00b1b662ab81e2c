package dev.pannier.cli;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.run.Failures;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The {@code pannier} command. */
@Command(
        name = "pannier",
        description = "Moves rows between files, S3, databases and Kafka. A run lands whole or not at all.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = Main.Version.class,
        synopsisSubcommandLabel = "COMMAND")
public final class Main {
    private static final List<Subcommand> COMMANDS = List.of(
            new Subcommand("run", RunCommand.class),
            new Subcommand("check", CheckCommand.class),
            new Subcommand("preview", PreviewCommand.class),
            new Subcommand("guess", GuessCommand.class),
            new Subcommand("convert", ConvertCommand.class),
            new Subcommand("history", HistoryCommand.class),
            new Subcommand("state", StateCommand.class),
            new Subcommand("completion", CompletionCommand.class));

    private record Subcommand(String name, Class<?> type) {}

    @Option(
            names = {"-v", "--verbose"},
            scope = ScopeType.INHERIT,
            description = "Log each step, and stack traces.")
    private boolean verbose;

    @Option(
            names = "--log-format",
            paramLabel = "text|json",
            scope = ScopeType.INHERIT,
            description = "How to write log lines to standard error (default: text).")
    private Logging.Format logFormat = Logging.Format.TEXT;

    private Main() {}

    public static void main(String[] args) {
        System.setProperty("java.util.logging.manager", Logging.LastingManager.class.getName());
        Optional<RunCommand> plain = Optional.empty();
        if (args.length > 0 && args[0].equals("run")) {
            HeadStart.forEveryRun();
            plain = RunCommand.ofPlain(List.of(args).subList(1, args.length));
        }
        System.exit(plain.isPresent() ? execute(plain.get()) : execute(args));
    }

    private static int execute(RunCommand command) {
        Logging.configure(Logging.Format.TEXT, false);
        try {
            return command.call();
        } catch (IOException | RuntimeException e) {
            return report(e);
        }
    }

    private static int execute(String... args) {
        // Reading a command's annotations is a noticeable part of a short run, so only the one named is read.
        CommandLine line = COMMANDS.stream()
                .filter(command -> args.length > 0 && command.name().equals(args[0]))
                .findFirst()
                .map(command -> new CommandLine(new Main()).addSubcommand(command.name(), command.type()))
                .orElseGet(Main::withEveryCommand);
        Main main = line.getCommand();
        return line.setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setExecutionStrategy(main::run)
                .setExecutionExceptionHandler((failure, command, parsed) -> report(failure))
                .execute(args);
    }

    static CommandLine withEveryCommand() {
        CommandLine line = new CommandLine(new Main());
        COMMANDS.forEach(command -> line.addSubcommand(command.name(), command.type()));
        return line;
    }

    private int run(ParseResult parsed) {
        Logging.configure(logFormat, verbose);
        return new CommandLine.RunLast().execute(parsed);
    }

    private static int report(Exception failure) {
        Failures.lines(failure).forEach(LoggerFactory.getLogger("pannier")::error);
        LoggerFactory.getLogger("pannier").debug("the failure in full", failure);
        return Failures.find(failure, ConfigurationException.class).isPresent() ? 2 : 1;
    }

    /** The version in the jar's manifest. */
    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = Main.class.getPackage().getImplementationVersion();
            return new String[] {"pannier " + (version == null ? "(not packaged)" : version)};
        }
    }
}
