package dev.pannier.files;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A location with wildcards: {@code *} is any text within one name, and {@code **} any text across folders. */
final class Glob {
    private static final Pattern TOKEN = Pattern.compile("(?<![^/])\\*\\*/|\\*\\*+|\\*|[^*]+");

    /** What editors, desktops, Hadoop and unfinished transfers leave beside the data. */
    private static final Pattern CLUTTER = Pattern.compile(
            "(?is)~\\$.*|_SUCCESS|thumbs\\.db|desktop\\.ini|.*(\\.(tmp|part|partial|filepart|crdownload)|~|_\\$folder\\$)");

    private final String text;
    private final String prefix;
    private final String folder;
    private final Pattern pattern;

    Glob(String text) {
        this.text = text;
        prefix = text.substring(0, text.indexOf('*'));
        folder = Locations.folder(prefix);
        pattern = Pattern.compile(
                TOKEN.matcher(text).results().map(token -> regex(token.group())).collect(Collectors.joining()),
                Pattern.DOTALL);
    }

    private static String regex(String token) {
        if (!token.startsWith("*")) {
            return Pattern.quote(token);
        }
        return switch (token) {
            case "*" -> "[^/]*";
            case "**/" -> "(?:.*/)?";
            default -> ".*";
        };
    }

    /** The text before the first wildcard. */
    String prefix() {
        return prefix;
    }

    /** The folder that holds every match. */
    String folder() {
        return folder;
    }

    /** How many levels below {@link #folder} a match can be. */
    int depth() {
        return text.contains("**")
                ? Integer.MAX_VALUE
                : text.substring(folder.length()).split("/", -1).length;
    }

    boolean matches(String location) {
        String name = Locations.name(location);
        return !name.isEmpty()
                && pattern.matcher(location).matches()
                && !isHidden(location)
                && !(CLUTTER.matcher(name).matches() && (text.endsWith("*") || name.startsWith("~")));
    }

    /** Whether a match could be inside this folder, which is under {@link #folder}. */
    @SuppressWarnings("JdkObsolete") // Only hitEnd tells whether a longer path could match.
    boolean mayEnter(String subfolder) {
        Matcher matcher = pattern.matcher(subfolder);
        return !isHidden(subfolder) && (matcher.matches() || matcher.hitEnd());
    }

    private boolean isHidden(String location) {
        String below = "/" + location.substring(folder.length());
        return below.contains("/.") || below.contains("/_temporary/") || below.contains("/__MACOSX/");
    }
}
