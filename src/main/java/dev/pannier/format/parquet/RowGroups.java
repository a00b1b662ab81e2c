package dev.pannier.format.parquet;

import dev.pannier.format.parquet.ParquetFile.Field;
import dev.pannier.rows.BadRow;
import dev.pannier.rows.BadValueException;
import dev.pannier.rows.Batch;
import dev.pannier.rows.BatchReader;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Origin;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Rejects;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Vector;
import dev.pannier.rows.text.Utf8;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.UnaryOperator;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/** One Parquet file's rows as batches. */
final class RowGroups implements BatchReader {
    /** A batch grows by this many rows at a time, so that long values end it early. */
    private static final int STRIDE = 64;

    /** The first pages of a group up to this size are read and expanded while the group before is decoded. */
    private static final long SMALL_GROUP_BYTES = 16 << 20;

    private final ParquetFile file;
    private final List<Optional<Field>> fields;
    private final Schema stored;
    private final UnaryOperator<Batch> conversion;
    private final Rejects rejects;
    private final Queue<RowGroup> groups;

    private final Map<Integer, Fault> faults = new TreeMap<>();
    private @Nullable ChunkValues[] readers = {};
    private @Nullable CompletableFuture<@Nullable ChunkValues[]> openedEarly;
    private long leftInGroup;
    private long rowsRead;

    private record Fault(int column, String reason) {}

    RowGroups(
            ParquetFile file,
            List<Optional<Field>> fields,
            Schema stored,
            UnaryOperator<Batch> conversion,
            Rejects rejects) {
        this.file = file;
        this.fields = fields;
        this.stored = stored;
        this.conversion = conversion;
        this.rejects = rejects;
        groups = new ArrayDeque<>(
                file.groups().stream().filter(group -> group.getNum_rows() > 0).toList());
    }

    @Override
    public @Nullable Batch next() {
        Batch batch;
        try {
            if (!findRows()) {
                return null;
            }
            batch = decode();
        } catch (CompletionException e) {
            throw file.damaged(e.getCause() instanceof PannierException clear ? clear : e);
        } catch (IOException | RuntimeException e) {
            throw file.damaged(e);
        }
        for (Map.Entry<Integer, Fault> fault : faults.entrySet()) {
            BadRow bad = batch.badRow(
                    fault.getKey(),
                    stored.column(fault.getValue().column()).name(),
                    null,
                    "the value " + fault.getValue().reason());
            rejects.reject(bad);
        }
        return conversion.apply(faults.isEmpty() ? batch : batch.filter(row -> !faults.containsKey(row)));
    }

    private boolean findRows() {
        if (leftInGroup == 0 && !groups.isEmpty()) {
            RowGroup group = groups.remove();
            leftInGroup = group.getNum_rows();
            readers = openedEarly == null ? open(group) : openedEarly.join();
            RowGroup next = groups.peek();
            openedEarly = next != null && next.getTotal_byte_size() <= SMALL_GROUP_BYTES
                    ? CompletableFuture.supplyAsync(() -> open(next), work -> new Thread(work, "pannier-pages").start())
                    : null;
        }
        return leftInGroup > 0;
    }

    private @Nullable ChunkValues[] open(RowGroup group) {
        @Nullable ChunkValues[] opened = new ChunkValues[fields.size()];
        try {
            for (int i = 0; i < opened.length; i++) {
                opened[i] = fields.get(i).isPresent()
                        ? file.open(group, fields.get(i).get())
                        : null;
            }
            return opened;
        } catch (IOException | RuntimeException e) {
            throw file.damaged(e);
        }
    }

    private Batch decode() throws IOException {
        faults.clear();
        int most = (int) Math.min(leftInGroup, Batch.targetRows(stored.size()));
        List<Vector> columns = new ArrayList<>();
        stored.columns().forEach(column -> columns.add(Vector.of(column.type(), most)));
        int rows = 0;
        long length = 0;
        while (rows < most && length < Batch.TARGET_BYTES) {
            rows = Math.min(most, rows + STRIDE);
            length = 0;
            for (int i = 0; i < readers.length; i++) {
                fill(i, columns.get(i), rows);
                length += columns.get(i) instanceof BytesVector bytes ? bytes.totalBytes() : 0;
            }
        }
        for (int i = 0; i < readers.length; i++) {
            if (columns.get(i) instanceof BytesVector text && text.type().kind() != ColumnType.Kind.BYTES) {
                checkText(i, text);
            }
        }
        leftInGroup -= rows;
        rowsRead += rows;
        return new Batch(columns, Origin.counting(file.name(), "row", rowsRead - rows + 1, rows));
    }

    private void fill(int column, Vector into, int rows) throws IOException {
        ChunkValues reader = readers[column];
        if (reader == null) {
            while (into.size() < rows) {
                into.addNull();
            }
            return;
        }
        Field field = fields.get(column).orElseThrow();
        ColumnDecoder.Move move = field.decoder().orElseThrow().move();

        while (into.size() < rows) {
            ValuesReader value = reader.next();
            try {
                if (value != null) {
                    move.add(value, into);
                } else {
                    into.addNull();
                }
            } catch (BadValueException e) {
                faults.putIfAbsent(into.size(), new Fault(column, e.reason()));
                into.addNull();
            }
        }
    }

    private void checkText(int column, BytesVector text) {
        if (!Utf8.isValid(text.array(), 0, text.totalBytes())) {
            for (int row = 0; row < text.size(); row++) {
                if (!Utf8.isValid(text.array(), text.start(row), text.end(row))) {
                    faults.putIfAbsent(row, new Fault(column, "is not UTF-8 text"));
                }
            }
        }
    }

    @Override
    public void close() throws IOException {
        if (openedEarly != null) {
            openedEarly.exceptionally(_ -> readers).join();
        }
        file.close();
    }
}
