package dev.pannier.compat;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a template may fill in only when the route runs: an environment variable, or the time. Each travels through the
 * translation as a token of private-use characters, which means nothing to YAML.
 */
public final class Holes {
    private static final Pattern TOKEN = Pattern.compile("\uE000(\\d{1,6})\uE001");

    private final List<Hole> holes = new ArrayList<>();

    /** Something left open. */
    public sealed interface Hole {
        /** The value that it has at present, or null for an unset variable. */
        @Nullable
        String present();

        /** How a route writes it. */
        String placeholder();
    }

    /** An environment variable. */
    public record Variable(
            String name,
            @Nullable String fallback,
            @Nullable String present) implements Hole {
        /** An unset variable is empty in Liquid, so one that is unset now is not required later. */
        @Override
        public String placeholder() {
            return "{{" + (present == null && fallback == null ? "?" : "") + "env:" + name
                    + (fallback == null ? "" : ":" + fallback) + "}}";
        }
    }

    /** The run's time, moved by some seconds and printed by a strftime format. */
    public record Time(String format, long shift, ZoneId zone, String present) implements Hole {
        @Override
        public String placeholder() {
            return placeholder("");
        }

        private String placeholder(String where) {
            long size = Math.abs(shift);
            String length =
                    size % 86_400 == 0 ? size / 86_400 + "d" : size % 3600 == 0 ? size / 3600 + "h" : size + "s";
            return "{run" + (shift == 0 ? "" : (shift < 0 ? "-" : "+") + length) + where + ":"
                    + Strftime.forPrinting(format) + "}";
        }
    }

    public String token(Hole hole) {
        holes.add(hole);
        return "\uE000" + (holes.size() - 1) + "\uE001";
    }

    public List<Hole> in(String text) {
        return holes.isEmpty()
                ? List.of()
                : TOKEN.matcher(text).results().map(this::hole).toList();
    }

    /** The hole that is all of this text, if one is. */
    public Optional<Hole> exactly(String text) {
        return TOKEN.matcher(text).matches() ? in(text).stream().findFirst() : Optional.empty();
    }

    /** The text as it would be if it were rendered now. */
    public String present(String text) {
        return fill(text, hole -> Objects.requireNonNullElse(hole.present(), ""));
    }

    /** The text as a route has it. */
    public String open(String text) {
        return fill(text, Hole::placeholder);
    }

    /** As {@link #open(String)}, for an endpoint in a zone that may not be the one in which Liquid read the clock. */
    public String open(String text, ZoneId zone) {
        return fill(
                text,
                hole -> hole instanceof Time time && !time.zone().normalized().equals(zone.normalized())
                        ? time.placeholder("@" + time.zone().getId().replace(":", ""))
                        : hole.placeholder());
    }

    private String fill(String text, Function<Hole, String> filler) {
        return holes.isEmpty()
                ? text
                : TOKEN.matcher(text).replaceAll(token -> Matcher.quoteReplacement(filler.apply(hole(token))));
    }

    private Hole hole(MatchResult token) {
        return holes.get(Integer.parseInt(token.group(1)));
    }
}
