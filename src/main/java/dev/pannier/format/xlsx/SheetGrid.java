package dev.pannier.format.xlsx;

import dev.pannier.format.ReadOptions;
import dev.pannier.format.grid.Cells;
import dev.pannier.format.grid.Grid;
import dev.pannier.format.grid.Layout;
import dev.pannier.format.grid.Sample;
import dev.pannier.rows.BadValueException;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ColumnType.Kind;
import dev.pannier.rows.Schema;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.jspecify.annotations.Nullable;

/** One sheet, streamed a row at a time. */
final class SheetGrid implements Grid {
    /** How many rows are looked through for the types of undeclared columns. */
    private static final int SURVEYED_ROWS = 20_000;

    private static final Notation NOTATION = new Notation("row", ",", "");

    private final String name;
    private final ReadOptions options;
    private final Book book;
    private final Iterator<Row> rest;
    private final Deque<Numbered> sampled = new ArrayDeque<>();
    private final Sample sample = new Sample();
    private final Map<String, Kind> formats = new HashMap<>();
    private final CellText plain;
    private CellText[] columns = new CellText[0];
    private long number;
    private long firstRow;

    /**
     * The workbook that a sheet is in.
     *
     * @param uncomputed it asks to be calculated when opened, so an empty result is none at all
     */
    record Book(String file, boolean uncomputed, Closeable resources) {}

    private record Numbered(long number, Row cells) {}

    SheetGrid(Book book, Sheet sheet, ReadOptions options) throws IOException {
        this.options = options;
        this.book = book;
        name = sheet.getName();
        plain = new CellText(new Column("", ColumnType.UNTYPED, options.spelling()), formats);
        rest = sheet.openStream().iterator();
        firstRow = options.grid().skipLines() + 1L;
        int width = 1;
        for (Numbered row = nextOfSheet(); row != null; row = sampled.size() < Sample.RECORDS ? nextOfSheet() : null) {
            sampled.add(row);
            width = Math.max(width, usedWidth(row.cells()));
        }
        for (Numbered row : sampled) {
            send(row, width, sample);
        }
    }

    String name() {
        return name;
    }

    @Override
    public Notation notation() {
        return NOTATION;
    }

    @Override
    public Sample sample() {
        return sample;
    }

    @Override
    public List<ColumnType> survey(Layout layout, boolean onlyFile) {
        firstRow = layout.firstLine();
        List<Set<Kind>> seen = new ArrayList<>();
        for (int cell = 0; cell < layout.width(); cell++) {
            seen.add(EnumSet.noneOf(Kind.class));
        }
        Numbered row = next();
        for (int count = 0; row != null && count < SURVEYED_ROWS; count++, row = next()) {
            for (int i = 0; i < Math.min(layout.width(), row.cells().getCellCount()); i++) {
                Cell cell = row.cells().getCell(i);
                Kind kind = plain.kind(cell);
                if (kind != null && !cell.getText().equals(options.grid().nullString())) {
                    seen.get(i).add(kind);
                }
            }
        }
        boolean complete = onlyFile && row == null;
        return seen.stream().map(kinds -> type(kinds, complete)).toList();
    }

    private static ColumnType type(Set<Kind> kinds, boolean complete) {
        if (kinds.equals(Set.of(Kind.LONG, Kind.DECIMAL)) || (kinds.equals(Set.of(Kind.LONG)) && !complete)) {
            return ColumnType.ANY_DECIMAL;
        }
        if (kinds.equals(Set.of(Kind.DATE, Kind.TIMESTAMP))) {
            return ColumnType.TIMESTAMP;
        }
        return kinds.size() == 1 && !kinds.contains(Kind.STRING)
                ? ColumnType.of(kinds.iterator().next())
                : ColumnType.UNTYPED;
    }

    @Override
    public void start(Layout layout, Schema schema) {
        firstRow = layout.firstLine();
        columns = new CellText[layout.width()];
        Arrays.fill(columns, plain);
        int[] cells = layout.cellsOf(schema);
        for (int i = 0; i < cells.length; i++) {
            if (cells[i] >= 0) {
                columns[cells[i]] = new CellText(schema.column(i), formats);
            }
        }
    }

    @Override
    public boolean read(Cells into) {
        Numbered row = next();
        if (row != null) {
            send(row, Math.max(columns.length, usedWidth(row.cells())), into);
        }
        return row != null;
    }

    private void send(Numbered row, int width, Cells into) {
        into.begin(row.number());
        try {
            for (int i = 0; i < width; i++) {
                Cell cell = i < row.cells().getCellCount() ? row.cells().getCell(i) : null;
                if (cell != null
                        && cell.getFormula() != null
                        && cell.getValue() == null
                        && (book.uncomputed() || cell.getRawValue() == null)) {
                    throw new BadValueException("has a formula with no result in " + cell.getAddress()
                            + "; open the file in a spreadsheet and save it again");
                }
                char[] text = (i < columns.length ? columns[i] : plain).of(cell).toCharArray();
                into.add(text, 0, text.length, false);
            }
            into.end();
        } catch (BadValueException e) {
            List<String> texts = row.cells().stream()
                    .map(cell -> cell == null ? "" : cell.getText())
                    .toList();
            into.endBroken(e.reason(), String.join(NOTATION.delimiter(), texts));
        }
    }

    private static int usedWidth(Row row) {
        int width = row.getCellCount();
        while (width > 0 && isEmpty(row.getCell(width - 1))) {
            width--;
        }
        return width;
    }

    private static boolean isEmpty(@Nullable Cell cell) {
        return cell == null
                || (cell.getFormula() == null
                        && (cell.getValue() == null || cell.getValue().equals("")));
    }

    private @Nullable Numbered next() {
        while (!sampled.isEmpty()) {
            Numbered row = sampled.remove();
            if (row.number() >= firstRow) {
                return row;
            }
        }
        return nextOfSheet();
    }

    /** The next row that has anything in it. A row need not state its number. */
    private @Nullable Numbered nextOfSheet() {
        try {
            while (rest.hasNext()) {
                Row row = rest.next();
                number = Math.max(number + 1, row.getRowNum());
                if (number >= firstRow && usedWidth(row) > 0) {
                    return new Numbered(number, row);
                }
            }
            return null;
        } catch (RuntimeException e) {
            throw XlsxFiles.damaged(book.file(), e);
        }
    }

    @Override
    public void close() throws IOException {
        book.resources().close();
    }
}
