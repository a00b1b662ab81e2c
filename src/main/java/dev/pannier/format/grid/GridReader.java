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
import dev.pannier.rows.Spelling;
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
        Schema schema =
                declared != null ? declared : contents.find(this::columnsOf).orElseThrow(contents::noColumns);
        Batches text = Batches.of(asText(schema, false), contents.splits(content -> open(content, schema, rejects)));
        if (declared == null) {
            return text;
        }
        UnaryOperator<Batch> usual = Conversion.ofBatches(text.schema(), declared, ZoneOffset.UTC, rejects);
        UnaryOperator<Batch> wary = Conversion.ofBatches(asText(schema, true), declared, ZoneOffset.UTC, rejects);
        return text.map(declared, batch -> (continental.contains(batch.origin().source()) ? wary : usual).apply(batch));
    }

    private Optional<Schema> columnsOf(Input content) throws IOException {
        try (Grid grid = opener.open(content, null)) {
            List<Column> columns = new ArrayList<>();
            for (String name : new Layout(content.name(), grid, options.grid(), null).names()) {
                columns.add(new Column(name, ColumnType.UNTYPED, options.spelling()));
            }
            return columns.isEmpty() ? Optional.empty() : Optional.of(asText(new Schema(columns), isContinental(grid)));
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
            grid.start(layout);
            return new Gatherer(content.name(), grid, layout, cells, options.grid(), rejects);
        } catch (IOException | RuntimeException e) {
            grid.close();
            throw e;
        }
    }

    /** Files with decimal commas group thousands with points, and so may any that is separated by semicolons. */
    private boolean isContinental(Grid grid) {
        return options.spelling().decimalMark() == DecimalMark.USUAL
                && grid.notation().unit().equals("line")
                && (grid.sample().shows(DecimalMark.COMMA)
                        || (grid.notation().delimiter().equals(";")
                                && !grid.sample().shows(DecimalMark.POINT)));
    }

    private static Schema asText(Schema schema, boolean doubtful) {
        List<Column> columns = new ArrayList<>();
        for (Column column : schema.columns()) {
            Spelling spelling = column.spelling();
            columns.add(new Column(
                    column.name(),
                    ColumnType.UNTYPED,
                    doubtful ? spelling.withDecimalMark(DecimalMark.DOUBTFUL) : spelling));
        }
        return new Schema(columns);
    }
}
