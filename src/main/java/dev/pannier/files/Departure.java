package dev.pannier.files;

import java.time.Instant;
import java.util.List;

/** Where a run's files and their done files are moved to, and how far that has got. */
record Departure(Stage stage, List<Move> files, List<Move> doneFiles) {
    /** The names are stored. */
    enum Stage {
        MOVING_LOADED,
        MOVING_FAILED,
        FAILED_AND_MOVED
    }

    record Move(StoredFile file, String destination) {}

    Departure at(Stage later) {
        return new Departure(later, files, doneFiles);
    }

    String encode() {
        WordLines text = new WordLines();
        text.add("stage", stage.name());
        files.forEach(move -> encode(text, "file", move));
        doneFiles.forEach(move -> encode(text, "done", move));
        return text.toString();
    }

    private static void encode(WordLines text, String keyword, Move move) {
        StoredFile file = move.file();
        text.add(
                keyword,
                file.location(),
                Long.toString(file.size()),
                file.version(),
                file.changedAt().toString(),
                move.destination());
    }

    static Departure decode(String text) {
        Stage stage = Stage.valueOf(
                WordLines.find(text, "stage").findFirst().orElseThrow().get(0));
        return new Departure(stage, decode(text, "file"), decode(text, "done"));
    }

    private static List<Move> decode(String text, String keyword) {
        return WordLines.find(text, keyword)
                .map(words -> new Move(
                        new StoredFile(
                                words.get(0), Long.parseLong(words.get(1)), words.get(2), Instant.parse(words.get(3))),
                        words.get(4)))
                .toList();
    }
}
