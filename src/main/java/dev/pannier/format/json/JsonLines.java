package dev.pannier.format.json;

import dev.pannier.format.TextInput;
import dev.pannier.rows.BadValueException;
import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.text.Utf8;
import java.io.IOException;

/** Takes each line that is not blank for a record. */
final class JsonLines implements RecordBatches.Records {
    private final TextInput text;
    private char[] buffer = new char[32 * 1024];
    private int start;
    private int limit;
    private long line;
    private boolean afterCarriageReturn;

    JsonLines(TextInput text) {
        this.text = text;
        line = text.line();
    }

    @Override
    public long next(ByteBuilder out) throws IOException {
        while (true) {
            int length = lineLength();
            int from = start;
            int to = start + length;
            if (to == limit && length == 0) {
                return 0;
            }
            boolean secondHalf = length == 0 && afterCarriageReturn && buffer[to] == '\n';
            afterCarriageReturn = to < limit && buffer[to] == '\r';
            start = Math.min(to + 1, limit);
            // Files that were joined end to end keep their byte order marks.
            while (from < to && (buffer[from] <= ' ' || buffer[from] == '\uFEFF')) {
                from++;
            }
            if (from < to) {
                Utf8.write(buffer, from, to - from, out);
                return line++;
            }
            line += secondHalf ? 0 : 1;
        }
    }

    /** Brings the whole of the next line into the buffer. */
    private int lineLength() throws IOException {
        int length = 0;
        do {
            char[] chars = buffer;
            for (int at = start + length; at < limit; at++) {
                if (chars[at] <= '\r' && (chars[at] == '\n' || chars[at] == '\r')) {
                    return at - start;
                }
            }
            length = limit - start;
        } while (fill());
        return length;
    }

    private boolean fill() throws IOException {
        int kept = limit - start;
        if (kept >= Utf8.MAX_FIELD_LENGTH) {
            throw new BadValueException("is over the limit of " + Utf8.MAX_FIELD_LENGTH
                    + " characters; set format=json if records share lines");
        }
        char[] next = kept == buffer.length ? new char[2 * kept] : buffer;
        if (start > 0 || next != buffer) {
            System.arraycopy(buffer, start, next, 0, kept);
        }
        buffer = next;
        start = 0;
        limit = kept;
        int read = text.read(buffer, kept, buffer.length - kept);
        limit += Math.max(read, 0);
        return read >= 0;
    }

    @Override
    public long line() {
        return line;
    }
}
