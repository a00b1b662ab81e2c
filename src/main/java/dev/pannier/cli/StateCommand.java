package dev.pannier.cli;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Names;
import dev.pannier.run.Source;
import dev.pannier.state.RoutePositions.Stream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code pannier state}. */
@Command(
        customSynopsis = {
            "pannier state [show] [ROUTE] [OPTIONS]",
            "   or: pannier state rewind ROUTE POSITION [OPTIONS]",
            "   or: pannier state reset ROUTE [OPTIONS]"
        },
        description = {
            "Show, rewind or reset where routes have got to.",
            "After a rewind the next run sends what is past POSITION, and after a reset everything,"
                    + " whether or not the sink has it already."
        },
        footer = {
            "",
            "Examples:",
            "  pannier state",
            "  pannier state rewind orders-to-lake '2024-03-01 00:00:00'",
            "  pannier state reset copy-schema --source customers"
        })
final class StateCommand implements Runnable {
    private static final int LONGEST_LINE = 200;

    @Mixin
    private final PropertyOptions properties = new PropertyOptions();

    @Parameters(hidden = true)
    private List<String> words = List.of();

    @Option(names = "--source", paramLabel = "TEXT", description = "Only the sources whose description holds this.")
    private String source = "";

    @Option(names = "--sink", paramLabel = "TEXT", description = "Only the sinks whose description holds this.")
    private String sink = "";

    @Option(names = "--partition", paramLabel = "N", description = "Rewind only this partition of a topic.")
    private @Nullable String partition;

    @Override
    public void run() {
        String action = words.isEmpty() ? "" : words.getFirst();
        try (StateAccess state = new StateAccess(properties)) {
            switch (action) {
                case "rewind" -> rewind(state, arguments("ROUTE", "POSITION"));
                case "reset" -> reset(state, arguments("ROUTE").getFirst());
                default -> show(state, action.equals("show") ? words.subList(1, words.size()) : words);
            }
        }
    }

    private List<String> arguments(String... names) {
        if (words.size() != names.length + 1) {
            throw new ConfigurationException("write it as: pannier state " + words.getFirst() + " "
                    + String.join(" ", names) + ", with quotes around anything that holds a space");
        }
        return words.subList(1, words.size());
    }

    private void show(StateAccess state, List<String> routes) {
        if (routes.size() > 1) {
            throw new ConfigurationException("pannier state can show, rewind or reset, but not " + routes.getFirst());
        }
        List<Stream> streams = routes.isEmpty() ? chosen(all(state)) : streamsOf(state, routes.getFirst());
        List<Stream> shown = streams.stream()
                .filter(stream -> stream.remembers() || stream.rewound() || hasPosition(stream))
                .toList();
        if (shown.isEmpty()) {
            System.err.println("No position is stored. Only a route that reads what is new or changed has one.");
        }
        shown.forEach(StateCommand::print);
    }

    private static void print(Stream stream) {
        System.out.println(stream.route());
        line("source", stream.source());
        line("sink", stream.sink());
        line("commits", Long.toString(stream.commits()));
        if (hasPosition(stream)) {
            stream.positions()
                    .forEach((slot, position) -> line(
                            "position",
                            (slot.equals(Source.ONLY_SLOT) ? "" : "partition " + slot + ": ")
                                    + position.lines().findFirst().orElse("")
                                    + (stream.rewound() ? " (rewound)" : "")));
        } else {
            line("position", stream.rewound() ? "the beginning (reset)" : "remembers what it has sent");
        }
    }

    private static void line(String label, String text) {
        String plain = text.replaceAll("[\\p{Cc}\\s]+", " ");
        System.out.printf(
                "  %-9s %s%n", label, plain.length() > LONGEST_LINE ? plain.substring(0, LONGEST_LINE) + "..." : plain);
    }

    private void rewind(StateAccess state, List<String> arguments) {
        String route = arguments.get(0);
        List<Stream> streams = streamsOf(state, route).stream()
                .filter(stream -> hasPosition(stream) || !stream.remembers())
                // The position of files is only a digest of those loaded.
                .filter(stream -> !stream.source().startsWith("files:"))
                .toList();
        if (streams.isEmpty()) {
            throw new ConfigurationException(route + " remembers what it has sent, and has no position to go back to."
                    + " To send everything again: pannier state reset " + route);
        }
        Set<String> sources = distinct(streams, Stream::source);
        if (sources.size() > 1) {
            throw new ConfigurationException(route + " has positions in several sources; choose one with --source:\n  "
                    + String.join("\n  ", sources));
        }
        Set<String> slots = new TreeSet<>();
        streams.forEach(stream -> slots.addAll(stream.slots()));
        if (partition != null && !slots.contains(partition)) {
            throw new ConfigurationException(route + " has no position in partition " + partition);
        }
        Map<String, String> positions = new HashMap<>();
        (partition != null ? Set.of(partition) : slots.isEmpty() ? Set.of(Source.ONLY_SLOT) : slots)
                .forEach(slot -> positions.put(slot, arguments.get(1).strip()));
        state.store().positions().rewind(streams, positions);
        System.err.println(route + ": the next run goes on from " + arguments.get(1));
    }

    private void reset(StateAccess state, String route) {
        state.store().positions().reset(streamsOf(state, route));
        System.err.println(route + ": the next run starts from the beginning");
    }

    private static boolean hasPosition(Stream stream) {
        return stream.positions().values().stream().anyMatch(position -> !position.isEmpty());
    }

    private static List<Stream> all(StateAccess state) {
        return state.list(store -> store.positions().list());
    }

    private List<Stream> streamsOf(StateAccess state, String route) {
        List<Stream> all = all(state);
        List<Stream> own =
                all.stream().filter(stream -> stream.route().equals(route)).toList();
        if (own.isEmpty()) {
            throw new ConfigurationException(
                    "the state knows no route " + route + "." + Names.suggest(route, distinct(all, Stream::route)));
        }
        List<Stream> chosen = chosen(own);
        if (chosen.isEmpty()) {
            throw new ConfigurationException(
                    route + " has no such source and sink; see them with: pannier state " + route);
        }
        return chosen;
    }

    private List<Stream> chosen(List<Stream> streams) {
        return matching(matching(streams, Stream::source, source), Stream::sink, sink);
    }

    /** A whole word wins, so that {@code orders} can be chosen beside {@code orders_2024}. */
    private static List<Stream> matching(List<Stream> streams, Function<Stream, String> part, String text) {
        List<Stream> byWord = streams.stream()
                .filter(stream -> !text.isEmpty() && (" " + part.apply(stream) + " ").contains(" " + text + " "))
                .toList();
        return byWord.isEmpty()
                ? streams.stream()
                        .filter(stream -> part.apply(stream).contains(text))
                        .toList()
                : byWord;
    }

    private static Set<String> distinct(List<Stream> streams, Function<Stream, String> part) {
        return new TreeSet<>(streams.stream().map(part).toList());
    }
}
