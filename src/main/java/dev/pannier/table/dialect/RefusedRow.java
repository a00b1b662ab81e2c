package dev.pannier.table.dialect;

import dev.pannier.rows.Place;
import java.sql.SQLException;

/** The database would not take one row, and it is known which. */
public final class RefusedRow extends SQLException {
    private static final long serialVersionUID = 1L;

    private final String place;

    public RefusedRow(Place place, SQLException refusal) {
        super(SqlErrors.describe(refusal), refusal.getSQLState(), refusal.getErrorCode(), refusal);
        this.place = place.toString();
    }

    public String place() {
        return place;
    }
}
