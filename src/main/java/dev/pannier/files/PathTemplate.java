package dev.pannier.files;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.text.TimePattern;
import dev.pannier.run.Run;
import dev.pannier.run.RunTime;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A path with fields in braces: {@code out/{run:yyyy-MM-dd}/{column:region}/{part}.csv}. */
public final class PathTemplate {
    /** Stands where {@code {part}} will go. No real path has it, since {@link Segments} escapes it in values. */
    private static final String PART_MARK = "\0";

    private static final Pattern FIELD = Pattern.compile("\\{([^{}]*)}");
    private static final int USUAL_PART_WIDTH = 5;

    private final String text;
    private final ZoneId zone;
    private final List<Piece> pieces;

    sealed interface Piece {}

    private record Literal(String text) implements Piece {}

    private record Clock(RunTime time) implements Piece {}

    private record Variable(String name) implements Piece {}

    private record Part(int width) implements Piece {}

    /**
     * A field that differs from row to row.
     *
     * @param column null for the record's own timestamp or, without a pattern, its partition
     * @param step what a time is rounded down to, or zero
     */
    record RowField(@Nullable String column, @Nullable String pattern, Duration step) implements Piece {}

    private PathTemplate(String text, ZoneId zone, List<Piece> pieces) {
        this.text = text;
        this.zone = zone;
        this.pieces = pieces;
    }

    /** Reads a template whose instants are shown in this zone, or throws a {@link ConfigurationException}. */
    public static PathTemplate parse(String text, ZoneId zone) {
        if (FIELD.matcher(text).replaceAll("").matches("(?s).*[{}\\x00].*")) {
            throw new ConfigurationException(text + " has a brace without its partner; a field looks like {part}");
        }
        List<Piece> pieces = new ArrayList<>();
        Matcher field = FIELD.matcher(text);
        int end = 0;
        while (field.find()) {
            pieces.add(new Literal(text.substring(end, field.start())));
            pieces.add(field(field.group(1), text, zone));
            end = field.end();
        }
        pieces.add(new Literal(text.substring(end)));
        if (pieces.stream().filter(Part.class::isInstance).count() > 1) {
            throw new ConfigurationException(text + " has {part} more than once; keep one");
        }
        return new PathTemplate(text, zone, List.copyOf(pieces));
    }

    private static Piece field(String field, String template, ZoneId zone) {
        String[] words = field.split(":", 2);
        Optional<RunTime> runTime = RunTime.parse(field, zone);
        String[] kindAndStep = words[0].strip().split("(?<=^record|^column)/", 2);
        String kind = kindAndStep[0];
        Duration step = RunTime.step(kindAndStep.length == 1 ? null : kindAndStep[1]);
        String detail = words.length == 1 ? "" : words[1];
        if (kind.equals("part") && detail.matches("[1-9]?")) {
            return new Part(detail.isEmpty() ? USUAL_PART_WIDTH : Integer.parseInt(detail));
        } else if (runTime.isPresent()) {
            return new Clock(runTime.get());
        } else if (kind.equals("record") && !detail.isEmpty()) {
            TimePattern.checked(detail);
            return new RowField(null, detail, step);
        } else if (kind.equals("column") && detail.matches("[^:]+(:.+)?")) {
            String[] nameAndPattern = detail.split(":", 2);
            if (nameAndPattern.length == 1) {
                return new RowField(detail, null, step);
            }
            TimePattern.checked(nameAndPattern[1]);
            return new RowField(nameAndPattern[0], nameAndPattern[1], step);
        } else if (field.equals("partition")) {
            return new RowField(null, null, step);
        } else if (field.equals("table")) {
            return new Variable(field);
        }
        throw new ConfigurationException("{" + field + "} in " + template + " is not a field; a path may have"
                + " {run:PATTERN}, {column:NAME}, {column:NAME:PATTERN}, {record:PATTERN}, {partition}, {table}, {part} and"
                + " {part:DIGITS}");
    }

    /** Refuses the fields that only a sink's path can have. */
    public PathTemplate requireOnePath() {
        if (hasPart() || !rowFields().isEmpty()) {
            throw new ConfigurationException(
                    text + " can have {run:PATTERN}, but {part}, {column} and {record} are only for a files: sink");
        }
        return this;
    }

    /** The one path that the template names in this run. */
    public String resolve(Run run) {
        return resolve(run.time(), run.variables());
    }

    String resolve(Instant time, Map<String, String> variables) {
        return requireOnePath().bind(time, variables).series(List.of());
    }

    /** The template with everything filled in that is the same for the whole run. */
    PathTemplate bind(Instant time, Map<String, String> variables) {
        List<Piece> bound = pieces.stream()
                .map(piece -> switch (piece) {
                    case Clock(RunTime clock) -> new Literal(clock.text(time));
                    case Variable field -> new Literal(Segments.of(valueOf(field, variables)));
                    default -> piece;
                })
                .toList();
        return new PathTemplate(text, zone, bound);
    }

    private String valueOf(Variable field, Map<String, String> variables) {
        String value = variables.get(field.name());
        if (value == null) {
            throw new ConfigurationException(
                    text + " has {" + field.name() + "}, which only a route that reads from table: can fill in");
        }
        return value;
    }

    /** A bound template's path for these values of its row fields, with the part still open: see {@link #path}. */
    String series(List<String> rowValues) {
        Iterator<String> values = rowValues.iterator();
        StringBuilder path = new StringBuilder();
        for (Piece piece : pieces) {
            if (piece instanceof Literal literal) {
                path.append(literal.text());
            } else {
                path.append(piece instanceof Part ? PART_MARK : values.next());
            }
        }
        return path.toString();
    }

    /** One file of a series. The ordinal counts from zero and follows the prefix. */
    String path(String series, String prefix, int ordinal) {
        String digits = Integer.toString(ordinal);
        return series.replace(PART_MARK, prefix + "0".repeat(Math.max(0, partWidth() - digits.length())) + digits);
    }

    /** A bound template with its open fields shown by name. */
    String outline() {
        return series(rowFields().stream()
                        .map(field -> "{"
                                + Objects.requireNonNullElse(
                                        field.column(), field.pattern() == null ? "partition" : "record")
                                + "}")
                        .toList())
                .replace(PART_MARK, "{part}");
    }

    /** Matches this template's paths at any time. A time is taken to have digits and letters where it has them now. */
    String regex() {
        StringBuilder regex = new StringBuilder();
        for (Piece piece : pieces) {
            switch (piece) {
                case Clock(RunTime time) ->
                    Pattern.compile("\\d+|\\p{L}+|.")
                            .matcher(time.text(Instant.EPOCH))
                            .results()
                            .map(run -> run.group().matches("\\d+")
                                    ? "\\d+"
                                    : run.group().matches("\\p{L}+") ? "\\p{L}+" : Pattern.quote(run.group()))
                            .forEach(regex::append);
                case Part(int width) ->
                    regex.append("([^/]+-)?\\d{").append(width).append(",}");
                case Literal(String literal) -> regex.append(Pattern.quote(literal));
                case Variable _, RowField _ -> regex.append("[^/]+");
            }
        }
        return regex.toString();
    }

    /** The folder that holds every path, as far as the text before the first open field tells. */
    String folder() {
        return Locations.folder(pieces.stream()
                .takeWhile(Literal.class::isInstance)
                .map(piece -> ((Literal) piece).text())
                .collect(Collectors.joining()));
    }

    List<RowField> rowFields() {
        return pieces.stream()
                .filter(RowField.class::isInstance)
                .map(RowField.class::cast)
                .toList();
    }

    boolean hasPart() {
        return partWidth() > 0;
    }

    boolean hasRunTime() {
        return pieces.stream().anyMatch(Clock.class::isInstance);
    }

    private int partWidth() {
        return pieces.stream()
                .mapToInt(piece -> piece instanceof Part part ? part.width() : 0)
                .sum();
    }

    ZoneId zone() {
        return zone;
    }

    /** The template as it was written. */
    @Override
    public String toString() {
        return text;
    }
}
