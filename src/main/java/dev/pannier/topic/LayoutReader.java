package dev.pannier.topic;

import dev.pannier.format.ColumnNames;
import dev.pannier.format.json.JsonRowReader;
import dev.pannier.rows.Batch;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ColumnType.Kind;
import dev.pannier.rows.Origin;
import dev.pannier.rows.Rejects;
import dev.pannier.rows.RowFaults;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.Vector;
import dev.pannier.rows.text.Conversion;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** Reads the JSON objects of one layout as rows of a run's columns. Thread-safe. */
final class LayoutReader {
    /** An envelope's values are as a program wrote them, so an empty one is not NULL. */
    private static final Spelling EXACT = new Spelling(null, null, Spelling.DecimalMark.POINT, null, true, false);

    private final RecordOptions options;
    private final List<Column> read = new ArrayList<>();
    private final List<BiFunction<Batch, RowFaults, Vector>> outputs = new ArrayList<>();
    private final JsonRowReader json;

    /** For the columns that the route declares. Fields that it does not list are left out. */
    LayoutReader(RecordOptions options, Sorting.Layout layout, Schema declared) {
        this.options = options;
        for (Column column : declared.columns()) {
            Optional<ConnectSchema.Field> field = layout.fields().isEmpty()
                    ? Optional.of(ConnectSchema.Field.of(column))
                            .filter(_ ->
                                    options.decodes(layout) && column.spelling().pattern() == null)
                    : fieldOf(column, layout);
            if (field.isPresent() && isEncoded(field.get())) {
                addEncoded(field.get(), column);
            } else {
                addPlain(column, column);
            }
        }
        json = JsonRowReader.ofDeclared(new Schema(read), null);
    }

    /** For the columns that a survey found. Those that this layout lacks are NULL. */
    LayoutReader(RecordOptions options, Sorting.Layout layout, Schema own, Schema all) {
        this.options = options;
        List<String> names = own.names();
        for (Column column : all.columns()) {
            int index = names.indexOf(column.name());
            if (index < 0) {
                outputs.add((batch, _) -> nulls(column.type(), batch.size()));
            } else if (layout.fields().isEmpty()) {
                addPlain(own.column(index), column);
            } else if (isEncoded(layout.fields().get(index))) {
                addEncoded(layout.fields().get(index), column);
            } else {
                addPlain(new Column(column.name(), own.column(index).type(), EXACT), column);
            }
        }
        json = layout.fields().isEmpty()
                ? JsonRowReader.ofExactShape(new Schema(read))
                : JsonRowReader.ofShape(new Schema(read));
    }

    private static Optional<ConnectSchema.Field> fieldOf(Column column, Sorting.Layout layout) {
        String loosely = ColumnNames.loosely(column.name());
        return layout.fields().stream()
                .filter(field -> ColumnNames.loosely(field.column().name()).equals(loosely))
                .min(Comparator.comparing(field -> !field.column().name().equals(column.name())));
    }

    private static boolean isEncoded(ConnectSchema.Field field) {
        return !ConnectValues.readType(field.column().type())
                .equals(field.column().type());
    }

    private void addPlain(Column from, Column to) {
        int index = addRead(from);
        Conversion conversion = Conversion.of(from, to.type(), options.zone());
        outputs.add((batch, faults) -> conversion.apply(batch.column(index), faults));
    }

    private void addEncoded(ConnectSchema.Field encoded, Column to) {
        ColumnType type = encoded.column().type();
        if (type.kind() == Kind.JSON) {
            addPlain(new Column(to.name(), ColumnType.STRING), to);
            return;
        }
        // Connect has one type for both, and reads a timestamp's clock as if it were in UTC.
        boolean declaredZoneless = type.kind() == Kind.INSTANT && to.type().kind() == Kind.TIMESTAMP;
        Column decoded = new Column(to.name(), declaredZoneless ? to.type() : type);
        ConnectSchema.Field field = new ConnectSchema.Field(decoded, encoded.scale());
        int index = addRead(new Column(to.name(), ConnectValues.readType(type)));
        int nanos = ConnectValues.hasNanos(type) ? addRead(ConnectValues.nanosColumn(encoded.column())) : -1;
        Conversion conversion = Conversion.of(decoded, to.type(), options.zone());
        outputs.add((batch, faults) -> conversion.apply(
                ConnectValues.decode(field, batch.column(index), nanos < 0 ? null : batch.column(nanos), faults),
                faults));
    }

    private int addRead(Column column) {
        read.add(column);
        return read.size() - 1;
    }

    private static Vector nulls(ColumnType type, int count) {
        Vector nulls = Vector.of(type, count);
        for (int row = 0; row < count; row++) {
            nulls.addNull();
        }
        return nulls;
    }

    Batch read(BytesVector objects, Origin origin, Rejects rejects) {
        Batch batch = json.read(objects, origin, rejects);
        RowFaults faults = new RowFaults(batch);
        List<Vector> columns =
                outputs.stream().map(output -> output.apply(batch, faults)).toList();
        return faults.removeFrom(batch.withColumns(columns), rejects);
    }
}
