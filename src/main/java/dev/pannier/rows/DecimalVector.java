package dev.pannier.rows;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Exact decimals. One of up to 18 digits is compact: an unscaled long and a scale, with no object behind it. Every value
 * of a {@code decimal(p,s)} vector has the scale {@code s}.
 */
public final class DecimalVector extends Vector {
    public static final int COMPACT_DIGITS = 18;

    private static final long[] POWERS_OF_TEN = new long[COMPACT_DIGITS + 1];

    static {
        Arrays.setAll(POWERS_OF_TEN, power -> BigInteger.TEN.pow(power).longValueExact());
    }

    private long[] unscaled;
    private int[] scales;
    private @Nullable BigDecimal[] wide;

    public DecimalVector(ColumnType type, int capacity) {
        super(type, capacity);
        unscaled = new long[capacity];
        scales = new int[capacity];
        wide = new BigDecimal[capacity];
    }

    /** For a power of up to {@link #COMPACT_DIGITS}. */
    public static long powerOfTen(int power) {
        return POWERS_OF_TEN[power];
    }

    public boolean isCompact(int row) {
        return wide[row] == null;
    }

    /** The digits of a compact value. */
    public long unscaled(int row) {
        return unscaled[row];
    }

    /** Never negative. */
    public int scale(int row) {
        return scales[row];
    }

    public BigDecimal getDecimal(int row) {
        BigDecimal value = wide[row];
        return value != null ? value : BigDecimal.valueOf(unscaled[row], scales[row]);
    }

    /** As {@link #addDecimal(BigDecimal)}, with no allocation in the usual case. */
    public void addDecimal(long digits, int scale) {
        boolean bounded = type().precision() > 0;
        int padding = bounded ? type().scale() - scale : 0;
        int room = (bounded ? Math.min(type().precision(), COMPACT_DIGITS) : COMPACT_DIGITS) - padding;
        if (scale >= 0 && padding >= 0 && room >= 0 && digits < POWERS_OF_TEN[room] && digits > -POWERS_OF_TEN[room]) {
            store(digits * POWERS_OF_TEN[padding], scale + padding, null);
        } else {
            addDecimal(BigDecimal.valueOf(digits, scale));
        }
    }

    /** Adds the value, or throws {@link BadValueException} and adds nothing if it would have to be rounded or cut. */
    public void addDecimal(BigDecimal value) {
        BigDecimal fitted = type().precision() > 0 ? fit(value) : value.setScale(Math.max(0, value.scale()));
        if (fitted.precision() <= COMPACT_DIGITS) {
            store(fitted.unscaledValue().longValue(), fitted.scale(), null);
        } else {
            store(0, fitted.scale(), fitted);
        }
    }

    private BigDecimal fit(BigDecimal value) {
        int wholeDigits = type().precision() - type().scale();
        if (value.signum() != 0 && (long) value.precision() - value.scale() > wholeDigits) {
            throw new BadValueException("is too large for " + type());
        }
        if (value.scale() > type().scale() && value.stripTrailingZeros().scale() > type().scale()) {
            throw new BadValueException("has more decimal places than " + type() + " keeps, and is never rounded");
        }
        return value.setScale(type().scale());
    }

    private void store(long digits, int scale, @Nullable BigDecimal wideValue) {
        int row = nextRow();
        unscaled[row] = digits;
        scales[row] = scale;
        wide[row] = wideValue;
    }

    @Override
    void grow(int capacity) {
        unscaled = Arrays.copyOf(unscaled, capacity);
        scales = Arrays.copyOf(scales, capacity);
        wide = Arrays.copyOf(wide, capacity);
    }

    @Override
    Object box(int row) {
        return getDecimal(row);
    }

    @Override
    void unbox(Object value) {
        addDecimal((BigDecimal) value);
    }

    @Override
    void copy(Vector other, int row) {
        DecimalVector decimals = (DecimalVector) other;
        if (decimals.isCompact(row)) {
            addDecimal(decimals.unscaled[row], decimals.scales[row]);
        } else {
            addDecimal(decimals.getDecimal(row));
        }
    }

    @Override
    void encode(int row, ByteBuilder out) {
        out.writeInt(scales[row]);
        if (isCompact(row)) {
            out.writeInt(0);
            out.writeLong(unscaled[row]);
        } else {
            byte[] digits = getDecimal(row).unscaledValue().toByteArray();
            out.writeInt(digits.length);
            out.write(digits);
        }
    }

    @Override
    void decode(ByteBuffer in) {
        decode(in, nextRow());
    }

    private void decode(ByteBuffer in, int row) {
        scales[row] = in.getInt();
        int wideLength = in.getInt();
        if (wideLength == 0) {
            unscaled[row] = in.getLong();
        } else {
            byte[] digits = new byte[wideLength];
            in.get(digits);
            wide[row] = new BigDecimal(new BigInteger(digits), scales[row]);
        }
    }

    @Override
    void writeValues(ByteBuilder out) {
        for (int row = 0; row < size(); row++) {
            encode(row, out);
        }
    }

    @Override
    void readValues(ByteBuffer in) {
        for (int row = 0; row < size(); row++) {
            decode(in, row);
        }
    }
}
