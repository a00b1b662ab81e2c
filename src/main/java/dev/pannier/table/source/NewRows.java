package dev.pannier.table.source;

import dev.pannier.rows.Batch;
import dev.pannier.rows.Batches;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Spool;
import dev.pannier.rows.Vector;
import dev.pannier.run.Extract;
import dev.pannier.run.Ledger;
import dev.pannier.run.Reading;
import dev.pannier.run.Repeat;
import dev.pannier.run.Source;
import dev.pannier.table.source.Comparison.Edits;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.function.Supplier;

/** {@code read=new}: reads the {@link Overlap}, and sends those of its rows that the ledger does not have. */
final class NewRows implements Poll {
    private static final Duration NEXT_SECOND = Duration.ofMillis(1050);

    private final ReadMode.New options;
    private final ZoneId zone;
    private final Supplier<Snapshot> database;

    /** By the key of a read, so that sinks which share it also agree on when it was, and so keep the same position. */
    private final Map<String, Activity> began = new ConcurrentHashMap<>();

    private final Map<String, Instant> ended = new ConcurrentHashMap<>();

    /** The overlap's rows as of one snapshot. */
    private record Found(Relation relation, Overlap overlap, Spool rows, Scan scan, Overlap.Occasion occasion) {
        Cursor cursor() {
            return overlap.cursor().getFirst();
        }
    }

    /** Rows above the value wait for the next poll, unless they are so far above that they would wait for years. */
    private record Ceiling(Object value, Instant time) {
        IntPredicate admits(Cursor cursor, Batch batch) {
            Vector values = cursor.values(batch);
            Object future = cursor.latestPossible(time).orElseThrow();
            return row -> {
                Object own = values.get(row);
                return own == null || Cursor.compare(own, value) <= 0 || Cursor.compare(own, future) > 0;
            };
        }
    }

    NewRows(ReadMode.New options, ZoneId zone, Supplier<Snapshot> database) {
        this.options = options;
        this.zone = zone;
        this.database = database;
    }

    @Override
    public Relation inspect(Snapshot snapshot) {
        Relation relation = snapshot.begin(options.cursor(), options.keys());
        overlap(relation, options.startAfter());
        return relation;
    }

    @Override
    public Extract open(Reading reading) throws IOException {
        Ledger ledger = reading.ledger();
        Optional<String> position = reading.position(Source.ONLY_SLOT)
                .filter(text -> !text.isEmpty())
                .or(options::startAfter);
        return Difference.search(resources -> {
            Found found = read(reading, position, Optional.empty());
            resources.add(found.rows());
            Object high = found.scan().high();
            Instant time = found.occasion().activity().time();
            // A row changed again within its second would look the same, so that second has to be over first.
            if (high != null
                    && !high.equals(found.overlap().position().high())
                    && edits(found, reading) == Edits.IGNORED
                    && found.cursor().mayBeTheSameSecond(high, time)) {
                pauseUntil(found.occasion().end().plus(NEXT_SECOND));
                found = read(reading, position, Optional.of(new Ceiling(high, time)));
                resources.add(found.rows());
            }
            Comparison comparison = resources.add(new Comparison(ledger, fingerprint(found), edits(found, reading)));
            if (position.filter(Position::isStored).isPresent()) {
                comparison.recall();
            } else {
                comparison.disregardLedger();
            }
            return compare(found, comparison, reading, resources);
        });
    }

    private Overlap overlap(Relation relation, Optional<String> position) {
        List<Cursor> listed = relation.indexesOf(options.cursor(), "cursor").stream()
                .map(index -> new Cursor(relation.fields().get(index), index))
                .toList();
        List<Cursor> cursor = listed.stream()
                .sorted(Comparator.comparing(column -> !column.isTime()))
                .toList();
        return new Overlap(
                cursor,
                position.map(text -> Position.isStored(text)
                                ? Position.read(text, cursor)
                                : Position.after(text, listed, cursor, zone))
                        .orElse(Position.BEGINNING),
                options.lookBack().orElseGet(cursor.getFirst()::usualLookBack));
    }

    private Found read(Reading reading, Optional<String> position, Optional<Ceiling> ceiling) throws IOException {
        try (Snapshot snapshot = database.get()) {
            // On a first poll, one running transaction would keep the whole table in the overlap.
            Activity activity =
                    snapshot.activity(position.isEmpty() ? Activity.Patience.BRIEF : Activity.Patience.NONE);
            Relation relation = snapshot.begin(options.cursor(), options.keys());
            Overlap overlap = overlap(relation, position);
            List<Select> selects = overlap.selects(relation);
            String key = snapshot.keyOf(selects) + ceiling;
            Batches all = reading.shared(key, () -> {
                began.put(key, activity);
                ended.remove(key);
                return snapshot.read(selects);
            });
            Activity atStart = began.getOrDefault(key, activity);
            Cursor first = overlap.cursor().getFirst();
            Batches wanted = all.map(all.schema(), batch -> {
                IntPredicate held = overlap.holds(batch);
                return batch.filter(
                        ceiling.map(top -> held.and(top.admits(first, batch))).orElse(held));
            });
            Scan scan = scan(relation, first, ceiling.map(Ceiling::time).orElse(atStart.time()));
            Spool rows = Spooling.of(wanted, scan);
            Instant end = ended.computeIfAbsent(key, _ -> Instant.now());
            return new Found(relation, overlap, rows, scan, new Overlap.Occasion(atStart, end));
        }
    }

    private static Scan scan(Relation relation, Cursor cursor, Instant time) {
        boolean ordered = relation.placingCursor().isEmpty();
        boolean mayBeUnique = relation.keys().isEmpty()
                || relation.keys().equals(List.of(cursor.field().name()));
        return new Scan(cursor, cursor.latestPossible(time), ordered && mayBeUnique, ordered && cursor.isOpaque());
    }

    /**
     * A row that changes while its cursor stands still is the same row, and sending it again would duplicate it. Without
     * keys, though, only their values tell apart the rows of one time.
     */
    private static Edits edits(Found found, Reading reading) {
        boolean identified =
                !found.relation().keys().isEmpty() || found.overlap().cursor().size() > 1;
        boolean manyShareAValue =
                found.scan().isTied() || found.overlap().position().tied();
        if (!identified && (found.cursor().isTime() || manyShareAValue)) {
            return Edits.MAKE_ANOTHER_ROW;
        }
        return reading.repeat() == Repeat.HARMLESS && found.cursor().isTime() ? Edits.SENT : Edits.IGNORED;
    }

    /** The faults are part of the key, so that a rejected row is another row once it is corrected. */
    private static Fingerprint fingerprint(Found found) {
        Relation relation = found.relation();
        Set<Integer> key = new LinkedHashSet<>();
        found.overlap().cursor().forEach(column -> key.add(column.index()));
        key.addAll(relation.indexesOf(relation.keys(), "keys"));
        key.add(relation.fields().size());
        return new Fingerprint(relation.schemaWithFaults(), List.copyOf(key));
    }

    private Extract compare(Found found, Comparison comparison, Reading reading, Difference.Resources resources)
            throws IOException {
        Overlap next = found.overlap().next(found.scan(), found.occasion());
        Bookmark bookmark = new Bookmark(next.cursor(), next.position().high());
        Batches read = found.rows().batches();
        read.map(read.schema(), bookmark::see).drain(comparison.writer(next::holds));
        reading.tally().bookmark(bookmark.values(found.relation().indexesOf(options.cursor(), "cursor")));
        comparison.matchRows();
        String position = next.position().write(next.cursor());
        // Without a commit of no rows, a large overlap would be read again for as long as the table stayed quiet.
        boolean worthStoring = found.scan().rows() > Overlap.FEW_ROWS
                && !position.equals(found.overlap().position().write(next.cursor()));
        if (!comparison.hasRowsToSend() && !worthStoring) {
            return Extract.NOTHING;
        }
        Relation relation = found.relation();
        noteHiddenNulls(relation, found.cursor(), reading);
        Batches rows = comparison.toSend(found.rows().batches());
        return new Difference(
                Faults.reject(rows, relation.output().size(), reading.rejects()), comparison, position, resources);
    }

    private static void noteHiddenNulls(Relation relation, Cursor cursor, Reading reading) {
        if (cursor.field().nullable()
                && relation.placingCursor().filter(query -> !query.mindsNulls()).isPresent()) {
            String name = cursor.field().name();
            reading.tally()
                    .note("the query leaves out any row whose " + name + " is NULL; add OR " + name + " IS NULL");
        }
    }

    private static void pauseUntil(Instant time) {
        try {
            Thread.sleep(Math.max(0, Duration.between(Instant.now(), time).toMillis()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new PannierException("the run was stopped", e);
        }
    }
}
