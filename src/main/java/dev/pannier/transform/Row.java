package dev.pannier.transform;

import dev.pannier.rows.BadValueException;
import dev.pannier.rows.Batch;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Place;
import dev.pannier.rows.RowFaults;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.Vector;
import dev.pannier.rows.text.ValueParser;
import dev.pannier.rows.text.ValuePrinter;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One row as a step written in Java sees it, valid only during the call. A getter returns null for NULL. It converts a
 * value of another type, such as a CSV file's untyped text, exactly; one that does not fit makes the row bad.
 */
public final class Row {
    private final Schema schema;
    private final Batch batch;
    private final Map<String, Integer> indexes = new HashMap<>();
    private final Map<Column, ValueParser> parsers = new HashMap<>();
    private int row;
    private int lastRead;

    Row(Schema schema, Batch batch) {
        this.schema = schema;
        this.batch = batch;
    }

    /** The value as its column's own type; {@link Vector} lists the classes. */
    public @Nullable Object get(String column) {
        return values(column).get(row);
    }

    public @Nullable String getString(String column) {
        return ValuePrinter.text(values(column), row);
    }

    public @Nullable Boolean getBoolean(String column) {
        return (Boolean) as(column, ColumnType.BOOLEAN);
    }

    public @Nullable Long getLong(String column) {
        return (Long) as(column, ColumnType.LONG);
    }

    public @Nullable BigDecimal getDecimal(String column) {
        return (BigDecimal) as(column, ColumnType.ANY_DECIMAL);
    }

    public @Nullable LocalDate getDate(String column) {
        return (LocalDate) as(column, ColumnType.DATE);
    }

    public @Nullable LocalDateTime getTimestamp(String column) {
        return (LocalDateTime) as(column, ColumnType.TIMESTAMP);
    }

    /** The file and line, or their like, that the row came from. */
    public Place place() {
        return batch.origin().place(row);
    }

    private @Nullable Object as(String column, ColumnType type) {
        Vector values = values(column);
        String text = values.type().kind() == type.kind() ? null : ValuePrinter.text(values, row);
        if (text == null) {
            return values.get(row);
        }
        Spelling spelling = values.type().untyped() ? schema.column(lastRead).spelling() : Spelling.USUAL;
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        Vector parsed = Vector.of(type, 1);
        parsers.computeIfAbsent(new Column(column, type), _ -> ValueParser.of(type, spelling))
                .parse(bytes, 0, bytes.length, parsed);
        return parsed.get(0);
    }

    private Vector values(String column) {
        lastRead = indexes.computeIfAbsent(column, name -> schema.require(name, "a Java step"));
        return batch.column(lastRead);
    }

    /** Runs the user's code on a row. False if it found the row bad, which is blamed on the column it read last. */
    boolean visit(int index, RowFaults faults, Runnable code) {
        row = index;
        try {
            code.run();
            return true;
        } catch (BadValueException e) {
            faults.add(row, schema.column(lastRead).name(), batch.column(lastRead), e.reason());
            return false;
        } catch (PannierException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new PannierException(place() + ": a Java step failed with " + e, e);
        }
    }
}
