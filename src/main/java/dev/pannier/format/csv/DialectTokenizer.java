package dev.pannier.format.csv;

import dev.pannier.format.ColumnNames;
import dev.pannier.format.LineEnd;
import dev.pannier.format.grid.Cells;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Place;
import dev.pannier.rows.text.Utf8;
import java.io.IOException;
import java.io.Reader;
import java.util.Arrays;

/**
 * Cuts up the CSV that FastCSV cannot: escapes, no quotes, comments and trimming, and files with a misplaced quote, past
 * which it carries on with the next line.
 */
final class DialectTokenizer {
    private static final int END = -1;

    private final String file;
    private final Reader in;
    private final CsvSyntax syntax;
    private final String delimiter;

    /** Holds the whole of the current record, from {@code start}. */
    private char[] buffer = new char[16 * 1024];

    private int start;
    private int at;
    private int limit;
    private char[] field = new char[256];
    private int length;
    private long line;
    private long recordLine;

    /** The input cannot be cut into records from here on. */
    static final class SyntaxException extends PannierException {
        private static final long serialVersionUID = 1L;

        SyntaxException(String message) {
            super(message);
        }
    }

    DialectTokenizer(String file, Reader in, long firstLine, CsvSyntax syntax, String delimiter) {
        this.file = file;
        this.in = in;
        this.syntax = syntax;
        this.delimiter = delimiter;
        line = firstLine;
    }

    long line() {
        return line;
    }

    /** Reads one record, or returns false at the end. */
    boolean read(Cells into) throws IOException {
        startRecord();
        if (peek(0) == END) {
            return false;
        }
        into.begin(line);
        boolean wellFormed;
        int fields = 0;
        do {
            if (++fields > ColumnNames.MAX_COLUMNS) {
                throw failure(
                        recordLine,
                        "the row is over the limit of " + ColumnNames.MAX_COLUMNS + " fields; check delimiter");
            }
            wellFormed = readField(into);
        } while (wellFormed && skip(delimiter));
        skipToLineEnd();
        if (wellFormed) {
            into.end();
        } else {
            into.endBroken(
                    "has text after a closing quote; double the quotes inside a quoted field, or set escape or"
                            + " strayQuotes=true, or quote=none if the file does not use quotes",
                    new String(buffer, start, at - start));
        }
        skipLineEnd();
        return true;
    }

    private void startRecord() throws IOException {
        String comment = syntax.comment();
        start = at;
        recordLine = line;
        while (comment != null && skip(comment)) {
            skipToLineEnd();
            skipLineEnd();
            start = at;
            recordLine = line;
        }
    }

    private boolean readField(Cells into) throws IOException {
        length = 0;
        if (syntax.trim()) {
            skipSpaces();
        }
        if (peek(0) != syntax.quote()) {
            readUnquoted();
            into.add(field, 0, length, false);
            return true;
        }
        long opened = line;
        at++;
        readQuoted(opened);
        skipSpaces();
        if (endsField(0)) {
            into.add(field, 0, length, true);
            return true;
        }
        if (line > opened) {
            // Taking all those lines for one bad row could hide any number of good ones.
            throw neverClosed(opened, "is not closed before the stray one on line " + line);
        }
        return false;
    }

    private void readUnquoted() throws IOException {
        boolean escapes = syntax.quote() == CsvSyntax.NONE;
        while (!endsField(0)) {
            if (escapes
                    && peek(0) == syntax.escape()
                    && peek(1) != END
                    && (peek(1) == syntax.escape() || endsField(1))) {
                at++;
            }
            take();
        }
        while (syntax.trim() && length > 0 && field[length - 1] == ' ') {
            length--;
        }
    }

    private void readQuoted(long opened) throws IOException {
        int quote = syntax.quote();
        while (true) {
            if (at - start >= Utf8.MAX_FIELD_LENGTH - 8) {
                throw neverClosed(opened, "is not closed within the limit of " + Utf8.MAX_FIELD_LENGTH + " characters");
            }
            int next = peek(0);
            if (next == END) {
                throw neverClosed(opened, "is never closed");
            }
            if (next == quote && peek(1) != quote && (!syntax.strayQuotes() || endsField(1))) {
                at++;
                return;
            }
            if ((next == quote && peek(1) == quote && !(syntax.strayQuotes() && endsField(2) && length > 0))
                    || (next == syntax.escape() && (peek(1) == quote || peek(1) == next))) {
                at++;
            }
            take();
        }
    }

    /** Moves one character, or one line break, into the field. */
    private void take() throws IOException {
        if (length + 2 > field.length) {
            field = Arrays.copyOf(field, 2 * field.length);
        }
        char next = buffer[at];
        if (!endsLine(next, 0)) {
            field[length++] = next;
            at++;
            return;
        }
        LineEnd found = lineEnd();
        String text = (syntax.lineEndInField() != null ? syntax.lineEndInField() : found).text();
        text.getChars(0, text.length(), field, length);
        length += text.length();
        skipLineEnd();
    }

    private boolean endsField(int ahead) throws IOException {
        int next = peek(ahead);
        return next == END || endsLine(next, ahead) || (next == delimiter.charAt(0) && isAt(ahead, delimiter));
    }

    private boolean endsLine(int next, int ahead) throws IOException {
        return (next == '\n' || next == '\r')
                && (syntax.onlyLineEnd() == null
                        || isAt(ahead, syntax.onlyLineEnd().text()));
    }

    /** The line end that is next. */
    private LineEnd lineEnd() throws IOException {
        LineEnd only = syntax.onlyLineEnd();
        return only != null ? only : peek(0) == '\n' ? LineEnd.LF : peek(1) == '\n' ? LineEnd.CRLF : LineEnd.CR;
    }

    private boolean isAt(int ahead, String text) throws IOException {
        for (int i = 0; i < text.length(); i++) {
            if (peek(ahead + i) != text.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    private boolean skip(String text) throws IOException {
        boolean there = isAt(0, text);
        at += there ? text.length() : 0;
        return there;
    }

    private void skipSpaces() throws IOException {
        while (peek(0) == ' ' && !endsField(0)) {
            at++;
        }
    }

    private void skipToLineEnd() throws IOException {
        while (peek(0) != END && !endsLine(peek(0), 0)) {
            at++;
        }
    }

    private void skipLineEnd() throws IOException {
        int width = peek(0) == END ? 0 : lineEnd().text().length();
        at += width;
        line++;
    }

    private int peek(int ahead) throws IOException {
        while (at + ahead >= limit) {
            if (!fill()) {
                return END;
            }
        }
        return buffer[at + ahead];
    }

    private boolean fill() throws IOException {
        if (limit == buffer.length) {
            int kept = limit - start;
            if (kept >= Utf8.MAX_FIELD_LENGTH) {
                throw failure(
                        recordLine,
                        "the row is over the limit of " + Utf8.MAX_FIELD_LENGTH
                                + " characters; check that the file is CSV");
            }
            char[] next =
                    kept > buffer.length / 2 ? new char[Math.min(2 * buffer.length, Utf8.MAX_FIELD_LENGTH)] : buffer;
            System.arraycopy(buffer, start, next, 0, kept);
            buffer = next;
            at -= start;
            limit = kept;
            start = 0;
        }
        int read = in.read(buffer, limit, buffer.length - limit);
        limit += Math.max(read, 0);
        return read >= 0;
    }

    private SyntaxException neverClosed(long opened, String how) {
        return failure(
                opened,
                "the quote that opens here " + how + "; close it, or set quote=none if the file does not use quotes");
    }

    private SyntaxException failure(long atLine, String reason) {
        return new SyntaxException(new Place(file, "line", atLine) + ": " + reason);
    }
}
