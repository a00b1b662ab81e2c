package dev.pannier.rows;

/** Where a row came from: {@code sales.csv, line 3}, or {@code topic orders partition 0, offset 12}. */
public record Place(String source, String unit, long number) {
    @Override
    public String toString() {
        return source + ", " + unit + " " + number;
    }
}
