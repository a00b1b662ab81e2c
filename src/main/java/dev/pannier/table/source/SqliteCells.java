package dev.pannier.table.source;

import dev.pannier.rows.BadValueException;
import dev.pannier.rows.ColumnType.Kind;
import dev.pannier.rows.LongVector;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.Vector;
import dev.pannier.rows.text.Utf8;
import dev.pannier.rows.text.ValueParser;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.sqlite.core.Codes;
import org.sqlite.core.CoreStatement;

/** Reads a SQLite column, each of whose values has a type of its own. One that belies the column is a bad value. */
final class SqliteCells implements CellReader {
    /** How many of a double's digits can be trusted. */
    private static final MathContext DOUBLE_DIGITS = new MathContext(15);

    private final Field field;
    private final ValueParser parser;
    private final boolean storedAsUtf8;

    SqliteCells(Field field, boolean storedAsUtf8) {
        this.field = field;
        this.storedAsUtf8 = storedAsUtf8;
        parser = ValueParser.of(field.type(), Spelling.USUAL);
    }

    /** JDBC tells a value's type only along with the value, and the driver is slow to make a String. */
    @Override
    public void read(ResultSet row, int column, Vector into) throws SQLException {
        CoreStatement statement = row.getStatement().unwrap(CoreStatement.class);
        switch (statement.pointer.safeRunInt((sqlite, handle) -> sqlite.column_type(handle, column - 1))) {
            case Codes.SQLITE_NULL -> into.addNull();
            case Codes.SQLITE_TEXT -> addText(storedAsUtf8 ? row.getBytes(column) : bytes(row.getString(column)), into);
            case Codes.SQLITE_INTEGER -> addInteger(row.getLong(column), into);
            case Codes.SQLITE_FLOAT -> addReal(row.getDouble(column), into);
            default -> throw new BadValueException("is a BLOB in a column of " + field.type());
        }
    }

    private void addText(byte[] text, Vector into) {
        if (!Utf8.isValid(text, 0, text.length)) {
            throw new BadValueException("is not UTF-8 text; read its bytes in a query, as with CAST(x AS BLOB)");
        }
        parser.parse(text, 0, text.length, into);
    }

    private void addInteger(long value, Vector into) {
        if (field.kind() == Kind.LONG) {
            ((LongVector) into).addLong(value);
        } else {
            addNumber(Long.toString(value), into);
        }
    }

    private void addReal(double value, Vector into) {
        if (field.kind() == Kind.DOUBLE) {
            into.add(value);
        } else if (field.kind() == Kind.DECIMAL && Double.isFinite(value)) {
            BigDecimal exact = BigDecimal.valueOf(value);
            boolean fits =
                    into.type().precision() == 0 || exact.scale() <= into.type().scale();
            into.add(fits ? exact : exact.round(DOUBLE_DIGITS));
        } else {
            addNumber(Double.toString(value), into);
        }
    }

    private void addNumber(String digits, Vector into) {
        Kind kind = field.kind();
        if (kind == Kind.DATE || kind == Kind.TIME || kind == Kind.TIMESTAMP || kind == Kind.INSTANT) {
            throw new BadValueException("is a number, which may count seconds, milliseconds or days;"
                    + " convert it in a query, as with datetime(x, 'unixepoch')");
        }
        addText(bytes(digits), into);
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
