package dev.pannier.topic;

import dev.pannier.rows.BadRow;
import dev.pannier.rows.BadValueException;
import dev.pannier.rows.Batch;
import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Origin;
import dev.pannier.rows.text.JsonText;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sorts a batch of records into piles of JSON objects that are each read in one way. */
final class Sorting {
    /** The column of an envelope whose payload is a single value. */
    private static final String VALUE_COLUMN = "value";

    private final RecordOptions options;
    private final Batch batch;
    private final Records records;
    private final Envelopes envelopes = new Envelopes();
    private final Map<Layout, Pile> piles = new LinkedHashMap<>();
    private final List<BadRow> unreadable = new ArrayList<>();
    private @Nullable Pile lastPile;
    private int skipped;

    /**
     * What the objects of a pile have in common.
     *
     * @param fields those of their envelope; none if they came without
     */
    record Layout(Part part, List<ConnectSchema.Field> fields) {}

    /** Where an object came from. All but a value stand for a delete. */
    enum Part {
        VALUE,
        KEY,
        /** A key that is one value, which is text whatever its column's type. */
        BARE_KEY,
        /** A key in plain JSON, whatever the topic's format. */
        PLAIN_KEY
    }

    /** Objects, with the rows of the batch that they came from. */
    final class Pile {
        private final Layout layout;
        private final BytesVector objects;
        private int[] rows;

        private Pile(Layout layout) {
            this.layout = layout;
            int capacity = piles.isEmpty() ? batch.size() : 16;
            objects = new BytesVector(ColumnType.STRING, capacity, capacity * 128);
            rows = new int[capacity];
        }

        private Pile(Layout layout, BytesVector wholeBatch) {
            this.layout = layout;
            objects = wholeBatch;
            rows = new int[0];
        }

        Layout layout() {
            return layout;
        }

        BytesVector objects() {
            return objects;
        }

        Origin origin() {
            return objects.size() == batch.size()
                    ? batch.origin()
                    : batch.withColumns(List.of()).select(rows, objects.size()).origin();
        }

        private void end(int row) {
            if (objects.size() == rows.length) {
                rows = Arrays.copyOf(rows, rows.length * 2);
            }
            rows[objects.size()] = row;
            objects.endValue();
        }
    }

    Sorting(RecordOptions options, Batch batch) {
        this.options = options;
        this.batch = batch;
        this.records = Records.of(batch);
        if (isAllPlain()) {
            Layout plain = new Layout(Part.VALUE, List.of());
            piles.put(plain, new Pile(plain, records.values()));
            return;
        }
        for (int row = 0; row < batch.size(); row++) {
            try {
                if (records.values().isNull(row) || !addValue(row)) {
                    addTombstone(row);
                }
            } catch (BadValueException e) {
                BytesVector text = records.values().isNull(row) ? records.keys() : records.values();
                unreadable.add(new BadRow(
                        batch.origin().place(row), null, null, "the record " + e.reason(), text.getString(row)));
            }
        }
    }

    /** True if the values are the objects just as they are, and so need no copying. */
    private boolean isAllPlain() {
        BytesVector values = records.values();
        boolean plain =
                !options.is(RecordFormat.CONNECT_JSON) && records.hints().totalBytes() == 0;
        for (int row = 0; plain && row < values.size(); row++) {
            plain = !values.isNull(row) && !Envelopes.mayBeOne(values.array(), values.start(row), values.end(row));
        }
        return plain && values.size() > 0;
    }

    Collection<Pile> piles() {
        return piles.values();
    }

    List<BadRow> unreadable() {
        return unreadable;
    }

    /** How many tombstones were left out because the route says so. */
    int skipped() {
        return skipped;
    }

    /** False for an envelope with a null payload, which is a tombstone too. */
    private boolean addValue(int row) {
        BytesVector values = records.values();
        if (!isEnvelope(values, row)) {
            if (options.is(RecordFormat.CONNECT_JSON)) {
                throw new BadValueException("is not an envelope of schema and payload, as format=connect-json says");
            }
            addObject(pile(Part.VALUE, List.of()), row, values.start(row), values.end(row));
        } else if (envelopes.payloadIsNull(values.array())) {
            return false;
        } else if (holdsOneValue()) {
            addSingleValue(Part.VALUE, VALUE_COLUMN, values, row);
        } else {
            addObject(pile(Part.VALUE, envelopes.fields()), row, envelopes.payloadStart(), envelopes.payloadEnd());
        }
        return true;
    }

    private boolean isEnvelope(BytesVector text, int row) {
        try {
            return (options.format().isEmpty() || options.is(RecordFormat.CONNECT_JSON))
                    && envelopes.open(text.array(), text.start(row), text.end(row));
        } catch (BadValueException notConnects) {
            if (options.format().isPresent()) {
                throw notConnects;
            }
            return false;
        }
    }

    private boolean holdsOneValue() {
        return envelopes.fields().size() == 1
                && envelopes.fields().getFirst().column().name().isEmpty();
    }

    /** The hint's keys join the object's own, so that the two stay together when rows are rejected. */
    private void addObject(Pile pile, int row, int from, int to) {
        byte[] text = records.values().array();
        BytesVector hints = records.hints();
        ByteBuilder out = pile.objects.nextValue();
        if (hints.end(row) > hints.start(row) && to > from && text[to - 1] == '}' && options.decodes(pile.layout)) {
            out.write(text, from, to - from - 1);
            out.write(',');
            out.write(hints.array(), hints.start(row) + 1, hints.end(row) - hints.start(row) - 1);
        } else {
            out.write(text, from, to - from);
        }
        pile.end(row);
    }

    private void addSingleValue(Part part, String name, BytesVector text, int row) {
        ConnectSchema.Field field = envelopes.fields().getFirst();
        Pile pile = pile(part, List.of(new ConnectSchema.Field(field.column().named(name), field.scale())));
        ByteBuilder out = openObject(pile, name);
        out.write(text.array(), envelopes.payloadStart(), envelopes.payloadEnd() - envelopes.payloadStart());
        out.write('}');
        pile.end(row);
    }

    private void addTombstone(int row) {
        BytesVector keys = records.keys();
        if (options.tombstones() == RecordOptions.Tombstones.SKIP) {
            skipped++;
        } else if (!records.hints().isNull(row)) {
            add(pile(Part.PLAIN_KEY, List.of()), records.hints(), row);
        } else if (keys.isNull(row)) {
            throw new BadValueException("has neither a key nor a value");
        } else if (!isEnvelope(keys, row)) {
            addPlainKey(keys, row);
        } else if (holdsOneValue()) {
            addSingleValue(Part.KEY, keyColumn(), keys, row);
        } else {
            Pile pile = pile(Part.KEY, envelopes.fields());
            pile.objects
                    .nextValue()
                    .write(keys.array(), envelopes.payloadStart(), envelopes.payloadEnd() - envelopes.payloadStart());
            pile.end(row);
        }
    }

    /** A bare key is text for its column to type; one in quotes is a JSON string already. */
    private void addPlainKey(BytesVector keys, int row) {
        String key = keys.getString(row);
        if (key.stripLeading().startsWith("{")) {
            add(pile(Part.KEY, List.of()), keys, row);
            return;
        }
        String name = keyColumn();
        Pile pile = pile(Part.BARE_KEY, List.of());
        ByteBuilder out = openObject(pile, name);
        if (key.length() > 1 && key.startsWith("\"") && key.endsWith("\"")) {
            out.write(keys.array(), keys.start(row), keys.end(row) - keys.start(row));
        } else {
            JsonText.writeString(keys.array(), keys.start(row), keys.end(row), out);
        }
        out.write('}');
        pile.end(row);
    }

    private String keyColumn() {
        return options.key()
                .orElseThrow(() -> new BadValueException("is a tombstone whose key does not name its column;"
                        + " set key to that column on the source, or tombstones=skip"));
    }

    private static ByteBuilder openObject(Pile pile, String name) {
        ByteBuilder out = pile.objects.nextValue();
        byte[] text = name.getBytes(StandardCharsets.UTF_8);
        out.write('{');
        JsonText.writeString(text, 0, text.length, out);
        out.write(':');
        return out;
    }

    private static void add(Pile pile, BytesVector text, int row) {
        pile.objects.nextValue().write(text.array(), text.start(row), text.end(row) - text.start(row));
        pile.end(row);
    }

    @SuppressWarnings("ReferenceEquality") // Only a short cut, past comparing every field for every record.
    private Pile pile(Part part, List<ConnectSchema.Field> fields) {
        if (lastPile == null || lastPile.layout.part() != part || lastPile.layout.fields() != fields) {
            lastPile = piles.computeIfAbsent(new Layout(part, fields), Pile::new);
        }
        return lastPile;
    }
}
