package dev.pannier.format;

/** The ways to end a line. */
public enum LineEnd {
    LF("\n"),
    CRLF("\r\n"),
    CR("\r");

    private final String text;

    LineEnd(String text) {
        this.text = text;
    }

    public String text() {
        return text;
    }
}
