package dev.pannier.table.dialect;

import dev.pannier.rows.Batch;
import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.ColumnType;
import java.io.ByteArrayInputStream;
import java.io.SequenceInputStream;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Inserts by LOAD DATA LOCAL, streamed from memory. With LOCAL the server skips, cuts or zeroes what it cannot store and
 * only warns, so any warning fails the batch.
 */
final class MySqlInserter implements Inserter {
    /** Warns that a statement is unsafe to replicate as a statement, and says nothing of the rows. */
    private static final int UNSAFE_FOR_BINLOG = 1592;

    /** The server is idle between statements, so each takes as many batches as are prepared while one runs. */
    private static final int BATCHES_PER_LOAD = 4;

    private final Session session;
    private final String sql;
    private final RowEncoder encoder;
    private final JdbcInserter byStatements;
    private final Statement statement;
    private final List<Waiting> waiting = new ArrayList<>();

    private record Waiting(Batch batch, ByteBuilder bytes) {}

    MySqlInserter(Session session, String table, List<TableColumn> columns, Into into, JdbcInserter byStatements)
            throws SQLException {
        this.session = session;
        this.byStatements = byStatements;
        boolean numbered = into == Into.SCRATCH;
        encoder = new TabbedEncoder(columns, numbered, "", "");
        List<String> fields = new ArrayList<>(numbered ? List.of(Session.ROW) : List.of());
        Map<String, String> decoded = new LinkedHashMap<>();
        for (TableColumn column : columns) {
            String variable = "@field" + fields.size();
            if (column.type().kind() == ColumnType.Kind.BYTES) {
                decoded.put(column.name(), "UNHEX(" + variable + ")");
            } else if (column.typeName().equals("bit")) {
                decoded.put(column.name(), "CAST(" + variable + " AS UNSIGNED)");
            }
            fields.add(decoded.containsKey(column.name()) ? variable : session.dialect.quote(column.name()));
        }
        sql = "LOAD DATA LOCAL INFILE 'rows' INTO TABLE " + table + " CHARACTER SET " + characterSet(columns)
                + " FIELDS ESCAPED BY X'5C' (" + String.join(", ", fields) + ")"
                + (decoded.isEmpty() ? "" : " SET " + session.assign("", decoded));
        statement = session.connection.createStatement();
    }

    /** The server reads bytes faster than characters, which gives the same as long as no column needs them converted. */
    private static String characterSet(List<TableColumn> columns) {
        boolean converts = columns.stream()
                .filter(column -> column.type().kind() == ColumnType.Kind.STRING
                        || column.type().kind() == ColumnType.Kind.JSON)
                .anyMatch(column -> !column.sqlType().matches("(?i)\\w*(char|text)\\b.* utf8mb4.*"));
        return converts ? "utf8mb4" : "binary";
    }

    /** Either side may have it switched off, and a data source may bring another driver. */
    static boolean isAllowed(Session session) throws SQLException {
        return session.connection.isWrapperFor(org.mariadb.jdbc.Connection.class)
                && session.connection
                        .unwrap(org.mariadb.jdbc.Connection.class)
                        .getContext()
                        .getConf()
                        .allowLocalInfile()
                && session.first(Clause.of("SELECT @@local_infile"), row -> row.getBoolean(1))
                        .orElse(false);
    }

    @Override
    public Pending prepare(Batch batch) {
        RowEncoder.Encoded encoded = encoder.encode(batch);
        return firstRow -> {
            encoder.number(encoded, firstRow);
            waiting.add(new Waiting(batch, encoded.bytes()));
            if (waiting.size() == BATCHES_PER_LOAD) {
                finish();
            }
        };
    }

    @Override
    public void finish() throws SQLException {
        if (!waiting.isEmpty()) {
            Savepoint before = session.savepoint();
            try {
                load(waiting);
            } catch (SQLException e) {
                throw blame(before, e);
            } finally {
                waiting.clear();
            }
        }
    }

    /** Undoes the load and makes it again a batch at a time, to see which is at fault. */
    private SQLException blame(Savepoint beforeAll, SQLException failure) throws SQLException {
        if (SqlErrors.mayBeAboutARow(failure)) {
            session.connection.rollback(beforeAll);
            for (Waiting one : waiting) {
                Savepoint before = session.savepoint();
                try {
                    load(List.of(one));
                } catch (SQLException e) {
                    return byStatements.blame(one.batch(), before, e);
                }
            }
        }
        return failure;
    }

    private void load(List<Waiting> batches) throws SQLException {
        int rows = batches.stream().mapToInt(some -> some.batch().size()).sum();
        List<ByteArrayInputStream> parts = batches.stream()
                .map(some -> new ByteArrayInputStream(
                        some.bytes().array(), 0, some.bytes().length()))
                .toList();
        statement
                .unwrap(org.mariadb.jdbc.Statement.class)
                .setLocalInfileInputStream(new SequenceInputStream(Collections.enumeration(parts)));
        int loaded = statement.executeUpdate(sql);
        for (SQLWarning warning = statement.getWarnings(); warning != null; warning = warning.getNextWarning()) {
            if (warning.getErrorCode() != UNSAFE_FOR_BINLOG) {
                throw new SQLException(warning.getMessage(), "22000", warning.getErrorCode());
            }
        }
        if (loaded != rows) {
            throw new SQLException("the server took " + loaded + " of " + rows + " rows", "22000");
        }
    }

    @Override
    public void close() throws SQLException {
        try (byStatements) {
            statement.close();
        }
    }
}
