package dev.pannier.table.source;

import dev.pannier.rows.BadValueException;
import dev.pannier.rows.Batch;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Vector;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** Rows through PostgreSQL's binary COPY. One thread only gathers them as they come, and any number decode them. */
final class CopyTransfer implements Transfer {
    /** The signature, the flags and the length of an extension, which come in front of the first row. */
    private static final int HEADER = 19;

    /** A row starts with its number of fields, which is all that the trailer has. */
    private static final int FIELD_COUNT = 2;

    private final List<Field> fields;
    private final List<PostgresValue> decoders;

    CopyTransfer(List<Field> fields) {
        this.fields = fields;
        this.decoders = fields.stream().map(PostgresValue::of).toList();
    }

    @Override
    public Result start(Connection connection, Select select) throws SQLException {
        return new Messages(connection
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyOut("COPY (" + select.sql() + "\n) TO STDOUT (FORMAT binary)"));
    }

    /** Column by column, so that each loop has one decoder. */
    @Override
    public Batch decode(Batch fetched) {
        BytesVector rows = (BytesVector) fetched.column(0);
        int[] positions = new int[rows.size()];
        for (int row = 0; row < positions.length; row++) {
            positions[row] = rows.start(row);
        }
        Faults faults = new Faults();
        List<Vector> columns = new ArrayList<>();
        for (int i = 0; i < fields.size(); i++) {
            columns.add(decodeColumn(fields.get(i), decoders.get(i), rows.array(), positions, faults));
        }
        columns.add(faults.toVector(positions.length));
        return fetched.withColumns(columns);
    }

    private static Vector decodeColumn(
            Field field, PostgresValue decoder, byte[] bytes, int[] positions, Faults faults) {
        Vector values = Vector.of(field.type(), positions.length);
        for (int row = 0; row < positions.length; row++) {
            int length = PostgresValue.int32(bytes, positions[row]);
            int start = positions[row] + Integer.BYTES;
            positions[row] = start + Math.max(length, 0);
            try {
                if (length < 0) {
                    values.addNull();
                } else {
                    decoder.decode(bytes, start, length, values);
                }
            } catch (BadValueException e) {
                faults.replace(
                        values,
                        field.name(),
                        e.reason(),
                        "is not a " + field.type() + " outside PostgreSQL; replace it, or cast it to text, in a query");
            }
        }
        return values;
    }

    /** The server sends each row as a message of its own. */
    private static final class Messages implements Result {
        private final CopyOut copy;
        private int skipped = HEADER + FIELD_COUNT;
        private int capacity;
        private boolean ended;

        Messages(CopyOut copy) {
            this.copy = copy;
        }

        @Override
        public List<Vector> next() throws SQLException {
            BytesVector rows = new BytesVector(ColumnType.BYTES, Batch.TARGET_ROWS, capacity);
            while (!ended && rows.size() < Batch.TARGET_ROWS && rows.totalBytes() < Batch.TARGET_BYTES) {
                byte[] message = copy.readFromCopy();
                ended = message == null;
                if (message != null && message.length > skipped) {
                    rows.addBytes(message, skipped, message.length);
                }
                skipped = FIELD_COUNT;
            }
            capacity = Math.min(rows.totalBytes(), Batch.TARGET_BYTES) * 9 / 8;
            return List.of(rows);
        }
    }
}
