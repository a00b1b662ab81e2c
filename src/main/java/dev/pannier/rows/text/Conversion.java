package dev.pannier.rows.text;

import dev.pannier.rows.Batch;
import dev.pannier.rows.Batches;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Rejects;
import dev.pannier.rows.RowFaults;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.Vector;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Turns one column's values into another type, exactly or not at all. Thread-safe. */
@FunctionalInterface
public interface Conversion {
    /** The converted values. One that does not fit is noted in {@code faults} and stands as NULL. */
    Vector apply(Vector values, RowFaults faults);

    /** The zone is used between instants and zoneless values, unless a zoneless column's spelling has its own. */
    static Conversion of(Column from, ColumnType to, ZoneId zone) {
        if (from.type().equals(to)) {
            return (values, _) -> values;
        }
        // An instant is seen from the target's zone, whichever zone its text was read in.
        Spelling spelling = from.type().kind() == ColumnType.Kind.INSTANT ? Spelling.USUAL : from.spelling();
        return Conversions.between(from, to, spelling.orZone(zone));
    }

    /** Gives each column the name and type of the one at its position in {@code target}, rejecting what does not fit. */
    static Batches convert(Batches input, Schema target, ZoneId zone, Rejects rejects) {
        return input.map(target, ofBatches(input.schema(), target, zone, rejects));
    }

    /** As {@link #convert}, a batch at a time. */
    static UnaryOperator<Batch> ofBatches(Schema source, Schema target, ZoneId zone, Rejects rejects) {
        List<Conversion> conversions = new ArrayList<>();
        for (int i = 0; i < target.size(); i++) {
            conversions.add(of(source.column(i), target.column(i).type(), zone));
        }
        return batch -> {
            RowFaults faults = new RowFaults(batch);
            List<Vector> columns = new ArrayList<>();
            for (int i = 0; i < conversions.size(); i++) {
                columns.add(conversions.get(i).apply(batch.column(i), faults));
            }
            return faults.removeFrom(batch.withColumns(columns), rejects);
        };
    }
}
