package dev.pannier.rows.text;

import dev.pannier.rows.BadValueException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;

/** The number that a spreadsheet keeps for a date: days since 1900, with the time as a fraction that is good to 1 ms. */
final class SpreadsheetDays {
    static final String PATTERN = "excelDay";

    /** Right from March 1900 on; before that, spreadsheets count a leap day that never was. */
    private static final LocalDateTime DAY_ZERO = LocalDateTime.of(1899, 12, 30, 0, 0);

    private static final int FIRST_DAY = 61;
    private static final long MILLIS_PER_DAY = 86_400_000;

    private SpreadsheetDays() {}

    static Moment read(String text) {
        double days = text.matches("\\d{1,6}([.,]\\d+)?") ? Double.parseDouble(text.replace(',', '.')) : 0;
        if (days < FIRST_DAY) {
            throw new BadValueException("is not a spreadsheet's count of days from March 1900 on");
        }
        LocalDateTime moment = DAY_ZERO.plus(Math.round(days * MILLIS_PER_DAY), ChronoUnit.MILLIS);
        return new Moment(moment.toLocalDate(), moment.toLocalTime(), null);
    }

    static String print(LocalDateTime moment) {
        return BigDecimal.valueOf(ChronoUnit.MILLIS.between(DAY_ZERO, moment))
                .divide(BigDecimal.valueOf(MILLIS_PER_DAY), 10, RoundingMode.HALF_UP)
                .stripTrailingZeros()
                .toPlainString();
    }
}
