package dev.pannier.files;

import dev.pannier.rows.BadValueException;
import dev.pannier.rows.Batch;
import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ColumnType.Kind;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Rejects;
import dev.pannier.rows.Schema;
import dev.pannier.rows.TimestampVector;
import dev.pannier.rows.Vector;
import dev.pannier.rows.text.ValueParser;
import dev.pannier.rows.text.ValuePrinter;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.TemporalAccessor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A field of a path that differs from row to row, bound to its column. */
interface PathField {
    /** Writes bytes that are equal only for rows with the same text, and are far cheaper to make. */
    void writeKey(Batch batch, int row, ByteBuilder key);

    /** The row's piece of the path, or null having rejected the row. */
    @Nullable
    String text(Batch batch, int row, Rejects rejects);

    static PathField of(PathTemplate.RowField field, Schema schema, ZoneId zone) {
        String name = field.column();
        String pattern = field.pattern();
        if (name == null) {
            return pattern == null ? new Partition() : new RecordTime(new TimeText(pattern, field.step(), zone));
        }
        int index = schema.require(name, "the path");
        return pattern == null
                ? new Value(index)
                : ColumnTime.of(index, schema.column(index), new TimeText(pattern, field.step(), zone));
    }

    /** {@code {column:NAME}}. */
    record Value(int index) implements PathField {
        @Override
        public void writeKey(Batch batch, int row, ByteBuilder key) {
            batch.column(index).writeBinary(row, key);
        }

        @Override
        public String text(Batch batch, int row, Rejects rejects) {
            String value = ValuePrinter.text(batch.column(index), row);
            return value == null ? Segments.NULL : Segments.of(value);
        }
    }

    /** {@code {partition}}, which is the same for a whole batch. */
    record Partition() implements PathField {
        @Override
        public void writeKey(Batch batch, int row, ByteBuilder key) {}

        @Override
        public String text(Batch batch, int row, Rejects rejects) {
            String source = batch.origin().source();
            if (!source.matches("topic .* partition \\d+")) {
                throw new ConfigurationException("{partition} is for records from a topic, not for " + source);
            }
            return source.substring(source.lastIndexOf(' ') + 1);
        }
    }

    /** {@code {record:PATTERN}}. */
    record RecordTime(TimeText times) implements PathField {
        @Override
        public void writeKey(Batch batch, int row, ByteBuilder key) {
            Instant time = time(batch, row);
            key.writeLong(times.instantKey(time.getEpochSecond(), time.getNano()));
        }

        @Override
        public String text(Batch batch, int row, Rejects rejects) {
            return times.text(time(batch, row));
        }

        private static Instant time(Batch batch, int row) {
            return batch.origin()
                    .time(row)
                    .orElseThrow(() -> new ConfigurationException(batch.origin().place(row)
                            + " has no timestamp for {record:...}, which is for records from a topic."
                            + " Use {column:NAME:PATTERN} or {run:PATTERN}"));
        }
    }

    /**
     * {@code {column:NAME:PATTERN}}.
     *
     * @param readers the ways to read a column of text, in the order in which they are tried
     */
    record ColumnTime(int index, String name, TimeText times, Map<ColumnType, ValueParser> readers)
            implements PathField {
        static ColumnTime of(int index, Column column, TimeText times) {
            Map<ColumnType, ValueParser> readers = new LinkedHashMap<>();
            if (column.type().kind() == Kind.STRING) {
                for (ColumnType type : List.of(ColumnType.TIMESTAMP, ColumnType.INSTANT, ColumnType.DATE)) {
                    if (times.fits(type.kind())) {
                        readers.put(type, ValueParser.of(type, column.spelling()));
                    }
                }
            } else if (!times.fits(column.type().kind())) {
                throw new ConfigurationException("the path shows the column " + column.name() + " as " + times
                        + ", which a " + column.type() + " does not have. Change the pattern, or the column's type");
            }
            return new ColumnTime(index, column.name(), times, readers);
        }

        @Override
        public void writeKey(Batch batch, int row, ByteBuilder key) {
            Vector values = batch.column(index);
            if (values instanceof TimestampVector stamps && !values.isNull(row)) {
                key.write(1);
                key.writeLong(
                        values.type().kind() == Kind.INSTANT
                                ? times.instantKey(stamps.epochSecond(row), stamps.nano(row))
                                : times.localKey(stamps.epochSecond(row), stamps.nano(row)));
            } else {
                values.writeBinary(row, key);
            }
        }

        @Override
        public @Nullable String text(Batch batch, int row, Rejects rejects) {
            Vector values = batch.column(index);
            if (values.isNull(row)) {
                return Segments.NULL;
            }
            Object time = values instanceof BytesVector text ? parse(text, row) : values.get(row);
            if (time == null) {
                rejects.reject(batch.badRow(
                        row, name, ValuePrinter.text(values, row), "is not a time that the path can show as " + times));
                return null;
            }
            return times.text((TemporalAccessor) time);
        }

        private @Nullable Object parse(BytesVector text, int row) {
            return readers.keySet().stream()
                    .flatMap(type -> parse(text, row, type).stream())
                    .findFirst()
                    .orElse(null);
        }

        private Optional<Object> parse(BytesVector text, int row, ColumnType type) {
            Vector parsed = Vector.of(type, 1);
            try {
                Objects.requireNonNull(readers.get(type)).parse(text.array(), text.start(row), text.end(row), parsed);
                return Optional.ofNullable(parsed.get(0));
            } catch (BadValueException _) {
                return Optional.empty();
            }
        }
    }
}
