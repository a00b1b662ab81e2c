package dev.pannier.rows.text;

import dev.pannier.rows.BadValueException;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.Vector;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Base64;

/** Reads one type's values from UTF-8 text, exactly or not at all. Thread-safe. */
@FunctionalInterface
public interface ValueParser {
    /** Adds the value to {@code into}, or throws {@link BadValueException} and adds nothing. */
    void parse(byte[] text, int from, int to, Vector into);

    static ValueParser of(ColumnType type, Spelling spelling) {
        return (bytes, from, to, into) -> {
            String text = new String(bytes, from, to - from, StandardCharsets.UTF_8);
            try {
                into.add(
                        switch (type.kind()) {
                            case BOOLEAN -> text.equals("true") || text.equals("1");
                            case LONG -> new BigDecimal(text).longValueExact();
                            case DOUBLE -> Double.parseDouble(text);
                            case DECIMAL -> new BigDecimal(text);
                            case STRING, JSON -> text;
                            case BYTES -> Base64.getDecoder().decode(text);
                            case DATE -> LocalDate.parse(text);
                            case TIME -> LocalTime.parse(text);
                            case TIMESTAMP -> LocalDateTime.parse(text.replace(' ', 'T'));
                            case INSTANT ->
                                OffsetDateTime.parse(text.replace(' ', 'T')).toInstant();
                        });
            } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
                throw new BadValueException("is not a " + type);
            }
        };
    }
}
