package dev.pannier.transform.sql;

import dev.pannier.rows.BadValueException;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ColumnType.Kind;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.DecimalVector;
import dev.pannier.rows.DoubleVector;
import dev.pannier.rows.LongVector;
import dev.pannier.rows.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;

/** Arithmetic and the functions of numbers. A result that overflows is a bad row, and never wraps around. */
final class Numbers {
    private static final int MAX_PLACES = 1000;

    /** The arithmetic operators. */
    enum Operator {
        ADD(Math::addExact, (a, b) -> a + b),
        SUBTRACT(Math::subtractExact, (a, b) -> a - b),
        MULTIPLY(Math::multiplyExact, (a, b) -> a * b),
        DIVIDE((a, b) -> b == -1 ? Math.negateExact(a) : a / divisor(b), (a, b) -> a / divisor(b)),
        REMAINDER((a, b) -> a % divisor(b), (a, b) -> a % divisor(b));

        @SuppressWarnings("ImmutableEnumChecker")
        private final LongBinaryOperator onLongs;

        @SuppressWarnings("ImmutableEnumChecker")
        private final DoubleBinaryOperator onDoubles;

        Operator(LongBinaryOperator onLongs, DoubleBinaryOperator onDoubles) {
            this.onLongs = onLongs;
            this.onDoubles = onDoubles;
        }
    }

    private Numbers() {}

    /** A literal is a long where it can be, and otherwise an exact decimal. */
    static Term literal(String digits) {
        BigDecimal value = new BigDecimal(digits);
        if (Math.abs(value.scale()) > MAX_PLACES) {
            throw new ConfigurationException("sql has the number " + digits + ", which is out of range");
        }
        if (digits.matches("-?\\d+") && value.unscaledValue().bitLength() < Long.SIZE) {
            return Term.constant(ColumnType.LONG, value.longValue());
        }
        int wholeDigits = Math.max(0, value.precision() - value.scale());
        return Term.constant(Types.decimal(wholeDigits, Math.max(0, value.scale())), value);
    }

    static Term apply(Operator operator, Term first, Term second, Types types) {
        Term left = number(first, second, types);
        Term right = number(second, first, types);
        Kind kind = Types.common(List.of(left, right)).kind();
        ColumnType type = kind == Kind.DECIMAL ? decimalResult(operator, left, right) : ColumnType.of(kind);
        Term.Kernel kernel = switch (kind) {
            case LONG ->
                (in, row, out) -> ((LongVector) out)
                        .addLong(operator.onLongs.applyAsLong(Term.whole(in[0], row), Term.whole(in[1], row)));
            case DOUBLE -> onDoubles(operator.onDoubles);
            default -> onDecimals(operator);
        };
        return Term.strict(type, kernel, as(kind, left, types), as(kind, right, types));
    }

    private static Term number(Term term, Term other, Types types) {
        boolean followsOther = other.kind() == Kind.DOUBLE || (term.isBareNull() && other.kind() == Kind.LONG);
        return term.type().untyped() && followsOther ? types.convert(term, other.type()) : types.number(term);
    }

    private static Term as(Kind kind, Term term, Types types) {
        return term.kind() == kind ? term : types.convert(term, ColumnType.of(kind));
    }

    /** Bounded inputs give a bounded result, which a created table or a Parquet file can declare. */
    private static ColumnType decimalResult(Operator operator, Term left, Term right) {
        if (operator == Operator.DIVIDE || !Types.isBounded(left) || !Types.isBounded(right)) {
            return ColumnType.ANY_DECIMAL;
        }
        int leftScale = left.type().scale();
        int rightScale = right.type().scale();
        return operator == Operator.MULTIPLY
                ? Types.decimal(Types.wholeDigits(left) + Types.wholeDigits(right), leftScale + rightScale)
                : Types.decimal(
                        Math.max(Types.wholeDigits(left), Types.wholeDigits(right)) + 1,
                        Math.max(leftScale, rightScale));
    }

    private static Term.Kernel onDecimals(Operator operator) {
        return switch (operator) {
            case ADD, SUBTRACT -> {
                int sign = operator == Operator.ADD ? 1 : -1;
                yield (in, row, out) ->
                        Decimals.add((DecimalVector) in[0], (DecimalVector) in[1], row, sign, (DecimalVector) out);
            }
            case MULTIPLY ->
                (in, row, out) ->
                        Decimals.multiply((DecimalVector) in[0], (DecimalVector) in[1], row, (DecimalVector) out);
            case DIVIDE -> (in, row, out) -> out.add(Decimals.divide(exact(in[0], row), divisor(exact(in[1], row))));
            case REMAINDER ->
                (in, row, out) -> {
                    BigDecimal dividend = exact(in[0], row);
                    BigDecimal divisor = divisor(exact(in[1], row));
                    out.add(dividend.remainder(divisor).setScale(Math.max(dividend.scale(), divisor.scale())));
                };
        };
    }

    private static Term.Kernel onDoubles(DoubleBinaryOperator function) {
        return (in, row, out) -> {
            double left = real(in[0], row);
            double right = real(in[1], row);
            double result = function.applyAsDouble(left, right);
            if (!Double.isFinite(result) && Double.isFinite(left) && Double.isFinite(right)) {
                throw new BadValueException("gives a result that is not a finite number");
            }
            ((DoubleVector) out).addDouble(result);
        };
    }

    static Term power(Term base, Term exponent, Types types) {
        return Term.strict(
                ColumnType.DOUBLE,
                onDoubles(Math::pow),
                as(Kind.DOUBLE, types.number(base), types),
                as(Kind.DOUBLE, types.number(exponent), types));
    }

    static Term nearestDouble(Term exact) {
        Term.Kernel kernel = exact.kind() == Kind.LONG
                ? (in, row, out) -> ((DoubleVector) out).addDouble((double) Term.whole(in[0], row))
                : (in, row, out) ->
                        ((DoubleVector) out).addDouble(exact(in[0], row).doubleValue());
        return Term.strict(ColumnType.DOUBLE, kernel, exact);
    }

    static Term negate(Term term, Types types) {
        return apply(Operator.MULTIPLY, term, literal("-1"), types);
    }

    static Term abs(Term term, Types types) {
        Term number = types.number(term);
        Term.Kernel kernel = switch (number.kind()) {
            case LONG -> (in, row, out) -> ((LongVector) out).addLong(Math.absExact(Term.whole(in[0], row)));
            case DOUBLE -> (in, row, out) -> ((DoubleVector) out).addDouble(Math.abs(real(in[0], row)));
            default -> (in, row, out) -> out.add(exact(in[0], row).abs());
        };
        return Term.strict(number.type(), kernel, number);
    }

    /** To the nearest whole number. A tie goes away from zero, except that a double's goes to the even neighbour. */
    static Term round(Term term, Types types) {
        return toWhole(term, RoundingMode.HALF_UP, Math::rint, types);
    }

    static Term toWhole(Term term, RoundingMode mode, DoubleUnaryOperator onDoubles, Types types) {
        Term number = types.number(term);
        return switch (number.kind()) {
            case LONG -> number;
            case DOUBLE ->
                Term.strict(
                        ColumnType.DOUBLE,
                        (in, row, out) -> ((DoubleVector) out).addDouble(onDoubles.applyAsDouble(real(in[0], row))),
                        number);
            default -> toPlaces(number, literal("0"), mode, types);
        };
    }

    static Term toPlaces(Term term, Term count, RoundingMode mode, Types types) {
        Vector fixed = types.whole(count).constant();
        if (fixed == null || fixed.isNull(0) || Math.abs((double) Term.whole(fixed, 0)) > MAX_PLACES) {
            throw new ConfigurationException("sql rounds to a count of places that is not a small, fixed number");
        }
        int places = (int) Term.whole(fixed, 0);
        int scale = Math.max(0, places);
        Term number = types.number(term);
        ColumnType type = ColumnType.ANY_DECIMAL;
        if (Types.isBounded(number)) {
            type = Types.decimal(Types.wholeDigits(number) + 1, scale);
        }
        return rescale(as(Kind.DECIMAL, number, types), type, places, mode);
    }

    static Term rescale(Term decimal, ColumnType type, int places, RoundingMode mode) {
        return Term.strict(
                type,
                (in, row, out) -> Decimals.round((DecimalVector) in[0], row, places, mode, (DecimalVector) out),
                decimal);
    }

    static double real(Vector values, int row) {
        return ((DoubleVector) values).getDouble(row);
    }

    private static BigDecimal exact(Vector values, int row) {
        return ((DecimalVector) values).getDecimal(row);
    }

    private static long divisor(long value) {
        refuseZero(value == 0);
        return value;
    }

    private static double divisor(double value) {
        refuseZero(value == 0);
        return value;
    }

    private static BigDecimal divisor(BigDecimal value) {
        refuseZero(value.signum() == 0);
        return value;
    }

    private static void refuseZero(boolean zero) {
        if (zero) {
            throw new BadValueException("is in a division by zero; write NULLIF(divisor, 0) to get NULL instead");
        }
    }
}
