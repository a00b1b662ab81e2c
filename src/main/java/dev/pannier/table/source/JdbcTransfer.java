package dev.pannier.table.source;

import dev.pannier.rows.BadValueException;
import dev.pannier.rows.Batch;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.Vector;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Rows through a forward-only result set. */
record JdbcTransfer(List<Field> fields, List<CellReader> readers) implements Transfer {
    /** Small, since nothing is known yet of how wide the rows are. */
    private static final int FIRST_FETCH = 16;

    private static final int LARGEST_FETCH = 512;

    @Override
    public Result start(Connection connection, Select select) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(select.sql());
        for (int i = 0; i < select.values().size(); i++) {
            statement.setObject(i + 1, select.values().get(i));
        }
        statement.setFetchSize(FIRST_FETCH);
        return new Rows(statement, statement.executeQuery());
    }

    private final class Rows implements Result {
        private final PreparedStatement statement;
        private final ResultSet rows;
        private int capacity = FIRST_FETCH;
        private boolean ended;

        Rows(PreparedStatement statement, ResultSet rows) {
            this.statement = statement;
            this.rows = rows;
        }

        @Override
        public List<Vector> next() throws SQLException {
            List<Vector> columns = new ArrayList<>();
            fields.forEach(field -> columns.add(Vector.of(field.type(), capacity)));
            Faults faults = new Faults();
            int count = 0;
            for (long bytes = 0; count < Batch.TARGET_ROWS && bytes < Batch.TARGET_BYTES && advance(); count++) {
                bytes = readRow(columns, faults);
            }
            if (!ended && count != capacity) {
                capacity = count;
                statement.setFetchSize(Math.min(count, LARGEST_FETCH));
                rows.setFetchSize(Math.min(count, LARGEST_FETCH));
            }
            columns.add(faults.toVector(count));
            return columns;
        }

        private boolean advance() throws SQLException {
            if (!ended && !rows.next()) {
                ended = true;
                statement.close();
            }
            return !ended;
        }

        /** Returns the size of the batch so far. */
        private long readRow(List<Vector> columns, Faults faults) throws SQLException {
            long bytes = 0;
            for (int i = 0; i < columns.size(); i++) {
                Vector values = columns.get(i);
                try {
                    readers.get(i).read(rows, i + 1, values);
                } catch (BadValueException e) {
                    faults.replace(values, fields.get(i).name(), String.valueOf(rows.getString(i + 1)), e.reason());
                }
                bytes += values instanceof BytesVector text ? text.totalBytes() : (long) Long.BYTES * values.size();
            }
            return bytes;
        }
    }
}
