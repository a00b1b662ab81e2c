package dev.pannier.transform.sql;

import dev.pannier.rows.DecimalVector;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Exact arithmetic on one row of decimals, in longs while they are large enough. */
final class Decimals {
    private static final int QUOTIENT_DIGITS = 16;

    /** Stands for digits that do not fit a compact value. */
    private static final long TOO_WIDE = Long.MIN_VALUE;

    private Decimals() {}

    static int compare(DecimalVector a, int i, DecimalVector b, int j) {
        int scale = Math.max(a.scale(i), b.scale(j));
        long left = digits(a, i, scale);
        long right = digits(b, j, scale);
        return left == TOO_WIDE || right == TOO_WIDE
                ? a.getDecimal(i).compareTo(b.getDecimal(j))
                : Long.compare(left, right);
    }

    /** Adds for a sign of 1, and subtracts for -1. */
    static void add(DecimalVector a, DecimalVector b, int row, int sign, DecimalVector out) {
        int scale = Math.max(a.scale(row), b.scale(row));
        long left = digits(a, row, scale);
        long right = digits(b, row, scale);
        if (left == TOO_WIDE || right == TOO_WIDE) {
            out.addDecimal(a.getDecimal(row).add(b.getDecimal(row).multiply(BigDecimal.valueOf(sign))));
        } else {
            out.addDecimal(left + sign * right, scale);
        }
    }

    static void multiply(DecimalVector a, DecimalVector b, int row, DecimalVector out) {
        long product = a.unscaled(row) * b.unscaled(row);
        if (a.isCompact(row)
                && b.isCompact(row)
                && Math.multiplyHigh(a.unscaled(row), b.unscaled(row)) == product >> (Long.SIZE - 1)) {
            out.addDecimal(product, a.scale(row) + b.scale(row));
        } else {
            out.addDecimal(a.getDecimal(row).multiply(b.getDecimal(row)));
        }
    }

    /** Keeps at least sixteen places and sixteen digits, less any trailing zeros that the dividend did not have. */
    static BigDecimal divide(BigDecimal dividend, BigDecimal divisor) {
        int leadingZeros = (divisor.precision() - divisor.scale()) - (dividend.precision() - dividend.scale());
        int scale = Math.max(dividend.scale(), QUOTIENT_DIGITS + Math.max(0, leadingZeros));
        BigDecimal quotient = dividend.divide(divisor, scale, RoundingMode.HALF_UP);
        return quotient.setScale(
                Math.max(dividend.scale(), quotient.stripTrailingZeros().scale()));
    }

    /** Rounds to this many places; a negative count rounds to tens, hundreds and so on. */
    static void round(DecimalVector values, int row, int places, RoundingMode mode, DecimalVector out) {
        int dropped = values.scale(row) - places;
        if (!values.isCompact(row)
                || mode != RoundingMode.HALF_UP
                || dropped < 0
                || dropped > DecimalVector.COMPACT_DIGITS) {
            out.addDecimal(values.getDecimal(row).setScale(places, mode));
        } else {
            long digits = values.unscaled(row);
            long unit = DecimalVector.powerOfTen(dropped);
            out.addDecimal((digits + Long.signum(digits) * (unit / 2)) / unit, places);
        }
    }

    private static long digits(DecimalVector values, int row, int scale) {
        int padding = scale - values.scale(row);
        if (!values.isCompact(row)
                || padding > DecimalVector.COMPACT_DIGITS
                || Math.abs(values.unscaled(row)) >= DecimalVector.powerOfTen(DecimalVector.COMPACT_DIGITS - padding)) {
            return TOO_WIDE;
        }
        return values.unscaled(row) * DecimalVector.powerOfTen(padding);
    }
}
