package dev.pannier.format.grid;

import dev.pannier.format.ColumnNames;
import dev.pannier.format.grid.Sample.Row;
import dev.pannier.rows.Column;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the header among a file's first rows, below any title. */
public final class HeaderSearch {
    private HeaderSearch() {}

    /** The most of these columns that one row names. */
    public static int namesFound(Sample sample, Schema expected) {
        List<Row> rows = sample.filledRows();
        return rows.isEmpty() ? 0 : matches(byNames(rows, expected), expected);
    }

    /** The header, among rows that are not blank. */
    static Row find(String file, Sample sample, @Nullable Schema expected) {
        List<Row> rows = sample.filledRows();
        return expected != null ? byNames(rows, expected) : byShape(file, rows);
    }

    private static Row byNames(List<Row> rows, Schema expected) {
        Row best = rows.getFirst();
        int most = 0;
        for (int i = 0; i < rows.size() && most < expected.size(); i++) {
            int count = matches(rows.get(i), expected);
            if (count > most) {
                best = rows.get(i);
                most = count;
            }
        }
        return best;
    }

    private static int matches(Row row, Schema expected) {
        ColumnNames names = new ColumnNames(row.cells());
        int count = 0;
        for (Column column : expected.columns()) {
            count += names.find(column.name()).isEmpty() ? 0 : 1;
        }
        return count;
    }

    /**
     * A title is rows of one cell each, or narrow rows that a blank one sets off, above a row that reads like a header. A
     * first row that is merely short stays the header, so that the rows below it are bad rather than misread.
     */
    private static Row byShape(String file, List<Row> rows) {
        Row first = rows.getFirst();
        int width = 0;
        for (Row row : rows) {
            width = Math.max(width, row.filled());
        }
        boolean oneCellEach = true;
        for (int i = 1; i < rows.size(); i++) {
            Row above = rows.get(i - 1);
            Row row = rows.get(i);
            if (above.filled() >= width || above.filled() > 2) {
                break;
            }
            oneCellEach &= above.filled() == 1;
            boolean setOff = row.line() > above.nextLine();
            if (row.filled() < Math.min(width, 3) || hasValues(row)) {
                continue;
            }
            boolean valuesBelow = rows.stream().skip(i + 1L).anyMatch(HeaderSearch::hasValues);
            // One name above values such as a|b|c could head a single column; a phrase hardly could.
            boolean titleLike =
                    first.cells().size() > 1 || first.cells().getFirst().split(" ").length > 2;
            if (setOff || (oneCellEach && (valuesBelow || (titleLike && width > 2))) || (valuesBelow && width > 3)) {
                return row;
            }
            if (oneCellEach && first.cells().size() == 1) {
                throw new PannierException(file + ", line " + first.line() + " is either a title or the header of one"
                        + " column; set skipLines to " + (row.line() - 1) + " if it is a title, and otherwise set"
                        + " columns or delimiter");
            }
        }
        return first;
    }

    /** Whether a cell is a number or a date, which a header's seldom are, unless it is a year. */
    private static boolean hasValues(Row row) {
        return row.cells().stream()
                .anyMatch(cell -> cell.matches("\\s*[-+]?\\d[-\\d.,/: ]*") && !cell.matches("(19|20)\\d\\d"));
    }
}
