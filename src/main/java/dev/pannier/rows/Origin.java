package dev.pannier.rows;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** What is known of a batch's rows besides their values. It follows them through every step. */
public final class Origin {
    private final String source;
    private final String unit;
    private final LongVector numbers;
    private final @Nullable TimestampVector times;
    private final @Nullable LongVector deletes;
    private final @Nullable IntFunction<String> rawText;

    private Origin(
            String source,
            String unit,
            LongVector numbers,
            @Nullable TimestampVector times,
            @Nullable LongVector deletes,
            @Nullable IntFunction<String> rawText) {
        this.source = source;
        this.unit = unit;
        this.numbers = numbers;
        this.times = times;
        this.deletes = deletes;
        this.rawText = rawText;
    }

    /** Rows of one file, table or partition, each with its own line, row or offset number. */
    public static Origin of(String source, String unit, LongVector numbers) {
        return new Origin(source, unit, numbers, null, null, null);
    }

    /** Rows numbered one after another from {@code first}. */
    public static Origin counting(String source, String unit, long first, int count) {
        LongVector numbers = new LongVector(ColumnType.LONG, count);
        for (int row = 0; row < count; row++) {
            numbers.addLong(first + row);
        }
        return of(source, unit, numbers);
    }

    /** Adds each record's own instant, as a topic has. */
    public Origin withTimes(TimestampVector instants) {
        return new Origin(source, unit, numbers, instants, deletes, rawText);
    }

    /** Adds a boolean per row: true where the row stands for the deletion of its key. */
    public Origin withDeletes(LongVector flags) {
        return new Origin(source, unit, numbers, times, flags, rawText);
    }

    /** Adds a way to recover a row's input text, which is asked for only when the row is bad. */
    public Origin withRawText(IntFunction<String> textOfRow) {
        return new Origin(source, unit, numbers, times, deletes, textOfRow);
    }

    public String source() {
        return source;
    }

    public Place place(int row) {
        return new Place(source, unit, numbers.getLong(row));
    }

    public Optional<Instant> time(int row) {
        return Optional.ofNullable(times == null ? null : (Instant) times.get(row));
    }

    /** A delete has its key columns set; the others may be NULL. */
    public boolean isDelete(int row) {
        return deletes != null && deletes.getLong(row) != 0;
    }

    int size() {
        return numbers.size();
    }

    Optional<String> rawText(int row) {
        return Optional.ofNullable(rawText).map(text -> text.apply(row));
    }

    Origin select(int[] rows, int count) {
        int[] kept = Arrays.copyOf(rows, count);
        IntFunction<String> text = rawText;
        return new Origin(
                source,
                unit,
                (LongVector) numbers.select(rows, count),
                times == null ? null : (TimestampVector) times.select(rows, count),
                deletes == null ? null : (LongVector) deletes.select(rows, count),
                text == null ? null : row -> text.apply(kept[row]));
    }

    /** Writes all but the raw text. */
    void writeTo(ByteBuilder out) {
        for (String text : new String[] {source, unit}) {
            byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
            out.writeInt(bytes.length);
            out.write(bytes);
        }
        for (Vector vector : Arrays.asList(numbers, times, deletes)) {
            out.write(vector == null ? 0 : 1);
            if (vector != null) {
                vector.writeTo(out);
            }
        }
    }

    static Origin readFrom(ByteBuffer in, int count) {
        String source = readText(in);
        String unit = readText(in);
        in.get();
        return new Origin(
                source,
                unit,
                (LongVector) Vector.readFrom(in, ColumnType.LONG, count),
                in.get() == 0 ? null : (TimestampVector) Vector.readFrom(in, ColumnType.INSTANT, count),
                in.get() == 0 ? null : (LongVector) Vector.readFrom(in, ColumnType.BOOLEAN, count),
                null);
    }

    private static String readText(ByteBuffer in) {
        byte[] bytes = new byte[in.getInt()];
        in.get(bytes);
        return new String(bytes, StandardCharsets.UTF_8);
    }
}
