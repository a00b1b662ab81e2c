package dev.pannier.rows.text;

import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Vector;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Prints one type's values as UTF-8 text that {@link ValueParser} reads back to the same value. Thread-safe. */
@FunctionalInterface
public interface ValuePrinter {
    /** Appends a value that is not NULL. */
    void print(Vector values, int row, ByteBuilder out);

    static ValuePrinter of(ColumnType type) {
        return (values, row, out) -> out.writeUtf8(show(values.get(row)));
    }

    /** One value as a string, for messages and other places where speed does not matter. */
    static @Nullable String text(Vector values, int row) {
        if (values.isNull(row)) {
            return null;
        }
        ByteBuilder out = new ByteBuilder(32);
        of(values.type()).print(values, row, out);
        return out.toString();
    }

    private static String show(@Nullable Object value) {
        if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        } else if (value instanceof byte[] bytes) {
            return Base64.getEncoder().encodeToString(bytes);
        } else if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        } else if (value instanceof LocalDateTime timestamp) {
            return timestamp.toLocalDate() + " " + show(timestamp.toLocalTime());
        } else if (value instanceof Instant instant) {
            return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(instant.atOffset(ZoneOffset.UTC));
        }
        return String.valueOf(value);
    }
}
