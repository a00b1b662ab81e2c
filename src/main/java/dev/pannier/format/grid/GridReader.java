package dev.pannier.format.grid;

import dev.pannier.format.Contents;
import dev.pannier.format.Input;
import dev.pannier.format.ReadOptions;
import dev.pannier.rows.Batch;
import dev.pannier.rows.BatchReader;
import dev.pannier.rows.Batches;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Rejects;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Spelling.DecimalMark;
import dev.pannier.rows.text.Conversion;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/** Reads files of records and cells. A split only gathers text; typing it is left to a mapper, which runs in parallel. */
public final class GridReader {
    private final ReadOptions options;
    private final Grid.Opener opener;

    /** The files in which {@code 1.234} may be over a thousand. */
    private final Set<String> continental = ConcurrentHashMap.newKeySet();

    public GridReader(ReadOptions options, Grid.Opener opener) {
        this.options = options;
        this.opener = opener;
    }

    public Batches read(Contents contents, Rejects rejects) throws IOException {
        Schema declared = options.columns();
        Schema schema = declared != null
                ? declared
                : contents.find(content -> columnsOf(content, contents.isOneFile()))
                        .orElseThrow(contents::noColumns);
        Batches text = Batches.of(asText(schema), contents.splits(content -> open(content, schema, rejects)));
        UnaryOperator<Batch> usual = Conversion.ofBatches(text.schema(), schema, ZoneOffset.UTC, rejects);
        UnaryOperator<Batch> wary = Conversion.ofBatches(doubtful(text.schema()), schema, ZoneOffset.UTC, rejects);
        return text.map(schema, batch -> (continental.contains(batch.origin().source()) ? wary : usual).apply(batch));
    }

    private Optional<Schema> columnsOf(Input content, boolean onlyFile) throws IOException {
        try (Grid grid = opener.open(content, null)) {
            Layout layout = new Layout(content.name(), grid, options.grid(), null);
            List<String> names = layout.names();
            List<ColumnType> types = grid.survey(layout, onlyFile);
            List<Column> columns = new ArrayList<>();
            for (int cell = 0; cell < layout.width(); cell++) {
                if (layout.hasHeading(cell)) {
                    columns.add(new Column(names.get(columns.size()), types.get(cell), options.spelling()));
                }
            }
            Schema schema = new Schema(columns);
            return columns.isEmpty() ? Optional.empty() : Optional.of(isContinental(grid) ? doubtful(schema) : schema);
        }
    }

    private BatchReader open(Input content, Schema schema, Rejects rejects) throws IOException {
        Grid grid = opener.open(content, schema);
        try {
            Layout layout = new Layout(content.name(), grid, options.grid(), schema);
            int[] cells = layout.cellsOf(schema);
            if (options.columns() == null) {
                layout.requireNoOthers(cells);
            }
            if (isContinental(grid)) {
                continental.add(content.name());
            }
            grid.start(layout, schema);
            return new Gatherer(content.name(), grid, layout, cells, options.grid(), rejects);
        } catch (IOException | RuntimeException e) {
            grid.close();
            throw e;
        }
    }

    /**
     * Files with decimal commas group thousands with points, and so may any that is separated by semicolons. Between
     * commas, though, a quoted {@code 1,5} may as well be a list.
     */
    private boolean isContinental(Grid grid) {
        if (options.spelling().decimalMark() != DecimalMark.USUAL) {
            return false;
        }
        String delimiter = grid.notation().delimiter();
        Sample sample = grid.sample();
        return sample.shows(DecimalMark.COMMA)
                ? !delimiter.equals(",") || grid.notation().quote().isEmpty() || !sample.shows(DecimalMark.POINT)
                : delimiter.equals(";") && !sample.shows(DecimalMark.POINT);
    }

    private static Schema asText(Schema schema) {
        return new Schema(schema.columns().stream()
                .map(column -> new Column(column.name(), ColumnType.UNTYPED, column.spelling()))
                .toList());
    }

    private static Schema doubtful(Schema schema) {
        return new Schema(schema.columns().stream()
                .map(column -> new Column(
                        column.name(), column.type(), column.spelling().withDecimalMark(DecimalMark.DOUBTFUL)))
                .toList());
    }
}
