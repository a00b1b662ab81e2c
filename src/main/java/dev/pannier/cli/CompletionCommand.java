package dev.pannier.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

/** {@code pannier completion}. */
@Command(
        description = "Print a completion script for bash or zsh.",
        footer = {"", "Example:", "  source <(pannier completion)"})
final class CompletionCommand implements Runnable {
    @Override
    public void run() {
        System.out.print(AutoComplete.bash("pannier", Main.withEveryCommand()));
    }
}
