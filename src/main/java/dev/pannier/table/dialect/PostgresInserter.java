package dev.pannier.table.dialect;

import dev.pannier.rows.Batch;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.Origin;
import dev.pannier.rows.Vector;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/**
 * Inserts by COPY. The server reports a refused row only when a COPY ends, so each is ended after a few megabytes, which
 * bounds how many rows' places must be remembered.
 */
final class PostgresInserter implements Inserter {
    private static final int BYTES_PER_COPY = 8 << 20;
    private static final Pattern LINE = Pattern.compile("COPY .*?, line (\\d+)");

    private final PGConnection connection;
    private final String sql;
    private final RowEncoder encoder;
    private final boolean binary;
    private final int[] arrays;
    private final List<Sent> unconfirmed = new ArrayList<>();
    private @Nullable CopyIn copy;
    private long bytesCopied;

    private record Sent(Origin origin, int rows) {}

    PostgresInserter(Session session, String table, List<TableColumn> columns, Into into) throws SQLException {
        connection = session.connection.unwrap(PGConnection.class);
        boolean numbered = into == Into.SCRATCH;
        Optional<RowEncoder> inBinary = PostgresBinaryEncoder.of(columns, numbered);
        binary = inBinary.isPresent();
        encoder = inBinary.orElseGet(() -> new TabbedEncoder(columns, numbered, "\\\\x", "+00"));
        sql = "COPY " + table + " (" + (numbered ? Session.ROW + ", " : "") + session.names("", columns)
                + ") FROM STDIN (FORMAT " + (binary ? "binary" : "text")
                + (into == Into.TRUNCATED_TABLE ? ", FREEZE)" : ")");
        arrays = IntStream.range(0, columns.size())
                .filter(column -> columns.get(column).typeName().startsWith("_"))
                .toArray();
    }

    @Override
    public Pending prepare(Batch batch) {
        List<Vector> columns = new ArrayList<>(batch.columns());
        for (int column : arrays) {
            columns.set(column, ArrayText.withPostgresLiterals((BytesVector) columns.get(column)));
        }
        RowEncoder.Encoded encoded = encoder.encode(batch.withColumns(columns));
        Sent sent = new Sent(batch.origin().withRawText(_ -> ""), batch.size());
        return firstRow -> {
            encoder.number(encoded, firstRow);
            unconfirmed.add(sent);
            open().writeToCopy(encoded.bytes().array(), 0, encoded.bytes().length());
            bytesCopied += encoded.bytes().length();
            if (bytesCopied >= BYTES_PER_COPY) {
                finish();
            }
        };
    }

    private CopyIn open() throws SQLException {
        CopyIn open = copy;
        if (open == null) {
            open = connection.getCopyAPI().copyIn(sql);
            copy = open;
            if (binary) {
                open.writeToCopy(PostgresBinaryEncoder.HEADER, 0, PostgresBinaryEncoder.HEADER.length);
            }
        }
        return open;
    }

    @Override
    public void finish() throws SQLException {
        CopyIn ending = copy;
        if (ending == null) {
            return;
        }
        try {
            if (binary) {
                ending.writeToCopy(PostgresBinaryEncoder.TRAILER, 0, PostgresBinaryEncoder.TRAILER.length);
            }
            ending.endCopy();
        } catch (PSQLException e) {
            throw blame(e);
        }
        copy = null;
        bytesCopied = 0;
        unconfirmed.clear();
    }

    private SQLException blame(PSQLException failure) {
        ServerErrorMessage said = failure.getServerErrorMessage();
        Matcher line = LINE.matcher(said == null ? "" : String.valueOf(said.getWhere()));
        if (SqlErrors.mayBeAboutARow(failure) && line.find()) {
            long row = Long.parseLong(line.group(1)) - 1;
            for (Sent sent : unconfirmed) {
                if (row < sent.rows()) {
                    return new RefusedRow(sent.origin().place((int) row), failure);
                }
                row -= sent.rows();
            }
        }
        return failure;
    }

    /** Ends an open COPY, whose rows the rollback then drops. Cancelling it would leave the connection unfit for that. */
    @Override
    public void close() throws SQLException {
        if (copy != null && copy.isActive()) {
            finish();
        }
    }
}
