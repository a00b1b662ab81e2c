package dev.pannier.table.dialect;

import dev.pannier.rows.Batch;
import dev.pannier.rows.Vector;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Inserts through prepared statements, in batches of statements that may each hold several rows. */
final class JdbcInserter implements Inserter {
    private final Session session;
    private final String head;
    private final String tuple;
    private final boolean numbered;
    private final int rowsPerStatement;
    private final List<Parameter> parameters;
    private final int[] nullTypes;
    private final Map<Integer, PreparedStatement> statements = new HashMap<>();

    JdbcInserter(Session session, String table, List<TableColumn> columns, Into into, int rowsPerStatement)
            throws SQLException {
        this.session = session;
        this.numbered = into == Into.SCRATCH;
        this.rowsPerStatement = rowsPerStatement;
        String names = (numbered ? session.dialect.quote(Session.ROW) + ", " : "") + session.names("", columns);
        head = session.verb("INSERT") + " INTO " + table + " (" + names + ") VALUES ";
        tuple = columns.stream()
                .map(session::placeholder)
                .collect(Collectors.joining(", ", numbered ? "(?, " : "(", ")"));
        parameters = columns.stream()
                .map(column ->
                        column.typeName().endsWith(" array") ? ArrayText.AS_ELEMENTS : session.parameter(column.type()))
                .toList();
        nullTypes = columns.stream()
                .mapToInt(column -> PortableDialect.jdbcType(column.type()))
                .toArray();
    }

    /** As many rows as keep a statement within the fewest parameters that a database allows. */
    static int rowsPerStatement(List<TableColumn> columns) {
        return Math.clamp(2000 / (columns.size() + 1), 1, 128);
    }

    @Override
    public Pending prepare(Batch batch) {
        @Nullable Object[][] values = values(batch);
        return firstRow -> {
            Savepoint before = session.savepoint();
            try {
                int whole = batch.size() - batch.size() % rowsPerStatement;
                insert(values, 0, whole, rowsPerStatement, firstRow);
                insert(values, whole, batch.size(), 1, firstRow);
            } catch (SQLException e) {
                throw blame(batch, before, e);
            }
        };
    }

    /** Undoes a batch that failed and inserts it again row by row, to see which row is at fault. */
    SQLException blame(Batch batch, Savepoint before, SQLException failure) {
        if (!SqlErrors.mayBeAboutARow(failure)) {
            return failure;
        }
        @Nullable Object[][] values = values(batch);
        int row = 0;
        try {
            session.connection.rollback(before);
            statement(1).clearBatch();
            for (; row < batch.size(); row++) {
                bind(statement(1), values, row, 1, 0);
                statement(1).executeUpdate();
            }
            return failure;
        } catch (SQLException e) {
            return SqlErrors.mayBeAboutARow(e) ? new RefusedRow(batch.origin().place(row), e) : failure;
        }
    }

    private @Nullable Object[][] values(Batch batch) {
        @Nullable Object[][] values = new Object[parameters.size()][batch.size()];
        for (int column = 0; column < values.length; column++) {
            Vector vector = batch.column(column);
            Parameter parameter = parameters.get(column);
            for (int row = 0; row < vector.size(); row++) {
                values[column][row] = vector.isNull(row) ? null : parameter.of(vector, row);
            }
        }
        return values;
    }

    private void insert(@Nullable Object[][] values, int from, int to, int step, long firstRow) throws SQLException {
        if (from < to) {
            PreparedStatement statement = statement(step);
            for (int row = from; row < to; row += step) {
                bind(statement, values, row, step, firstRow);
                if (step == 1) {
                    statement.addBatch();
                } else {
                    statement.executeUpdate();
                }
            }
            if (step == 1) {
                statement.executeBatch();
            }
        }
    }

    private void bind(PreparedStatement statement, @Nullable Object[][] values, int from, int count, long firstRow)
            throws SQLException {
        int index = 1;
        for (int row = from; row < from + count; row++) {
            if (numbered) {
                statement.setLong(index++, firstRow + row);
            }
            for (int column = 0; column < values.length; column++) {
                Object value = values[column][row];
                if (value == null) {
                    statement.setNull(index++, nullTypes[column]);
                } else {
                    statement.setObject(index++, value);
                }
            }
        }
    }

    private PreparedStatement statement(int rows) throws SQLException {
        PreparedStatement statement = statements.get(rows);
        if (statement == null) {
            statement = session.connection.prepareStatement(head + String.join(", ", Collections.nCopies(rows, tuple)));
            statements.put(rows, statement);
        }
        return statement;
    }

    @Override
    public void close() throws SQLException {
        for (PreparedStatement statement : statements.values()) {
            statement.close();
        }
    }
}
