package dev.pannier.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunCommandTest {
    @ParameterizedTest
    @ValueSource(
            strings = {"a.yaml", "--once a.yaml b.yaml", "a.yaml -p x=1 -p a.b-c=d=e -p x= b.yaml --once", "@a.yaml"})
    void readsPlainArgumentsAsPicocliDoes(String arguments) {
        RunCommand byPicocli = Main.withEveryCommand()
                .setExpandAtFiles(false)
                .parseArgs(("run " + arguments).split(" "))
                .subcommand()
                .commandSpec()
                .commandLine()
                .getCommand();

        assertThat(RunCommand.ofPlain(List.of(arguments.split(" "))).orElseThrow())
                .usingRecursiveComparison()
                .isEqualTo(byPicocli);
    }

    @ParameterizedTest
    @ValueSource(strings = {"--once", "a.yaml -p", "a.yaml -p x", "a.yaml --once --once", "a.yaml -v", "-- a.yaml"})
    void leavesAnyOthersToPicocli(String arguments) {
        assertThat(RunCommand.ofPlain(List.of(arguments.split(" ")))).isEmpty();
    }
}
