package dev.pannier.compat;

/** Checks text that is to be part of a {@code files:} path. */
public final class PathText {
    private PathText() {}

    /** Refuses the characters that mean something in a route's path, which has no way to escape them. */
    public static String literal(Section section, String key, String text) {
        if (text.matches("(?s).*[*?{}].*")) {
            throw section.problem(key, "holds one of * ? { }, which the other tool takes literally and Pannier cannot");
        }
        return text;
    }
}
