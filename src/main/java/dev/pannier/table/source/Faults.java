package dev.pannier.table.source;

import dev.pannier.rows.Batch;
import dev.pannier.rows.Batches;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Rejects;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Vector;
import java.util.HashMap;
import java.util.Map;

/**
 * Values that no column type can hold, such as a zero date. They travel in a last column beside their rows, so that a row
 * is rejected only when it is due to be sent, and once for each sink, however often it is read.
 */
final class Faults {
    static final Column COLUMN = new Column("\0fault", ColumnType.STRING);

    private static final String SEPARATOR = "\0";

    private final Map<Integer, String> byRow = new HashMap<>();

    /** Puts NULL in place of the value, and notes why. The reason reads on from the value. */
    void replace(Vector values, String column, String value, String reason) {
        byRow.putIfAbsent(values.size(), String.join(SEPARATOR, column, reason, value));
        values.addNull();
    }

    Vector toVector(int rows) {
        BytesVector faults = new BytesVector(ColumnType.STRING, rows, 0);
        for (int row = 0; row < rows; row++) {
            faults.add(byRow.isEmpty() ? null : byRow.get(row));
        }
        return faults;
    }

    static BytesVector of(Batch batch) {
        return (BytesVector) batch.column(batch.columns().size() - 1);
    }

    /** Rejects the rows that have a fault, and keeps the first {@code columns} of the others. */
    static Batches reject(Batches input, int columns, Rejects rejects) {
        return input.map(new Schema(input.schema().columns().subList(0, columns)), batch -> {
            BytesVector faults = of(batch);
            Batch values = batch.withColumns(batch.columns().subList(0, columns));
            if (faults.totalBytes() == 0) {
                return values;
            }
            for (int row = 0; row < batch.size(); row++) {
                if (!faults.isNull(row)) {
                    String[] fault = faults.getString(row).split(SEPARATOR, 3);
                    rejects.reject(values.badRow(row, fault[0], fault[2], fault[1]));
                }
            }
            return values.filter(faults::isNull);
        });
    }
}
