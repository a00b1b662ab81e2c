package dev.pannier.format.csv;

import dev.pannier.rows.ConfigurationException;

/** How CSV is written. Each part is the option of the same name. */
public record CsvStyle(CsvSyntax syntax, Quoting quoting, String nullString, boolean header, boolean excel) {
    /** Which values are put in quotes. NULL never is. */
    public enum Quoting {
        MINIMAL,
        ALL,
        NONE,
        /** None, and nothing is escaped or refused either: for people to read. */
        RAW
    }

    public CsvStyle {
        if (syntax.quote() == CsvSyntax.NONE && quoting == Quoting.ALL) {
            throw new ConfigurationException("quoting=all needs a quote");
        }
        quoting = syntax.quote() == CsvSyntax.NONE && quoting != Quoting.RAW ? Quoting.NONE : quoting;
    }
}
