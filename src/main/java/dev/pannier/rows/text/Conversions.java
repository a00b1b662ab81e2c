package dev.pannier.rows.text;

import dev.pannier.rows.BadValueException;
import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ColumnType.Kind;
import dev.pannier.rows.DecimalVector;
import dev.pannier.rows.DoubleVector;
import dev.pannier.rows.LongVector;
import dev.pannier.rows.RowFaults;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.Vector;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.Set;

/** Picks the way from one type to another. Pairs with no way of their own go through text. */
final class Conversions {
    private static final Set<Kind> DATED = EnumSet.of(Kind.DATE, Kind.TIMESTAMP, Kind.INSTANT);
    private static final Set<Kind> NUMERIC = EnumSet.of(Kind.BOOLEAN, Kind.LONG, Kind.DOUBLE, Kind.DECIMAL);

    private Conversions() {}

    /** Converts one value that is not NULL. */
    @FunctionalInterface
    private interface Move {
        void add(Vector values, int row, Vector into);
    }

    static Conversion between(Column from, ColumnType to, Spelling spelling) {
        Kind source = from.type().kind();
        if (source == Kind.STRING && to.kind() == Kind.STRING) {
            return (values, _) -> ((BytesVector) values).as(to);
        }
        if (source == Kind.STRING) {
            return new Parsing(from.name(), to, ValueParser.of(to, spelling));
        }
        Move move = move(from.type(), to, spelling);
        return (values, faults) -> {
            Vector converted = Vector.of(to, values.size());
            for (int row = 0; row < values.size(); row++) {
                try {
                    if (values.isNull(row)) {
                        converted.addNull();
                    } else {
                        move.add(values, row, converted);
                    }
                } catch (BadValueException e) {
                    faults.add(row, from.name(), values, e.reason());
                    converted.addNull();
                }
            }
            return converted;
        };
    }

    private static Move move(ColumnType from, ColumnType to, Spelling spelling) {
        if (from.kind() == Kind.DECIMAL && to.kind() == Kind.DECIMAL) {
            return (values, row, into) -> into.addFrom(values, row);
        }
        if (from.kind() == Kind.LONG && to.kind() == Kind.DECIMAL) {
            return (values, row, into) -> ((DecimalVector) into).addDecimal(((LongVector) values).getLong(row), 0);
        }
        if (NUMERIC.contains(from.kind()) && NUMERIC.contains(to.kind())) {
            return Conversions::addNumber;
        }
        if (DATED.contains(from.kind()) && DATED.contains(to.kind())) {
            Clocks clocks = new Clocks(spelling.zone());
            return (values, row, into) -> clocks.add(clocks.localSecond(values, row), Clocks.nano(values, row), into);
        }
        ValuePrinter printer = ValuePrinter.of(from);
        if (to.kind() == Kind.STRING) {
            return (values, row, into) -> {
                printer.print(values, row, ((BytesVector) into).nextValue());
                ((BytesVector) into).endValue();
            };
        }
        boolean quoted = to.kind() == Kind.JSON && !NUMERIC.contains(from.kind());
        ValueParser parser = ValueParser.of(to, spelling);
        return (values, row, into) -> {
            ByteBuilder text = new ByteBuilder(32);
            printer.print(values, row, text);
            if (quoted) {
                JsonText.writeString(text.array(), 0, text.length(), ((BytesVector) into).nextValue());
                ((BytesVector) into).endValue();
            } else {
                parser.parse(text.array(), 0, text.length(), into);
            }
        };
    }

    private static void addNumber(Vector values, int row, Vector into) {
        BigDecimal number = number(values, row);
        switch (into.type().kind()) {
            case DECIMAL -> ((DecimalVector) into).addDecimal(number);
            case LONG -> ((LongVector) into).addLong(LongParser.exact(number));
            case DOUBLE -> {
                double nearest = number.doubleValue();
                if (Double.isInfinite(nearest)
                        || (shortest(nearest).compareTo(number) != 0
                                && new BigDecimal(nearest).compareTo(number) != 0)) {
                    throw new BadValueException("has more digits than a double keeps, and is never rounded");
                }
                ((DoubleVector) into).addDouble(nearest);
            }
            default -> {
                if (number.signum() != 0 && number.compareTo(BigDecimal.ONE) != 0) {
                    throw new BadValueException("is not a boolean, as it is neither 0 nor 1");
                }
                ((LongVector) into).addLong(number.signum());
            }
        }
    }

    private static BigDecimal number(Vector values, int row) {
        if (values instanceof DecimalVector decimals) {
            return decimals.getDecimal(row);
        }
        if (values instanceof DoubleVector doubles) {
            if (!Double.isFinite(doubles.getDouble(row))) {
                throw new BadValueException("is not a finite number, so only a double can hold it");
            }
            return shortest(doubles.getDouble(row));
        }
        return BigDecimal.valueOf(((LongVector) values).getLong(row));
    }

    private static BigDecimal shortest(double value) {
        ByteBuilder text = new ByteBuilder(32);
        Digits.writeDouble(value, text);
        return new BigDecimal(text.toString());
    }

    /** Text to a type: the conversion that nearly every cell of a file goes through. */
    private static final class Parsing implements Conversion {
        private final String column;
        private final ColumnType type;
        private final ValueParser parser;

        Parsing(String column, ColumnType type, ValueParser parser) {
            this.column = column;
            this.type = type;
            this.parser = parser;
        }

        @Override
        public Vector apply(Vector values, RowFaults faults) {
            BytesVector text = (BytesVector) values;
            byte[] bytes = text.array();
            Vector parsed = Vector.of(type, text.size());
            for (int row = parser.parseClean(text, 0, parsed);
                    row < text.size();
                    row = parser.parseClean(text, row + 1, parsed)) {
                try {
                    if (text.isNull(row)) {
                        parsed.addNull();
                    } else {
                        parser.parse(bytes, text.start(row), text.end(row), parsed);
                    }
                } catch (BadValueException e) {
                    faults.add(row, column, values, e.reason());
                    parsed.addNull();
                }
            }
            return parsed;
        }
    }
}
