package dev.pannier.topic;

import dev.pannier.rows.Batch;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.LongVector;
import dev.pannier.rows.Origin;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Place;
import dev.pannier.rows.Rejects;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Vector;
import dev.pannier.run.Count;
import dev.pannier.run.Reading;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Turns {@link Records} into rows of the columns that a survey found, and tombstones into deletes. Thread-safe. */
final class RecordDecoder {
    private final RecordOptions options;
    private final Survey survey;
    private final Schema schema;
    private final Map<Sorting.Layout, LayoutReader> readers = new ConcurrentHashMap<>();

    /** A record needs what a partial survey did not foresee. */
    static final class Unforeseen extends PannierException {
        private static final long serialVersionUID = 1L;

        Unforeseen(Place place) {
            super(place + " is unlike the first records");
        }
    }

    RecordDecoder(RecordOptions options, Survey survey) {
        this.options = options;
        this.survey = survey;
        this.schema = survey.schema();
    }

    Batch decode(Batch records, Reading reading) {
        Sorting sorting = new Sorting(options, records);
        sorting.unreadable().forEach(reading.rejects()::reject);
        if (sorting.skipped() > 0) {
            reading.tally().add(Count.READ, sorting.skipped());
            reading.tally().add(Count.FILTERED, sorting.skipped());
        }
        List<Part> parts = new ArrayList<>();
        for (Sorting.Pile pile : sorting.piles()) {
            parts.add(new Part(read(pile, reading.rejects()), pile.layout().part() != Sorting.Part.VALUE));
        }
        return parts.size() == 1 && !parts.getFirst().deletes ? parts.getFirst().rows : merge(records, parts);
    }

    private Batch read(Sorting.Pile pile, Rejects rejects) {
        Origin origin = pile.origin();
        Sorting.Layout layout = pile.layout();
        if (!foresees(layout)) {
            throw new Unforeseen(origin.place(0));
        }
        // Whether a plain object is bad, or only has a new key or type, takes the whole survey to tell.
        boolean undecided = survey.isPartial()
                && options.columns().isEmpty()
                && layout.fields().isEmpty();
        Rejects misfits = undecided
                ? row -> {
                    throw new Unforeseen(row.place());
                }
                : rejects;
        return readers.computeIfAbsent(layout, this::newReader).read(pile.objects(), origin, misfits);
    }

    private boolean foresees(Sorting.Layout layout) {
        boolean value = layout.part() == Sorting.Part.VALUE;
        if (!value && !survey.hasDeletes()) {
            return false;
        }
        return options.columns().isPresent()
                || layout.fields().stream()
                        .map(ConnectSchema.Field::column)
                        .allMatch(own -> schema.columns().stream()
                                .anyMatch(column -> column.name().equals(own.name())
                                        && (!value
                                                || Survey.holding(column.type(), own.type())
                                                        .equals(column.type()))));
    }

    private LayoutReader newReader(Sorting.Layout layout) {
        return options.columns().isPresent()
                ? new LayoutReader(options, layout, schema)
                : new LayoutReader(options, layout, survey.columnsOf(layout), schema);
    }

    /** Puts the rows of several piles back in the order of their offsets. */
    private Batch merge(Batch records, List<Part> parts) {
        List<Vector> columns = schema.columns().stream()
                .map(column -> Vector.of(column.type(), records.size()))
                .toList();
        LongVector deletes = new LongVector(ColumnType.BOOLEAN, records.size());
        int[] kept = new int[records.size()];
        for (int row = 0; row < records.size(); row++) {
            long offset = records.origin().place(row).number();
            for (Part part : parts) {
                if (part.next < part.rows.size()
                        && part.rows.origin().place(part.next).number() == offset) {
                    for (int i = 0; i < columns.size(); i++) {
                        columns.get(i).addFrom(part.rows.column(i), part.next);
                    }
                    part.next++;
                    kept[deletes.size()] = row;
                    deletes.addLong(part.deletes ? 1 : 0);
                }
            }
        }
        Origin origin =
                records.withColumns(List.of()).select(kept, deletes.size()).origin();
        return new Batch(columns, origin.withDeletes(deletes));
    }

    /** The rows of one pile, and how many of them have been merged. */
    private static final class Part {
        private final Batch rows;
        private final boolean deletes;
        private int next;

        Part(Batch rows, boolean deletes) {
            this.rows = rows;
            this.deletes = deletes;
        }
    }
}
