package dev.pannier.transform.sql;

import dev.pannier.rows.BadValueException;
import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.LongVector;
import dev.pannier.rows.Vector;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The functions of text, worked on its UTF-8 bytes. Positions and lengths count characters, from 1. */
final class Texts {
    private static final int MAX_PADDED = 10_000;

    /** Which ends to trim or pad. */
    enum Side {
        LEADING,
        TRAILING,
        BOTH
    }

    private final Types types;

    Texts(Types types) {
        this.types = types;
    }

    Term upper(Term text) {
        return recase(text, 'a', value -> value.toUpperCase(Locale.ROOT));
    }

    Term lower(Term text) {
        return recase(text, 'A', value -> value.toLowerCase(Locale.ROOT));
    }

    private Term recase(Term text, char firstLetter, UnaryOperator<String> beyondAscii) {
        Term.Kernel kernel = (in, row, out) -> {
            BytesVector value = (BytesVector) in[0];
            ByteBuilder result = ((BytesVector) out).nextValue();
            int begin = result.length();
            int length = value.end(row) - value.start(row);
            byte[] source = value.array();
            byte[] target = result.reserve(length);
            int seen = 0;
            for (int i = 0, at = value.start(row); i < length; i++, at++) {
                byte next = source[at];
                seen |= next;
                target[begin + i] = (byte) (next >= firstLetter && next < firstLetter + 26 ? next ^ 0x20 : next);
            }
            if (seen < 0) {
                out.add(beyondAscii.apply(value.getString(row)));
            } else {
                result.setLength(begin + length);
                ((BytesVector) out).endValue();
            }
        };
        return Term.strict(ColumnType.STRING, kernel, types.text(text));
    }

    Term length(Term text) {
        boolean binary = text.kind() == ColumnType.Kind.BYTES;
        Term.Kernel kernel = (in, row, out) -> {
            BytesVector value = (BytesVector) in[0];
            ((LongVector) out).addLong(binary ? value.end(row) - value.start(row) : count(value, row, value.end(row)));
        };
        return Term.strict(ColumnType.LONG, kernel, binary ? text : types.text(text));
    }

    Term substring(Term text, Term first, Term length) {
        Term.Kernel kernel = (in, row, out) -> {
            long skipped = clamp(in[1], row) - 1;
            if (Term.whole(in[2], row) < 0) {
                throw new BadValueException("is cut to a negative length");
            }
            slice(in[0], row, skipped, skipped + clamp(in[2], row), out);
        };
        return Term.strict(ColumnType.STRING, kernel, types.text(text), types.whole(first), types.whole(length));
    }

    /** LEFT or RIGHT. A negative count is how many characters to leave out at the other end. */
    Term end(Side side, Term text, Term count) {
        Term.Kernel kernel = (in, row, out) -> {
            long wanted = clamp(in[1], row);
            long all = count((BytesVector) in[0], row, ((BytesVector) in[0]).end(row));
            long kept = wanted < 0 ? all + wanted : wanted;
            slice(in[0], row, side == Side.LEADING ? 0 : all - kept, side == Side.LEADING ? kept : all, out);
        };
        return Term.strict(ColumnType.STRING, kernel, types.text(text), types.whole(count));
    }

    Term trim(Side side, Term text, Term characters) {
        Term.Kernel kernel = (in, row, out) -> {
            BytesVector value = (BytesVector) in[0];
            byte[] bytes = value.array();
            int from = value.start(row);
            int to = value.end(row);
            while (side != Side.TRAILING && from < to) {
                int next = Characters.next(bytes, from, to);
                if (!holds((BytesVector) in[1], row, bytes, from, next)) {
                    break;
                }
                from = next;
            }
            while (side != Side.LEADING && from < to) {
                int previous = Characters.previous(bytes, from, to);
                if (!holds((BytesVector) in[1], row, bytes, previous, to)) {
                    break;
                }
                to = previous;
            }
            ((BytesVector) out).addBytes(bytes, from, to);
        };
        return cleaned(text, kernel, types.text(text), types.text(characters));
    }

    Term replace(Term text, Term old, Term replacement) {
        Term.Kernel kernel = (in, row, out) -> {
            BytesVector value = (BytesVector) in[0];
            BytesVector sought = (BytesVector) in[1];
            ByteBuilder result = ((BytesVector) out).nextValue();
            int width = sought.end(row) - sought.start(row);
            int from = value.start(row);
            for (int at = find(value, from, sought, row); width > 0 && at >= 0; at = find(value, from, sought, row)) {
                result.write(value.array(), from, at - from);
                append(in[2], row, result);
                from = at + width;
            }
            ((BytesVector) out).addBytes(value.array(), from, value.end(row));
        };
        return cleaned(text, kernel, types.text(text), types.text(old), types.text(replacement));
    }

    /** Untyped input stays untyped when it is only tidied, so that it can still be read as a number or a date. */
    static Term cleaned(Term text, Term.Kernel kernel, Term... inputs) {
        return text.isUntypedInput()
                ? Term.strict(ColumnType.UNTYPED, kernel, inputs)
                        .spelled(text.column().spelling())
                : Term.strict(ColumnType.STRING, kernel, inputs);
    }

    Term position(Term text, Term sought) {
        Term.Kernel kernel = (in, row, out) -> {
            BytesVector value = (BytesVector) in[0];
            int at = find(value, value.start(row), (BytesVector) in[1], row);
            ((LongVector) out).addLong(at < 0 ? 0 : count(value, row, at) + 1L);
        };
        return Term.strict(ColumnType.LONG, kernel, types.text(text), types.text(sought));
    }

    /** A negative number counts from the end. */
    Term splitPart(Term text, Term separator, Term number) {
        Term.Kernel kernel = (in, row, out) -> {
            BytesVector value = (BytesVector) in[0];
            BytesVector sought = (BytesVector) in[1];
            int width = sought.end(row) - sought.start(row);
            long wanted = clamp(in[2], row);
            if (wanted == 0) {
                throw new BadValueException("has no part 0; the first is 1");
            } else if (wanted < 0) {
                wanted += 2;
                for (int at = find(value, value.start(row), sought, row); width > 0 && at >= 0; wanted++) {
                    at = find(value, at + width, sought, row);
                }
            }
            int from = value.start(row);
            int to = width == 0 ? -1 : find(value, from, sought, row);
            for (; wanted > 1 && to >= 0; wanted--) {
                from = to + width;
                to = find(value, from, sought, row);
            }
            ((BytesVector) out).addBytes(value.array(), from, wanted != 1 ? from : to < 0 ? value.end(row) : to);
        };
        return Term.strict(ColumnType.STRING, kernel, types.text(text), types.text(separator), types.whole(number));
    }

    /** Longer text is cut to the length, as in every database. */
    Term pad(Side side, Term text, Term length, Term filler) {
        Term.Kernel kernel = (in, row, out) -> {
            BytesVector value = (BytesVector) in[0];
            BytesVector fill = (BytesVector) in[2];
            long wanted = clamp(in[1], row);
            if (wanted > MAX_PADDED) {
                throw new BadValueException("is padded to more than " + MAX_PADDED + " characters");
            }
            long missing = wanted - count(value, row, value.end(row));
            if (missing <= 0 || fill.start(row) == fill.end(row)) {
                slice(value, row, 0, wanted, out);
                return;
            }
            ByteBuilder result = ((BytesVector) out).nextValue();
            if (side == Side.TRAILING) {
                append(value, row, result);
            }
            for (int at = fill.start(row); missing > 0; missing--) {
                int next = Characters.next(fill.array(), at, fill.end(row));
                result.write(fill.array(), at, next - at);
                at = next == fill.end(row) ? fill.start(row) : next;
            }
            if (side == Side.LEADING) {
                append(value, row, result);
            }
            ((BytesVector) out).endValue();
        };
        return Term.strict(ColumnType.STRING, kernel, types.text(text), types.whole(length), types.text(filler));
    }

    /** The {@code ||} operator, which is NULL if either side is. */
    Term append(Term left, Term right) {
        Term.Kernel kernel = (in, row, out) -> {
            append(in[0], row, ((BytesVector) out).nextValue());
            append(in[1], row, ((BytesVector) out).nextValue());
            ((BytesVector) out).endValue();
        };
        return Term.strict(ColumnType.STRING, kernel, types.text(left), types.text(right));
    }

    /** Joins the parts that are not NULL. */
    Term join(Term separator, List<Term> parts) {
        Term.Kernel kernel = (in, row, out) -> {
            ByteBuilder result = ((BytesVector) out).nextValue();
            boolean first = true;
            for (int i = 1; i < in.length; i++) {
                if (!in[i].isNull(row)) {
                    if (!first) {
                        append(in[0], row, result);
                    }
                    append(in[i], row, result);
                    first = false;
                }
            }
            ((BytesVector) out).endValue();
        };
        List<Term> inputs = Stream.concat(Stream.of(separator), parts.stream())
                .map(types::text)
                .toList();
        return Term.call(ColumnType.STRING, kernel, inputs, 1);
    }

    private static void append(Vector values, int row, ByteBuilder out) {
        BytesVector value = (BytesVector) values;
        out.write(value.array(), value.start(row), value.end(row) - value.start(row));
    }

    /** Adds the characters from one count up to another, either of which may lie outside the text. */
    private static void slice(Vector values, int row, long from, long to, Vector out) {
        BytesVector value = (BytesVector) values;
        int start = Characters.skip(value.array(), value.start(row), value.end(row), from);
        int end = Characters.skip(value.array(), start, value.end(row), to - Math.max(0, from));
        ((BytesVector) out).addBytes(value.array(), start, end);
    }

    private static int count(BytesVector value, int row, int to) {
        return Characters.count(value.array(), value.start(row), to);
    }

    private static int find(BytesVector value, int from, BytesVector sought, int row) {
        return Characters.indexOf(
                value.array(), from, value.end(row), sought.array(), sought.start(row), sought.end(row));
    }

    private static boolean holds(BytesVector characters, int row, byte[] bytes, int from, int to) {
        return Characters.indexOf(characters.array(), characters.start(row), characters.end(row), bytes, from, to) >= 0;
    }

    /** No text is longer than this, and sums of such counts cannot overflow. */
    private static long clamp(Vector counts, int row) {
        return Math.clamp(Term.whole(counts, row), Integer.MIN_VALUE, Integer.MAX_VALUE);
    }
}
