package dev.pannier.format.json;

import dev.pannier.format.TextInput;
import dev.pannier.rows.BadValueException;
import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.text.Utf8;
import dev.pannier.rows.text.Words;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Takes each line that is not blank for a record. */
final class JsonLines implements RecordBatches.Records {
    private static final byte[] MARK = "\uFEFF".getBytes(StandardCharsets.UTF_8);

    private final TextInput text;
    private final ByteBuilder buffer = new ByteBuilder(8 * 1024);
    private int start;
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
            byte[] bytes = buffer.array();
            int to = start + length;
            if (to == buffer.length() && length == 0) {
                return 0;
            }
            int from = pastPadding(bytes, start, to);
            boolean secondHalf = length == 0 && afterCarriageReturn && bytes[to] == '\n';
            afterCarriageReturn = to < buffer.length() && bytes[to] == '\r';
            start = Math.min(to + 1, buffer.length());
            if (from < to) {
                out.write(bytes, from, to - from);
                return line++;
            }
            line += secondHalf ? 0 : 1;
        }
    }

    /** Files that were joined end to end keep their byte order marks. */
    private static int pastPadding(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && bytes[at] <= ' ') {
            if (bytes[at] >= 0) {
                at++;
            } else if (Arrays.equals(bytes, at, Math.min(to, at + MARK.length), MARK, 0, MARK.length)) {
                at += MARK.length;
            } else {
                break;
            }
        }
        return at;
    }

    /** Brings the whole of the next line into the buffer. */
    private int lineLength() throws IOException {
        int length = 0;
        do {
            int end = Words.indexOfEither(buffer.array(), start + length, buffer.length(), '\n', '\r');
            length = end - start;
            if (end < buffer.length()) {
                break;
            }
        } while (fill());
        return length;
    }

    private boolean fill() throws IOException {
        int kept = buffer.length() - start;
        if (kept >= Utf8.MAX_FIELD_LENGTH) {
            throw new BadValueException(
                    "is over the limit of " + Utf8.MAX_FIELD_LENGTH + " bytes; set format=json if records share lines");
        }
        if (start > 0) {
            System.arraycopy(buffer.array(), start, buffer.array(), 0, kept);
            buffer.setLength(kept);
            start = 0;
        }
        return text.readUtf8(buffer);
    }

    @Override
    public long line() {
        return line;
    }
}
