package dev.pannier.format.grid;

import dev.pannier.rows.PannierException;
import dev.pannier.rows.Spelling.DecimalMark;
import dev.pannier.rows.text.NumberSpellings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A file's first records as strings, from which its layout is worked out. */
public final class Sample implements Cells {
    public static final int RECORDS = 60;

    private final List<Row> rows = new ArrayList<>();
    private List<String> cells = new ArrayList<>();
    private long line;
    private int broken;
    private @Nullable PannierException fault;

    /** One record, with the line that it starts on and the one after its end. */
    public record Row(long line, long nextLine, List<String> cells) {
        int filled() {
            int count = 0;
            for (String cell : cells) {
                count += cell.isBlank() ? 0 : 1;
            }
            return count;
        }

        /** The cells up to the last that is not blank. */
        int usedWidth() {
            int width = cells.size();
            while (width > 0 && cells.get(width - 1).isBlank()) {
                width--;
            }
            return width;
        }
    }

    @Override
    public void begin(long newLine) {
        line = newLine;
        cells = new ArrayList<>();
    }

    @Override
    public void add(char[] text, int from, int count, boolean quoted) {
        cells.add(new String(text, from, count));
    }

    /** Notes that the last record ran on over several lines, up to this one. */
    public void extendLast(long nextLine) {
        Row last = rows.removeLast();
        rows.add(new Row(last.line(), nextLine, last.cells()));
    }

    @Override
    public void end() {
        rows.add(new Row(line, line + 1, cells));
    }

    @Override
    public void endBroken(String reason, String rawText) {
        broken++;
        cells = List.of(rawText);
        end();
    }

    /** Notes why there are no more records. */
    public void endsAt(PannierException newFault) {
        fault = newFault;
    }

    /** Throws if the sample is empty although the file is not. */
    void requireReadable() {
        if (fault != null && filledRows().isEmpty()) {
            throw fault;
        }
    }

    public boolean isFull() {
        return rows.size() >= RECORDS;
    }

    public void dropLast() {
        if (rows.size() > 1) {
            rows.removeLast();
        }
    }

    /** The records that are not blank. */
    public List<Row> filledRows() {
        List<Row> filled = new ArrayList<>();
        for (Row row : rows) {
            if (row.usedWidth() > 0) {
                filled.add(row);
            }
        }
        return filled;
    }

    List<Row> rows() {
        return rows;
    }

    /** The commonest number of cells in a record; the larger of two that are as common. */
    public int usualWidth() {
        Map<Integer, Integer> counts = new HashMap<>();
        int usual = 0;
        int most = 0;
        for (Row row : filledRows()) {
            int width = row.cells().size();
            int count = counts.getOrDefault(width, 0) + 1;
            counts.put(width, count);
            if (count > most || (count == most && width > usual)) {
                usual = width;
                most = count;
            }
        }
        return usual;
    }

    /** How many records were cut into several cells and as many as is usual, less those that could not be cut. */
    public int regularity() {
        int usual = usualWidth();
        int regular = 0;
        for (Row row : filledRows()) {
            regular += usual > 1 && row.cells().size() == usual ? 1 : 0;
        }
        return regular - broken;
    }

    /** Whether some number can only be read with this mark. */
    boolean shows(DecimalMark mark) {
        char character = mark == DecimalMark.COMMA ? ',' : '.';
        for (Row row : rows) {
            for (String cell : row.cells()) {
                int at = cell.lastIndexOf(character);
                if (at > 0
                        && Character.isDigit(cell.charAt(at - 1))
                        && NumberSpellings.markShownBy(cell.strip()) == mark) {
                    return true;
                }
            }
        }
        return false;
    }
}
