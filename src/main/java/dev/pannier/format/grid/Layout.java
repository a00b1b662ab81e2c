package dev.pannier.format.grid;

import dev.pannier.format.ColumnNames;
import dev.pannier.format.grid.Sample.Row;
import dev.pannier.rows.Names;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Place;
import dev.pannier.rows.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where one file's data starts, and which of its cells is which column. */
public final class Layout {
    static final int ABSENT = -1;

    private final GridOptions options;
    private final Place place;
    private final long firstLine;
    private final boolean padded;
    private final Map<String, String> repeats = new HashMap<>();

    /** A name for each cell of a record; empty for a cell that has no heading and must hold nothing. */
    private final List<String> headings = new ArrayList<>();

    /** The layout of a file whose columns are expected to be these, or are still unknown. */
    Layout(String file, Grid grid, GridOptions options, @Nullable Schema expected) {
        this.options = options;
        Sample sample = grid.sample();
        List<Row> rows = sample.filledRows();
        if (options.header() || expected == null) {
            sample.requireReadable();
        }
        if (options.header() && !rows.isEmpty()) {
            Row header = options.strict() ? rows.getFirst() : HeaderSearch.find(file, sample, expected);
            rows = rows.subList(rows.indexOf(header) + 1, rows.size());
            place = new Place(file, grid.notation().unit(), header.line());
            firstLine = header.nextLine();
            for (int i = 0; i < header.cells().size(); i++) {
                String name = strip(header.cells().get(i));
                headings.add(name.isEmpty() && isUsed(i, rows) ? numbered(i) : name);
            }
            while (headings.getLast().isEmpty() && headings.size() > 1) {
                headings.removeLast();
            }
            numberRepeats();
            padded = header.cells().size() > headings.size() || mayBePadded(rows);
        } else {
            if (options.header() && sample.isFull()) {
                throw new PannierException(file + " starts with more than " + Sample.RECORDS
                        + " blank rows; set skipLines to the number of lines above the header");
            }
            firstLine = sample.rows().isEmpty() ? 1 : sample.rows().getFirst().line();
            place = new Place(file, grid.notation().unit(), firstLine);
            int width = expected != null ? expected.size() : sample.usualWidth();
            for (int i = 0; i < width; i++) {
                headings.add(expected != null ? expected.column(i).name() : numbered(i));
            }
            padded = mayBePadded(rows);
        }
    }

    /** A second {@code total} becomes {@code total_2}. */
    private void numberRepeats() {
        Set<String> taken = new HashSet<>(headings);
        Map<String, Integer> counts = new HashMap<>();
        for (int i = 0; i < headings.size(); i++) {
            String name = headings.get(i);
            if (!name.isEmpty() && counts.merge(name, 1, Integer::sum) > 1) {
                String numbered = name + "_" + counts.get(name);
                while (!taken.add(numbered)) {
                    numbered += "_";
                }
                headings.set(i, numbered);
                repeats.put(name, numbered);
            }
        }
    }

    private static String numbered(int index) {
        return "column" + (index + 1);
    }

    private static String strip(String name) {
        return name.replace('\u00a0', ' ').replace("\uFEFF", "").strip();
    }

    private static boolean isUsed(int cell, List<Row> rows) {
        return rows.stream()
                .anyMatch(row ->
                        cell < row.cells().size() && !row.cells().get(cell).isBlank());
    }

    /**
     * An empty cell too many is padding, unless rows of the right width end with an empty cell too. Then it is as likely
     * that an unquoted delimiter has pushed a row's values along.
     */
    private boolean mayBePadded(List<Row> rows) {
        for (Row row : rows) {
            if (row.cells().size() == width() && row.usedWidth() < width()) {
                return false;
            }
        }
        return true;
    }

    /** The line of the first record after the header. */
    public long firstLine() {
        return firstLine;
    }

    /** The cells in a record. */
    public int width() {
        return headings.size();
    }

    boolean allowsPadding() {
        return padded && !options.strict();
    }

    boolean hasHeading(int cell) {
        return !headings.get(cell).isEmpty();
    }

    /** The file's own columns. */
    List<String> names() {
        List<String> names = new ArrayList<>(headings);
        names.removeIf(String::isEmpty);
        return names;
    }

    /** For each column the index of its cell, or ABSENT. */
    public int[] cellsOf(Schema schema) {
        ColumnNames names = new ColumnNames(headings);
        int[] cells = new int[schema.size()];
        for (int i = 0; i < cells.length; i++) {
            String name = schema.column(i).name();
            List<Integer> found = names.find(name);
            String twin = found.isEmpty() ? null : repeats.get(headings.get(found.getFirst()));
            if (found.size() > 1 || (twin != null && schema.find(twin).isEmpty())) {
                throw repeated(name);
            }
            // A heading that is exactly one column's name is not also another's in looser spelling.
            if (!found.isEmpty()
                    && (headings.get(found.getFirst()).equals(name)
                            || !schema.names().contains(headings.get(found.getFirst())))) {
                cells[i] = found.getFirst();
            } else if (options.allowMissingColumns()) {
                cells[i] = ABSENT;
            } else {
                throw new PannierException(place + ": the header has no column \"" + name + "\"; it has "
                        + ColumnNames.list(headings) + "." + Names.suggest(name, headings) + advice());
            }
        }
        return cells;
    }

    /** Refuses a column that the first file lacks, since nobody has said that it may be left out. */
    void requireNoOthers(int[] cells) {
        boolean[] taken = new boolean[width()];
        for (int cell : cells) {
            if (cell != ABSENT) {
                taken[cell] = true;
            }
        }
        for (int cell = 0; cell < taken.length && !options.allowExtraColumns(); cell++) {
            if (!taken[cell] && hasHeading(cell)) {
                throw new PannierException(place + ": the header has the column \"" + headings.get(cell)
                        + "\", which the first file lacks; list the columns that you want in columns");
            }
        }
    }

    private String advice() {
        return " Correct columns, or set header=false if the file has no header, delimiter if it was cut wrongly, or"
                + " allowMissingColumns=true to read the column as NULL"
                + (place.source().contains("!/") ? "; entry chooses among an archive's files" : "");
    }

    private PannierException repeated(String name) {
        return new PannierException(place + ": the header has more than one column \"" + name + "\"; rename one, or"
                + " name them by position with columns, header=false and skipLines=" + (firstLine - 1));
    }
}
