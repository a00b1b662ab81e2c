package dev.pannier.rows.text;

import dev.pannier.rows.BadValueException;
import dev.pannier.rows.Batches;
import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Rejects;
import dev.pannier.rows.RowFaults;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Vector;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Turns one column's values into another type, exactly or not at all. Thread-safe. */
@FunctionalInterface
public interface Conversion {
    /** The converted values. One that does not fit is noted in {@code faults} and stands as NULL. */
    Vector apply(Vector values, RowFaults faults);

    /** The zone is used between instants and zoneless values, unless the column's spelling has its own. */
    static Conversion of(Column from, ColumnType to, ZoneId zone) {
        if (from.type().equals(to)) {
            return (values, faults) -> values;
        }
        ValuePrinter printer = ValuePrinter.of(from.type());
        ValueParser parser = ValueParser.of(to, from.spelling());
        return (values, faults) -> {
            Vector converted = Vector.of(to, values.size());
            ByteBuilder text = new ByteBuilder(64);
            for (int row = 0; row < values.size(); row++) {
                try {
                    if (values.isNull(row)) {
                        converted.addNull();
                    } else {
                        text.setLength(0);
                        printer.print(values, row, text);
                        parser.parse(text.array(), 0, text.length(), converted);
                    }
                } catch (BadValueException e) {
                    faults.add(row, from.name(), values, e.reason());
                    converted.addNull();
                }
            }
            return converted;
        };
    }

    /** Gives each column the name and type of the one at its position in {@code target}, rejecting what does not fit. */
    static Batches convert(Batches input, Schema target, ZoneId zone, Rejects rejects) {
        List<Conversion> conversions = IntStream.range(0, target.size())
                .mapToObj(i -> of(input.schema().column(i), target.column(i).type(), zone))
                .toList();
        return input.map(target, batch -> {
            RowFaults faults = new RowFaults(batch);
            List<Vector> columns = new ArrayList<>();
            for (int i = 0; i < conversions.size(); i++) {
                columns.add(conversions.get(i).apply(batch.column(i), faults));
            }
            return faults.removeFrom(batch.withColumns(columns), rejects);
        });
    }
}
