package dev.pannier.format;

import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Place;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;

/**
 * A file's text, strictly decoded and without its byte order mark. Unlike an {@code InputStreamReader} it hands over
 * everything before a bad byte first, so that its caller knows the line when the {@link CharacterCodingException} comes.
 */
public final class TextInput extends Reader {
    private static final int BUFFER = 32 * 1024;
    /** The decoder becomes several times faster once it has been called often, so it is given little at a time. */
    private static final int SLICE = 2 * 1024;

    private static final int MAX_PEEK = 1024 * 1024;

    private final String name;
    private final InputStream in;
    private final CharsetDecoder decoder;
    private final ByteBuffer bytes = ByteBuffer.allocate(BUFFER).flip();
    private CharBuffer chars = CharBuffer.allocate(2 * SLICE).flip();
    private boolean started;
    private boolean ended;
    private long line = 1;

    public TextInput(Input input, Charset charset) throws IOException {
        name = input.name();
        decoder = charset.newDecoder();
        in = input.open();
    }

    /** The message for a {@link CharacterCodingException} that was met on this line. */
    public PannierException undecodable(long atLine) {
        return new PannierException(new Place(name, "line", atLine) + ": the bytes are not " + decoder.charset()
                + " text; set charset to the file's own, such as windows-1252, cp932, cp949 or UTF-16");
    }

    /** The number of the next line, as long as only {@link #skipLines} has moved on. */
    public long line() {
        return line;
    }

    /** About this many of the next lines, left unread. The last may be cut short unless {@link #endsWithin} says not. */
    public String peek(int lines) throws IOException {
        int length = 0;
        int seen = 0;
        try {
            while (seen < lines && length < MAX_PEEK && (length < chars.remaining() || fill())) {
                char next = chars.charAt(length++);
                if (next == '\r' || (next == '\n' && (length == 1 || chars.charAt(length - 2) != '\r'))) {
                    seen++;
                } else if (next == 0 && line == 1 && seen == 0 && length <= 2) {
                    // UTF-16 with no byte order mark passes for UTF-8, with a NUL beside each letter.
                    throw undecodable(line);
                }
            }
        } catch (CharacterCodingException _) {
            throw undecodable(line + seen);
        }
        return chars.subSequence(0, length).toString();
    }

    /** Whether what was peeked is all that is left. */
    public boolean endsWithin(String peeked) {
        return ended && !bytes.hasRemaining() && peeked.length() == chars.remaining();
    }

    public void skipLines(long count) throws IOException {
        long target = line + count;
        try {
            while (line < target && (chars.hasRemaining() || fill())) {
                char next = chars.get();
                if (next == '\r' || next == '\n') {
                    line++;
                }
                if (next == '\r' && (chars.hasRemaining() || fill()) && chars.charAt(0) == '\n') {
                    chars.get();
                }
            }
        } catch (CharacterCodingException _) {
            throw undecodable(line);
        }
    }

    @Override
    public int read(char[] into, int from, int count) throws IOException {
        if (!chars.hasRemaining() && !fill()) {
            return -1;
        }
        int taken = Math.min(count, chars.remaining());
        chars.get(into, from, taken);
        return taken;
    }

    /** Appends the next piece of the text as UTF-8, or returns false at the end. */
    public boolean readUtf8(ByteBuilder out) throws IOException {
        if (!chars.hasRemaining() && !fill()) {
            return false;
        }
        out.writeUtf8(chars.toString());
        chars.position(chars.limit());
        return true;
    }

    /** Adds at least one character, or returns false at the end. */
    private boolean fill() throws IOException {
        int before = chars.remaining();
        chars = chars.capacity() - before < SLICE
                ? CharBuffer.allocate(2 * chars.capacity()).put(chars)
                : chars.compact();
        CoderResult result = decoder.decode(bytes, chars.limit(before + SLICE), ended);
        while (chars.position() == before && !result.isError() && !ended) {
            int read = in.read(bytes.compact().array(), bytes.position(), bytes.remaining());
            ended = read < 0;
            bytes.position(bytes.position() + Math.max(read, 0)).flip();
            result = decoder.decode(bytes, chars, ended);
        }
        if (chars.flip().remaining() == before) {
            if (result.isError()) {
                result.throwException();
            }
            return false;
        }
        boolean marked = !started && chars.charAt(0) == '\uFEFF';
        started = true;
        return !marked || chars.position(1).hasRemaining() || fill();
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
