package dev.pannier.rows.text;

import dev.pannier.rows.BadValueException;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.Vector;

/** Reads one type's values from UTF-8 text, exactly or not at all. Thread-safe. */
@FunctionalInterface
public interface ValueParser {
    /**
     * Adds the value to {@code into}, or throws {@link BadValueException} and adds nothing. Blank text is NULL for every
     * type but string.
     */
    void parse(byte[] text, int from, int to, Vector into);

    /**
     * Adds values from this row on for as long as they are in the cleanest spelling, which is faster than one at a time, and
     * returns the first row that is left for {@link #parse}.
     */
    default int parseClean(BytesVector texts, int firstRow, Vector into) {
        return firstRow;
    }

    static ValueParser of(ColumnType type, Spelling spelling) {
        return switch (type.kind()) {
            case STRING -> (text, from, to, into) -> ((BytesVector) into).addBytes(text, from, to);
            case BOOLEAN -> new BooleanParser(spelling);
            case LONG -> new LongParser(spelling);
            case DOUBLE, DECIMAL -> new FractionParser(type, spelling);
            case DATE -> new KnownDates(new TemporalParser(type, spelling));
            case TIME, TIMESTAMP, INSTANT -> new TemporalParser(type, spelling);
            case BYTES -> new Base64Parser(spelling);
            case JSON -> new JsonValueParser(spelling);
        };
    }
}
