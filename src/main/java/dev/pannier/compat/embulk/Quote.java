package dev.pannier.compat.embulk;

/** Quotes names and text, as SQL and YAML both do. */
final class Quote {
    private Quote() {}

    static String name(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    static String text(Object text) {
        return "'" + text.toString().replace("'", "''") + "'";
    }
}
