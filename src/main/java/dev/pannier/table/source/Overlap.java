package dev.pannier.table.source;

import dev.pannier.rows.Batch;
import dev.pannier.rows.Vector;
import dev.pannier.table.source.Position.Checkpoint;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a poll from some position must look at, and how that position moves on. The floor rises to a value only
 * when every transaction that could still commit a row below it has ended, or has outlasted the look-back unseen.
 */
record Overlap(List<Cursor> cursor, Position position, Duration lookBack) {
    /** Up to this many rows cost next to nothing to read again. */
    static final int FEW_ROWS = 2500;

    private static final int MOST_CHECKPOINTS = 12;

    /** When a read took place: it began after {@code activity}, and had ended at {@code end}. */
    record Occasion(Activity activity, Instant end) {}

    private Cursor first() {
        return cursor.getFirst();
    }

    /** Statements that find every row of the overlap, and perhaps a few more. */
    List<Select> selects(Relation relation) {
        ReadDialect dialect = relation.dialect();
        Object floor = position.floor();
        if (relation.placingCursor().isPresent()) {
            return List.of(relation.asWritten((name, values) -> dialect.parameter(parameter(name), values)));
        }
        List<Field> order = cursor.stream().map(Cursor::field).toList();
        if (floor == null && position.full().isEmpty()) {
            return List.of(relation.ordered(order, Optional.empty()));
        }
        List<Relation.Condition> conditions = new ArrayList<>();
        dialect.outOfOrder(first().field()).ifPresent(conditions::add);
        Object from = floor == null ? first().lowest() : floor;
        for (Span span : position.full()) {
            if (span.first() > (Long) from) {
                Relation.Condition lower = dialect.atLeast(first().field(), from);
                conditions.add((column, values) -> lower.apply(column, values) + " AND " + column + " < "
                        + dialect.parameter(span.first(), values));
            }
            from = span.last() + 1;
        }
        conditions.add(dialect.atLeast(first().field(), from));
        return conditions.stream()
                .map(condition -> relation.ordered(order, Optional.of(condition)))
                .toList();
    }

    private Object parameter(String name) {
        Cursor column = cursor.stream()
                .filter(candidate -> candidate.field().name().equalsIgnoreCase(name))
                .findFirst()
                .orElse(first());
        Object floor = position.floor();
        return column.equals(first()) && floor != null ? column.justBelow(floor) : column.lowest();
    }

    /** Which of the batch's rows lie in the overlap. One whose cursor is NULL always does. */
    IntPredicate holds(Batch batch) {
        List<Vector> values =
                cursor.stream().map(column -> column.values(batch)).toList();
        return row -> {
            Object value = values.getFirst().get(row);
            return value == null || (isAboveFloor(value) && !isFull(value) && isPastStart(values, row));
        };
    }

    private boolean isAboveFloor(Object value) {
        return position.floor() == null || first().isOpaque() || Cursor.compare(value, position.floor()) >= 0;
    }

    private boolean isFull(Object value) {
        for (Span span : position.full()) {
            if (span.contains((Long) value)) {
                return true;
            }
        }
        return false;
    }

    private boolean isPastStart(List<Vector> values, int row) {
        for (int i = 0; i < position.after().size(); i++) {
            Object value = values.get(i).get(row);
            int order =
                    value == null ? 1 : Cursor.compare(value, position.after().get(i));
            if (order != 0) {
                return order > 0 || (i == 0 && first().isOpaque());
            }
        }
        return position.after().isEmpty();
    }

    /** The overlap of the next poll, if all that this one has found is sent. */
    Overlap next(Scan scan, Occasion occasion) {
        Activity activity = occasion.activity();
        List<Checkpoint> waiting = new ArrayList<>(position.checkpoints());
        Object high = position.high();
        Object found = scan.high();
        if (found != null && (high == null || isBeyond(found, high))) {
            high = found;
            Instant longAgo = activity.time().minus(lookBack);
            boolean afterAPause =
                    waiting.stream().noneMatch(checkpoint -> checkpoint.time().isAfter(longAgo));
            if (first().isTime() && scan.rows() > FEW_ROWS && afterAPause) {
                // Whatever was stamped a look-back before the newest row was stamped a look-back ago.
                Duration span = lookBack.plus(Duration.between(activity.time(), occasion.end()));
                add(waiting, new Checkpoint(first().minus(high, span), longAgo, -1));
            }
            add(waiting, new Checkpoint(high, occasion.end(), -1));
        }
        Object floor = position.floor();
        List<Checkpoint> left = new ArrayList<>();
        for (Checkpoint checkpoint : waiting) {
            Checkpoint aged = age(checkpoint, activity);
            if (isSettled(aged, activity)) {
                Object raised = first().floorAfter(aged.value());
                floor = floor == null || isBeyond(raised, floor) ? raised : floor;
            } else {
                left.add(aged);
            }
        }
        return movedTo(floor, high, left, scan);
    }

    /** An opaque value was found past the other by the database's own order. */
    private boolean isBeyond(Object value, Object other) {
        int order = Cursor.compare(value, other);
        return first().isOpaque() ? order != 0 : order > 0;
    }

    /** Dropping a checkpoint only keeps the overlap open for longer. */
    private void add(List<Checkpoint> checkpoints, Checkpoint next) {
        int count = checkpoints.size();
        boolean crowded = count >= 2
                && checkpoints.get(count - 2).time().plus(lookBack.dividedBy(4)).isAfter(next.time());
        if (crowded || count >= MOST_CHECKPOINTS) {
            checkpoints.remove(count - 1);
        }
        checkpoints.add(next);
    }

    /** A transaction gets its id with its first write, which the look-back leaves it time for. */
    private Checkpoint age(Checkpoint checkpoint, Activity activity) {
        boolean ripe =
                checkpoint.writers() < 0 && !checkpoint.time().plus(lookBack).isAfter(activity.time());
        return ripe ? new Checkpoint(checkpoint.value(), checkpoint.time(), activity.nextId()) : checkpoint;
    }

    private static boolean isSettled(Checkpoint checkpoint, Activity activity) {
        return checkpoint.writers() >= 0
                && checkpoint.writers() <= activity.oldestId()
                && !activity.time().minus(activity.oldestAge()).isBefore(checkpoint.time());
    }

    private Overlap movedTo(@Nullable Object floor, @Nullable Object high, List<Checkpoint> checkpoints, Scan scan) {
        List<Span> full = new ArrayList<>(position.full());
        full.addAll(scan.fullSpans());
        List<Object> after = position.after();
        if (floor != null) {
            full.removeIf(span -> span.last() < (Long) floor);
            checkpoints.removeIf(checkpoint -> !first().isOpaque() && Cursor.compare(checkpoint.value(), floor) < 0);
            after = after.isEmpty() || isBeyond(floor, after.getFirst()) ? List.of() : after;
        }
        // A span that is dropped must be a new one, whose rows this poll has read and can put in the ledger.
        List<Span> kept = full.stream()
                .limit(Scan.MOST_SPANS)
                .sorted(Comparator.comparingLong(Span::first))
                .toList();
        return new Overlap(cursor, new Position(floor, high, checkpoints, kept, after, scan.isTied()), lookBack);
    }
}
