package dev.pannier.topic;

import dev.pannier.format.json.JsonRowWriter;
import dev.pannier.rows.Batch;
import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.DecimalVector;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** Writes some of a row's columns as one JSON object in a record format. Thread-safe. */
final class ObjectWriter {
    private final List<Integer> indexes;
    private final RecordFormat format;
    private final List<Column> columns;
    private final JsonRowWriter json;
    private final byte[] opening;

    /** The columns that are decimals of any size, for which an envelope states each value's own scale. */
    private final int[] freeScales;

    /** Writes the rows of one batch. */
    @FunctionalInterface
    interface Bound {
        void write(int row, ByteBuilder out);
    }

    ObjectWriter(Schema schema, List<Integer> indexes, RecordFormat format) {
        this.indexes = indexes;
        this.format = format;
        // The way the source spelled its dates is left behind.
        columns = indexes.stream()
                .map(schema::column)
                .map(column -> new Column(column.name(), column.type()))
                .toList();
        json = new JsonRowWriter(new Schema(columns.stream()
                .map(column -> isEncoded(column.type())
                        ? new Column(column.name(), ConnectValues.encodedType(column.type()))
                        : column)
                .toList()));
        opening = ConnectSchema.opening(
                columns.stream().map(ConnectSchema.Field::of).toList());
        freeScales = IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).type().equals(ColumnType.ANY_DECIMAL))
                .toArray();
    }

    /** With no schema to hold a scale that varies, a decimal stays a number, which Connect reads too. */
    private boolean isEncoded(ColumnType type) {
        return format == RecordFormat.CONNECT_JSON
                || (format == RecordFormat.CONNECT_SCHEMALESS && !type.equals(ColumnType.ANY_DECIMAL));
    }

    /** What every object begins with, and is written without. An envelope's schema is most of its size. */
    byte[] commonOpening() {
        return format == RecordFormat.CONNECT_JSON && freeScales.length == 0 ? opening : new byte[0];
    }

    /** About how many bytes are written for a row. */
    int expectedBytes() {
        return (format == RecordFormat.CONNECT_JSON && freeScales.length > 0 ? opening.length : 0)
                + 28 * columns.size();
    }

    Bound bind(Batch batch) {
        List<Vector> own = indexes.stream().map(batch::column).toList();
        Batch encoded = batch.withColumns(own.stream()
                .map(values -> isEncoded(values.type()) ? ConnectValues.encode(values) : values)
                .toList());
        if (format != RecordFormat.CONNECT_JSON) {
            return (row, out) -> json.write(encoded, row, out);
        }
        Map<List<Integer>, byte[]> openings = new HashMap<>();
        return (row, out) -> {
            if (freeScales.length > 0) {
                out.write(openings.computeIfAbsent(scales(own, row), this::opening));
            }
            json.write(encoded, row, out);
            out.write('}');
        };
    }

    private List<Integer> scales(List<Vector> values, int row) {
        List<Integer> scales = new ArrayList<>(freeScales.length);
        for (int column : freeScales) {
            scales.add(((DecimalVector) values.get(column)).scale(row));
        }
        return scales;
    }

    private byte[] opening(List<Integer> scales) {
        List<ConnectSchema.Field> fields =
                new ArrayList<>(columns.stream().map(ConnectSchema.Field::of).toList());
        for (int i = 0; i < freeScales.length; i++) {
            fields.set(
                    freeScales[i], new ConnectSchema.Field(columns.get(freeScales[i]), OptionalInt.of(scales.get(i))));
        }
        return ConnectSchema.opening(fields);
    }
}
