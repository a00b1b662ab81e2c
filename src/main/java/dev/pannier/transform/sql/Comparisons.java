package dev.pannier.transform.sql;

import dev.pannier.rows.BytesVector;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ColumnType.Kind;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.DecimalVector;
import dev.pannier.rows.TimestampVector;
import dev.pannier.rows.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Comparisons, with SQL's rules for NULL. Text is ordered by code point. */
final class Comparisons {
    private static final Pattern ISO_DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d([ T]\\d\\d:\\d\\d.*)?");

    /** Compares two values of one kind, neither of them NULL. */
    @FunctionalInterface
    private interface Order {
        int compare(Vector left, int leftRow, Vector right, int rightRow);
    }

    private final Types types;

    Comparisons(Types types) {
        this.types = types;
    }

    Term equal(Term left, Term right) {
        return compare(comparable(List.of(left, right)), sign -> sign == 0);
    }

    /** {@code wanted} is given the sign of the comparison. */
    Term ordered(Term left, Term right, IntPredicate wanted) {
        refuseUntypedOrder(List.of(left, right));
        return compare(comparable(List.of(left, right)), wanted);
    }

    private static Term compare(List<Term> sides, IntPredicate wanted) {
        Order order = order(sides.get(0).kind());
        boolean[] answers = {wanted.test(-1), wanted.test(0), wanted.test(1)};
        return Term.strict(
                ColumnType.BOOLEAN,
                (in, row, out) -> Term.answer(out, answers[Integer.signum(order.compare(in[0], row, in[1], row)) + 1]),
                sides.get(0),
                sides.get(1));
    }

    Term distinct(Term left, Term right) {
        List<Term> sides = comparable(List.of(left, right));
        Order order = order(sides.get(0).kind());
        Term.Kernel differ = (in, row, out) -> Term.answer(
                out,
                (in[0].isNull(row) || in[1].isNull(row))
                        ? in[0].isNull(row) != in[1].isNull(row)
                        : order.compare(in[0], row, in[1], row) != 0);
        return Term.call(ColumnType.BOOLEAN, differ, sides, 0);
    }

    /** A list of constants is sorted once and searched, so that a long one costs little more than a short one. */
    Term in(Term value, List<Term> list) {
        if (!list.stream().allMatch(Term::isConstant)) {
            return list.stream()
                    .map(item -> equal(value, item))
                    .reduce(Logic::or)
                    .orElseThrow();
        }
        List<Term> all =
                comparable(Stream.concat(Stream.of(value), list.stream()).toList());
        Order order = order(all.getFirst().kind());
        Vector[] sorted = all.stream()
                .skip(1)
                .map(item -> Objects.requireNonNull(item.constant()))
                .filter(item -> !item.isNull(0))
                .sorted((left, right) -> order.compare(left, 0, right, 0))
                .toArray(Vector[]::new);
        boolean holdsNull = sorted.length < list.size();
        Term.Kernel search = (in, row, out) -> {
            boolean found = contains(sorted, order, in[0], row);
            if (!found && holdsNull) {
                out.addNull();
            } else {
                Term.answer(out, found);
            }
        };
        return Term.strict(ColumnType.BOOLEAN, search, all.getFirst());
    }

    private static boolean contains(Vector[] sorted, Order order, Vector values, int row) {
        int low = 0;
        int high = sorted.length - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            int sign = order.compare(sorted[middle], 0, values, row);
            if (sign == 0) {
                return true;
            } else if (sign < 0) {
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return false;
    }

    /** GREATEST for a direction of 1 and LEAST for -1. Both pass over NULLs. */
    Term extreme(List<Term> terms, int direction) {
        refuseUntypedOrder(terms);
        ColumnType type = Types.common(terms);
        Order order = order(type.kind());
        Term.Kernel pick = (in, row, out) -> {
            Vector best = in[0];
            for (Vector next : in) {
                if (best.isNull(row) || (!next.isNull(row) && order.compare(next, row, best, row) * direction > 0)) {
                    best = next;
                }
            }
            out.addFrom(best, row);
        };
        return Term.call(type, pick, types.convert(terms, type), 0);
    }

    private static void refuseUntypedOrder(List<Term> terms) {
        if (terms.size() > 1 && terms.stream().allMatch(Term::isUntypedInput)) {
            String first = terms.get(0).name();
            throw new ConfigurationException(
                    "sql orders " + first + " and " + terms.get(1).name()
                            + ", which have no types, and as text 9 would come after 10. Declare them in columns, or write CAST("
                            + first + " AS decimal), or AS timestamp, or AS string");
        }
    }

    /** Converts no more than it must: text of any kind compares as it is, and so do decimals of any size. */
    private List<Term> comparable(List<Term> terms) {
        ColumnType type = comparedAs(terms);
        return terms.stream()
                .map(term -> term.kind() == type.kind()
                        ? term
                        : type.kind() == Kind.TIMESTAMP ? types.timestamp(term) : types.convert(term, type))
                .toList();
    }

    /** Untyped input that meets a date is read as a timestamp, so that it may have a time of day. */
    private static ColumnType comparedAs(List<Term> terms) {
        ColumnType common = Types.common(terms);
        List<Term> others = terms.stream()
                .filter(term -> !term.isUntypedInput() && !term.isBareNull())
                .toList();
        boolean meetsDates =
                !others.isEmpty() && others.stream().allMatch(term -> Types.isMoment(term) || isQuotedDate(term));
        if (meetsDates && terms.stream().anyMatch(Term::isUntypedInput)) {
            return common.kind() == Kind.INSTANT ? common : ColumnType.TIMESTAMP;
        } else if (common.kind() == Kind.DATE && terms.stream().anyMatch(Comparisons::isQuotedDate)) {
            return ColumnType.TIMESTAMP;
        }
        return common.kind() == Kind.DECIMAL ? ColumnType.ANY_DECIMAL : common;
    }

    private static boolean isQuotedDate(Term term) {
        Vector constant = term.constant();
        return term.type().untyped()
                && constant != null
                && constant.get(0) instanceof String text
                && ISO_DATE.matcher(text).matches();
    }

    private static Order order(Kind kind) {
        return switch (kind) {
            case BOOLEAN, LONG, DATE, TIME -> (a, i, b, j) -> Long.compare(Term.whole(a, i), Term.whole(b, j));
            // Adding zero makes -0.0 equal to 0.0.
            case DOUBLE -> (a, i, b, j) -> Double.compare(Numbers.real(a, i) + 0.0, Numbers.real(b, j) + 0.0);
            case DECIMAL -> (a, i, b, j) -> Decimals.compare((DecimalVector) a, i, (DecimalVector) b, j);
            case TIMESTAMP, INSTANT -> (a, i, b, j) -> compareTimes((TimestampVector) a, i, (TimestampVector) b, j);
            case STRING, JSON, BYTES -> (a, i, b, j) -> compareBytes((BytesVector) a, i, (BytesVector) b, j);
        };
    }

    private static int compareTimes(TimestampVector a, int i, TimestampVector b, int j) {
        int sign = Long.compare(a.epochSecond(i), b.epochSecond(j));
        return sign != 0 ? sign : Integer.compare(a.nano(i), b.nano(j));
    }

    private static int compareBytes(BytesVector a, int i, BytesVector b, int j) {
        return Arrays.compareUnsigned(a.array(), a.start(i), a.end(i), b.array(), b.start(j), b.end(j));
    }
}
