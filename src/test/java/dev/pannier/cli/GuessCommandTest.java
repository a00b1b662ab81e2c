package dev.pannier.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.Cli;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GuessCommandTest {
    @TempDir
    private Path folder;

    @Test
    void theRouteRunsAsItIsAndLosesNothing() {
        Cli cli = new Cli(folder).file("sales 2024+.csv", """
                Sales

                code;id;unit price;sold;count;"it's ""new\"""
                007;12345678901234567890;1.234;03/04/2024;NULL;true
                1;2;2,5;13/04/2024;3;false
                """);
        Cli.Result guess = cli.run("guess", "sales 2024+.csv", "-o", "charset=UTF-8");
        assertThat(guess.out()).as(guess.err()).contains("code string", "decimal(18,1)", "sold date", "count long");
        Cli.Result run = cli.file("route.yaml", guess.out()).run("run", "route.yaml");
        assertThat(run.exitCode()).as(run.err()).isZero();
        assertThat(folder.resolve("out/sales-2024.csv")).hasContent("""
                code,id,unit price,sold,count,"it's ""new\"""
                007,12345678901234567890,1234.0,2024-04-03,,true
                1,2,2.5,2024-04-13,3,false
                """);
    }
}
