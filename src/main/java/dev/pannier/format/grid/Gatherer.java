package dev.pannier.format.grid;

import dev.pannier.format.ColumnNames;
import dev.pannier.rows.BadRow;
import dev.pannier.rows.Batch;
import dev.pannier.rows.BatchReader;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Place;
import dev.pannier.rows.Rejects;
import dev.pannier.rows.text.Utf8;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gathers one file's cells into batches of untyped text, leaving out blank rows and rejecting misshapen ones. */
final class Gatherer implements BatchReader, Cells {
    /** Ends a file that was written for MS-DOS. */
    private static final String END_OF_FILE_MARK = "\u001a";

    private final String file;
    private final Grid grid;
    private final Layout layout;
    private final int[] cellOfColumn;
    private final int[] unheaded;
    private final GridOptions options;
    private final Rejects rejects;
    private final int width;
    private final char[] nullString;

    /** Negative where there is no null string, so that no cell's length equals it. */
    private final int nullLength;

    private CellBlock block;
    private BytesVector[] cells;
    private int characters;
    private @Nullable BadRow bad;
    private boolean ended;

    // The record being read.
    private long line;
    private int count;
    private int recordLength;
    private final StringBuilder extraText = new StringBuilder();
    private boolean extraValues;

    Gatherer(String file, Grid grid, Layout layout, int[] cellOfColumn, GridOptions options, Rejects rejects) {
        this.file = file;
        this.grid = grid;
        this.layout = layout;
        this.cellOfColumn = cellOfColumn;
        this.options = options;
        this.rejects = rejects;
        width = layout.width();
        unheaded = IntStream.range(0, width)
                .filter(cell -> !layout.hasHeading(cell))
                .toArray();
        String spelledNull = options.nullString();
        nullString = spelledNull == null ? new char[0] : spelledNull.toCharArray();
        nullLength = spelledNull == null ? -1 : nullString.length;
        block = new CellBlock(width, null, grid.notation(), spelledNull);
        cells = block.cells;
    }

    /** A batch ends at a misshapen row, which is rejected after it, so that a file's first fault is the one reported. */
    @Override
    public @Nullable Batch next() throws IOException {
        if (bad != null) {
            rejects.reject(bad);
            bad = null;
        }
        if (ended) {
            return null;
        }
        while (!ended && bad == null && block.lines.size() < block.capacity && characters < Batch.TARGET_BYTES) {
            ended = !grid.read(this);
        }
        CellBlock full = block;
        if (ended && width == 1 && !options.keepBlankRows()) {
            dropLastEmptyLines();
        }
        block = new CellBlock(width, full, grid.notation(), options.nullString());
        cells = block.cells;
        characters = 0;
        return full.toBatch(file, cellOfColumn);
    }

    @Override
    public void begin(long newLine) {
        if (count > 0) {
            drop();
        }
        line = newLine;
    }

    @Override
    public void add(char[] text, int from, int length, boolean quoted) {
        int cell = count++;
        recordLength += quoted ? length + 1 : length;
        if (cell >= width || recordLength > Utf8.MAX_FIELD_LENGTH) {
            addExtra(new String(text, from, length), quoted);
            return;
        }
        if (quoted) {
            block.quoted.set(block.position(block.lines.size(), cell));
        }
        BytesVector values = cells[cell];
        if (length == nullLength
                && Arrays.equals(text, from, from + length, nullString, 0, length)
                && (!quoted || options.quotedNull())) {
            block.spelledNull.set(block.position(block.lines.size(), cell));
            values.addNull();
        } else if (length == 0 && !quoted && nullLength < 0) {
            values.addNull();
        } else {
            Utf8.write(text, from, length, values.nextValue());
            values.endValue();
        }
    }

    private void addExtra(String value, boolean quoted) {
        if (count > ColumnNames.MAX_COLUMNS || recordLength > Utf8.MAX_FIELD_LENGTH) {
            throw new PannierException(place(line) + ": the row is over the limit of " + ColumnNames.MAX_COLUMNS
                    + " fields or " + Utf8.MAX_FIELD_LENGTH + " characters; check delimiter and quote");
        }
        extraValues |= !value.isBlank();
        extraText.append(grid.notation().delimiter()).append(block.spell(value, quoted));
    }

    @Override
    public void end() {
        if (count == width && recordLength > 0 && unheaded.length == 0) {
            keep();
        } else {
            endUnusual();
        }
    }

    private void endUnusual() {
        int row = block.lines.size();
        if (isBlank(row)) {
            if (count == width) {
                rejects.passOver(place(line));
            }
            drop();
        } else if (count < width && !options.allowMissingColumns()) {
            endBroken(
                    shape("; correct the row, or set allowMissingColumns=true to read the rest as NULL"), rawText(row));
        } else if (!options.allowExtraColumns() && count > width && (extraValues || !layout.allowsPadding())) {
            endBroken(
                    shape(
                            "; quote a value that holds the delimiter, set trim=true if spaces precede its quotes, or set allowExtraColumns=true to drop the rest"),
                    rawText(row));
        } else if (!options.allowExtraColumns() && hasUnheadedValue(row)) {
            endBroken("has a value in a column that has no heading; give it one", rawText(row));
        } else {
            keep();
        }
    }

    /** In a file of one column an empty line is how NULL is written. */
    private boolean isBlank(int row) {
        if (count > 1 || width == 1) {
            boolean emptyLine = count <= 1 && recordLength == 0;
            return options.strict() ? emptyLine : recordLength == 0 && !emptyLine && !options.keepBlankRows();
        }
        return recordLength == 0
                || (!options.strict()
                        && rawText(row).replace(END_OF_FILE_MARK, "").isBlank());
    }

    /** Empty lines at the very end are left by editors far more often than they are values. */
    private void dropLastEmptyLines() {
        int first = block.lines.size();
        while (first > 0 && block.rawText(first - 1, 1).isEmpty()) {
            first--;
        }
        for (int row = first; row < block.lines.size(); row++) {
            block.dropped.set(row);
            rejects.passOver(place(block.lines.getLong(row)));
        }
    }

    private boolean hasUnheadedValue(int row) {
        return Arrays.stream(unheaded)
                .anyMatch(cell -> cell < count && !cells[cell].getString(row).isBlank());
    }

    private String shape(String advice) {
        return "has " + count + (count == 1 ? " field" : " fields") + " where " + width + (width == 1 ? " is" : " are")
                + " expected" + advice;
    }

    private String rawText(int row) {
        return block.rawText(row, Math.min(count, width)) + extraText;
    }

    @Override
    public void endBroken(String reason, String rawText) {
        bad = new BadRow(place(line), null, null, "the row " + reason, rawText);
        drop();
    }

    private void drop() {
        block.dropped.set(block.lines.size());
        keep();
    }

    private void keep() {
        for (int cell = count; cell < width; cell++) {
            cells[cell].addNull();
        }
        if (count > width) {
            extraText.setLength(0);
            extraValues = false;
        }
        block.lines.addLong(line);
        characters += recordLength;
        count = 0;
        recordLength = 0;
    }

    private Place place(long number) {
        return new Place(file, grid.notation().unit(), number);
    }

    @Override
    public void close() throws IOException {
        grid.close();
    }
}
