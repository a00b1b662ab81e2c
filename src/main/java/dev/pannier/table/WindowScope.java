package dev.pannier.table;

import dev.pannier.rows.Batch;
import dev.pannier.rows.Batches;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.LongVector;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.TimestampVector;
import dev.pannier.rows.Vector;
import dev.pannier.rows.text.ValuePrinter;
import dev.pannier.run.Count;
import dev.pannier.table.dialect.Clause;
import dev.pannier.table.dialect.TableColumn;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListSet;

/** A {@link Window} in one run: it sees the input's days go by, and says which of the table's rows are in it. */
final class WindowScope {
    static final String STRAY = ", so the next run would add it a second time. Nothing was written. Correct the input,"
            + " widen what is deleted, or set outside=skip to leave such rows out";

    private static final int SECONDS_PER_DAY = 86_400;
    private static final int DAY_LENGTH = "2024-03-01".length();
    private static final long NO_DAY = Long.MIN_VALUE;

    private final Window window;
    private final TableLoad load;
    private final TableColumn column;
    private final ZoneId zone;
    private final Optional<Window.Days> fixed;
    private final NavigableSet<Long> inputDays = new ConcurrentSkipListSet<>();

    WindowScope(Window window, TableLoad load) {
        this.window = window;
        this.load = load;
        column = column(window, load.target());
        zone = load.zone();
        fixed = window.on(LocalDate.ofInstant(load.time(), zone));
    }

    /** SQLite has no type for days, so there a text column will do. */
    static TableColumn column(Window window, Target target) {
        TableColumn column = target.require(window.column(), "windowColumn");
        return switch (column.type().kind()) {
            case DATE, TIMESTAMP, INSTANT, STRING -> column;
            default ->
                throw new ConfigurationException("windowColumn must hold dates or timestamps, but " + column.name()
                        + " is " + column.type() + ". Use where for any other condition");
        };
    }

    Batches screen(Batches input, Delete.Outside outside) {
        int index = load.target().columns().indexOf(column);
        long first = fixed.map(days -> days.first().toEpochDay()).orElse(NO_DAY + 1);
        long last = fixed.map(days -> days.last().toEpochDay()).orElse(Long.MAX_VALUE);
        return input.map(input.schema(), batch -> {
            Vector values = batch.column(index);
            long[] noted = {NO_DAY};
            Batch inside = batch.filter(row -> {
                long day = values.isNull(row) ? NO_DAY : day(batch, values, row);
                if (day < first || day > last) {
                    if (outside == Delete.Outside.FAIL) {
                        String reason = fixed.map(days -> "is outside the window " + days)
                                .orElse("is NULL");
                        throw fault(batch, values, row, reason + STRAY);
                    }
                    return false;
                }
                if (day != noted[0]) {
                    noted[0] = day;
                    inputDays.add(day);
                }
                return true;
            });
            load.tally().add(Count.FILTERED, batch.size() - inside.size());
            return inside;
        });
    }

    private long day(Batch batch, Vector values, int row) {
        if (values instanceof TimestampVector times) {
            long second = times.epochSecond(row);
            return column.type().kind() == ColumnType.Kind.INSTANT
                    ? LocalDate.ofInstant(Instant.ofEpochSecond(second), zone).toEpochDay()
                    : Math.floorDiv(second, SECONDS_PER_DAY);
        } else if (values instanceof BytesVector text) {
            String value = text.getString(row);
            try {
                return LocalDate.parse(value.substring(0, Math.min(DAY_LENGTH, value.length())))
                        .toEpochDay();
            } catch (DateTimeException _) {
                throw fault(
                        batch,
                        values,
                        row,
                        "does not start with a day like 2024-03-01, as it must for a window"
                                + " on a text column. Declare the column as a date in the source's columns");
            }
        }
        return ((LongVector) values).getLong(row);
    }

    private PannierException fault(Batch batch, Vector values, int row, String reason) {
        return new PannierException(batch.badRow(row, column.name(), ValuePrinter.text(values, row), reason)
                .describe());
    }

    /** Which rows are replaced. Asked for once the input has been read. */
    Clause clause() {
        List<Clause> spans = new ArrayList<>();
        if (fixed.isPresent()) {
            spans.add(
                    between(fixed.get().first().toEpochDay(), fixed.get().last().toEpochDay()));
        } else {
            for (Long first = inputDays.ceiling(NO_DAY); first != null; ) {
                long last = first;
                while (inputDays.contains(last + 1)) {
                    last++;
                }
                spans.add(between(first, last));
                first = inputDays.higher(last);
            }
        }
        return Clause.anyOf(spans);
    }

    /** Looks in the table at each gap between the input's days. */
    void refuseToEraseMissingDays(Clause condition) throws SQLException {
        if (fixed.isEmpty()) {
            return;
        }
        long end = fixed.get().last().toEpochDay();
        for (long first = fixed.get().first().toEpochDay(); first <= end; ) {
            long next = Objects.requireNonNullElse(inputDays.ceiling(first), end + 1);
            if (next > first && hasRows(first, next - 1, condition)) {
                throw new PannierException("table " + load.target().name() + " has rows for "
                        + LocalDate.ofEpochDay(firstWithRows(first, next - 1, condition)) + " in " + window.column()
                        + " and the input has none, so the load would erase that day of the window " + fixed.get()
                        + ". Nothing was written. Complete the input, narrow the window (window=input replaces only"
                        + " the input's days), or set allowEmpty=true");
            }
            first = next + 1;
        }
    }

    private long firstWithRows(long first, long last, Clause condition) throws SQLException {
        if (first == last) {
            return first;
        }
        long middle = Math.floorDiv(first + last, 2);
        return hasRows(first, middle, condition)
                ? firstWithRows(first, middle, condition)
                : firstWithRows(middle + 1, last, condition);
    }

    private boolean hasRows(long first, long last, Clause condition) throws SQLException {
        Clause rows = load.rowsWhere(between(first, last).and(condition), "T");
        return load.session()
                .first(Clause.of("SELECT 1 FROM ", rows), _ -> true)
                .isPresent();
    }

    /** Up to the start of the next day, which takes in every time on the last one and can use an index. */
    private Clause between(long first, long last) {
        String name = load.session().dialect().quote(column.name());
        return Clause.of("(" + name + " >= ", startOf(first), " AND " + name + " < ", startOf(last + 1), ")");
    }

    private Clause startOf(long epochDay) {
        LocalDate day = LocalDate.ofEpochDay(epochDay);
        return switch (column.type().kind()) {
            case STRING -> Clause.value(day.toString());
            case INSTANT -> bound(ColumnType.INSTANT, day.atStartOfDay(zone).toInstant());
            default -> bound(ColumnType.DATE, day);
        };
    }

    private Clause bound(ColumnType type, Object value) {
        Vector one = Vector.of(type, 1);
        one.add(value);
        return Clause.value(load.session().parameter(type).of(one, 0));
    }
}
