package dev.pannier.rows.text;

import dev.pannier.rows.BytesVector;
import dev.pannier.rows.LongVector;
import dev.pannier.rows.Vector;
import org.jspecify.annotations.Nullable;

/** Remembers what short texts turned out to be, since a column's days repeat and some spellings are slow to read. */
final class KnownDates implements ValueParser {
    private static final int SLOT_BITS = 12;

    private final ValueParser parser;

    /** Threads may overwrite one another's entries, and each entry is whole. */
    private final @Nullable Known[] slots = new Known[1 << SLOT_BITS];

    /** A text is told by its length and by its first and last eight bytes, which may overlap. */
    private record Known(int length, long head, long tail, long day) {}

    KnownDates(ValueParser parser) {
        this.parser = parser;
    }

    @Override
    public void parse(byte[] text, int from, int to, Vector into) {
        Known known = find(text, from, to);
        if (known != null) {
            ((LongVector) into).addLong(known.day());
            return;
        }
        parser.parse(text, from, to, into);
        int row = into.size() - 1;
        if (fits(to - from) && !into.isNull(row)) {
            long head = Words.read(text, from);
            long tail = Words.read(text, to - Long.BYTES);
            slots[slot(head, tail)] = new Known(to - from, head, tail, ((LongVector) into).getLong(row));
        }
    }

    @Override
    public int parseClean(BytesVector texts, int firstRow, Vector into) {
        int row = firstRow;
        for (; row < texts.size(); row++) {
            Known known = find(texts.array(), texts.start(row), texts.end(row));
            if (known == null) {
                break;
            }
            ((LongVector) into).addLong(known.day());
        }
        return row;
    }

    private @Nullable Known find(byte[] text, int from, int to) {
        if (!fits(to - from)) {
            return null;
        }
        long head = Words.read(text, from);
        long tail = Words.read(text, to - Long.BYTES);
        Known known = slots[slot(head, tail)];
        return known != null && known.head() == head && known.tail() == tail && known.length() == to - from
                ? known
                : null;
    }

    private static boolean fits(int length) {
        return length >= Long.BYTES && length <= 2 * Long.BYTES;
    }

    private static int slot(long head, long tail) {
        return (int) (((head + Long.rotateRight(tail, 28)) * 0x9e3779b97f4a7c15L) >>> (Long.SIZE - SLOT_BITS));
    }
}
