package dev.pannier.table.dialect;

import com.microsoft.sqlserver.jdbc.ISQLServerBulkData;
import com.microsoft.sqlserver.jdbc.ISQLServerConnection;
import com.microsoft.sqlserver.jdbc.SQLServerBulkCopy;
import com.microsoft.sqlserver.jdbc.SQLServerBulkCopyOptions;
import dev.pannier.rows.Batch;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Vector;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fills a scratch table by the driver's bulk copy, in the session's transaction. */
final class SqlServerInserter implements Inserter {
    private final SQLServerBulkCopy copy;
    private final List<TableColumn> columns;

    SqlServerInserter(Session session, String scratch, List<TableColumn> loaded) throws SQLException {
        columns = Stream.concat(Stream.of(session.numberColumn(Session.ROW)), loaded.stream())
                .toList();
        SQLServerBulkCopyOptions options = new SQLServerBulkCopyOptions();
        options.setKeepNulls(true);
        options.setTableLock(true);
        options.setBulkCopyTimeout(0);
        copy = new SQLServerBulkCopy(session.connection.unwrap(ISQLServerConnection.class));
        copy.setBulkCopyOptions(options);
        copy.setDestinationTableName(scratch);
    }

    @Override
    public Pending prepare(Batch batch) {
        BulkRows rows = new BulkRows(columns, batch);
        return firstRow -> copy.writeToServer(rows.numberedFrom(firstRow));
    }

    @Override
    public void close() {
        copy.close();
    }

    /** Dates and times go as text, which the server converts without the JVM's zone or calendar. */
    @SuppressWarnings("serial")
    static final class BulkRows implements ISQLServerBulkData {
        private static final int TEMPORAL_LENGTH = 40;
        private static final int LONGEST_IN_ROW = 4000;

        private final List<TableColumn> columns;
        private final @Nullable Object[][] rows;
        private int current = -1;

        BulkRows(List<TableColumn> columns, Batch batch) {
            this.columns = columns;
            rows = new Object[batch.size()][columns.size()];
            for (int column = 1; column < columns.size(); column++) {
                Vector values = batch.column(column - 1);
                Parameter parameter = parameter(columns.get(column));
                for (int row = 0; row < rows.length; row++) {
                    rows[row][column] = values.isNull(row) ? null : parameter.of(values, row);
                }
            }
        }

        /** Only with a T does a datetime read the same under every language setting. */
        private static Parameter parameter(TableColumn column) {
            ColumnType type = column.type();
            Parameter text = Parameter.text(type, type.kind() == ColumnType.Kind.INSTANT ? "Z" : "");
            return switch (type.kind()) {
                case DATE, TIME, TIMESTAMP, INSTANT ->
                    (values, row) -> text.of(values, row).toString().replace(' ', 'T');
                default -> (values, row) -> Objects.requireNonNull(values.get(row));
            };
        }

        BulkRows numberedFrom(long firstRow) {
            for (int row = 0; row < rows.length; row++) {
                rows[row][0] = firstRow + row;
            }
            return this;
        }

        @Override
        public Set<Integer> getColumnOrdinals() {
            return IntStream.rangeClosed(1, columns.size()).boxed().collect(Collectors.toCollection(TreeSet::new));
        }

        @Override
        public String getColumnName(int column) {
            return columns.get(column - 1).name();
        }

        @Override
        public int getColumnType(int column) {
            return switch (type(column).kind()) {
                case BOOLEAN -> Types.BIT;
                case STRING, JSON -> Types.NVARCHAR;
                case DATE, TIME, TIMESTAMP, INSTANT -> Types.VARCHAR;
                default -> PortableDialect.jdbcType(type(column));
            };
        }

        /** A length past what fits in a row makes the driver declare the type as (max). */
        @Override
        public int getPrecision(int column) {
            return switch (type(column).kind()) {
                case STRING, JSON, BYTES -> {
                    String sqlType = columns.get(column - 1).sqlType();
                    yield sqlType.matches("\\w+\\(\\d{1,3}\\).*|uniqueidentifier") ? LONGEST_IN_ROW : Integer.MAX_VALUE;
                }
                case DATE, TIME, TIMESTAMP, INSTANT -> TEMPORAL_LENGTH;
                default -> type(column).precision();
            };
        }

        @Override
        public int getScale(int column) {
            return type(column).scale();
        }

        private ColumnType type(int column) {
            return columns.get(column - 1).type();
        }

        @Override
        public boolean next() {
            return ++current < rows.length;
        }

        @Override
        public @Nullable Object[] getRowData() {
            return rows[current];
        }
    }
}
