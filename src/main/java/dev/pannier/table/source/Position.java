package dev.pannier.table.source;

import dev.pannier.rows.PannierException;
import dev.pannier.table.dialect.SqlText;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How far a cursor has been read. Everything below the floor has been sent. What lies above is the overlap, which each poll
 * reads again, and whose sent rows are in the ledger. docs/state.md describes the stored form.
 *
 * @param floor null for the very beginning
 * @param high the highest value sent
 * @param checkpoints where the floor can go next, oldest first
 * @param full ids above the floor that have all been sent, and so need not be read again
 * @param after the values up to which the user has said that rows count as sent; empty once the floor is past them
 * @param tied true if the ledger has very many rows with one value
 */
record Position(
        @Nullable Object floor,
        @Nullable Object high,
        List<Checkpoint> checkpoints,
        List<Span> full,
        List<Object> after,
        boolean tied) {
    static final Position BEGINNING = new Position(null, null, List.of(), List.of(), List.of(), false);

    private static final String FORMAT = "format 1";

    /**
     * A value that had been reached at some time. Any row below it comes from a transaction that began before then.
     *
     * @param writers once the look-back has passed, the id below which all transactions must end; negative until then
     */
    record Checkpoint(Object value, Instant time, long writers) {}

    /** False for values that a person wrote, which the ledger has nothing to do with. */
    static boolean isStored(String text) {
        return text.lines().skip(1).anyMatch(FORMAT::equals);
    }

    /** Reads values that a person wrote, in the order of the cursor's columns as that person listed them. */
    static Position after(String text, List<Cursor> listed, List<Cursor> cursor, ZoneId zone) {
        List<String> values = listed.size() == 1 ? List.of(text.strip()) : SqlText.items(text);
        List<Object> after = new ArrayList<>();
        if (values.size() == listed.size()) {
            cursor.forEach(column -> after.add(column.parse(unquoted(values.get(listed.indexOf(column))), zone)));
        } else if (values.size() == 1) {
            after.add(cursor.getFirst().parse(unquoted(values.getFirst()), zone));
        } else {
            throw new PannierException(
                    "the position \"" + text + "\" must have one value, or one for each column of the cursor");
        }
        return new Position(after.getFirst(), after.getFirst(), List.of(), List.of(), after, false);
    }

    private static String unquoted(String value) {
        return value.matches("(?s)'.*'")
                ? value.substring(1, value.length() - 1).replace("''", "'")
                : value;
    }

    static Position read(String text, List<Cursor> cursor) {
        Object floor = null;
        Object high = null;
        List<Checkpoint> checkpoints = new ArrayList<>();
        List<Span> full = new ArrayList<>();
        List<Object> after = new ArrayList<>();
        boolean tied = false;
        for (String line : text.lines().skip(2).toList()) {
            String[] words = line.split(" ", -1);
            Cursor column = cursor.get(words[0].equals("after") ? after.size() : 0);
            Function<String, Object> value =
                    word -> column.parse(URLDecoder.decode(word, StandardCharsets.UTF_8), ZoneOffset.UTC);
            switch (words[0]) {
                case "floor" -> floor = value.apply(words[1]);
                case "high" -> high = value.apply(words[1]);
                case "after" -> after.add(value.apply(words[1]));
                case "full" -> full.add(new Span(Long.parseLong(words[1]), Long.parseLong(words[2])));
                case "tied" -> tied = true;
                case "reached" ->
                    checkpoints.add(new Checkpoint(
                            value.apply(words[1]),
                            Instant.ofEpochMilli(Long.parseLong(words[2])),
                            Long.parseLong(words[3])));
                default -> throw new PannierException("the stored position has the unknown line: " + line);
            }
        }
        return new Position(floor, high, checkpoints, full, after, tied);
    }

    /** The first line is for people. */
    String write(List<Cursor> cursor) {
        Cursor first = cursor.getFirst();
        List<String> lines = new ArrayList<>();
        lines.add(high == null ? "no value yet" : first.print(high).replaceAll("\\p{Cc}", " "));
        lines.add(FORMAT);
        Optional.ofNullable(floor).ifPresent(value -> lines.add("floor " + word(first, value)));
        Optional.ofNullable(high).ifPresent(value -> lines.add("high " + word(first, value)));
        checkpoints.forEach(checkpoint -> lines.add("reached " + word(first, checkpoint.value()) + " "
                + checkpoint.time().toEpochMilli() + " " + checkpoint.writers()));
        full.forEach(span -> lines.add("full " + span.first() + " " + span.last()));
        for (int i = 0; i < after.size(); i++) {
            lines.add("after " + word(cursor.get(i), after.get(i)));
        }
        if (tied) {
            lines.add("tied");
        }
        return String.join("\n", lines);
    }

    private static String word(Cursor column, Object value) {
        return URLEncoder.encode(column.print(value), StandardCharsets.UTF_8).replace("%3A", ":");
    }
}
