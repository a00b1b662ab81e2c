package dev.pannier.transform.sql;

import dev.pannier.rows.ColumnType;
import dev.pannier.rows.LongVector;
import dev.pannier.rows.Vector;
import java.util.List;
import java.util.stream.Stream;

/** Three-valued logic, and the expressions that work out a part only for the rows that reach it. */
final class Logic {
    private Logic() {}

    static Term and(Term left, Term right) {
        return connect(left, right, 0);
    }

    static Term or(Term left, Term right) {
        return connect(left, right, 1);
    }

    /** {@code decisive} is the value of one side that makes the other side irrelevant. */
    private static Term connect(Term left, Term right, long decisive) {
        return Term.of(ColumnType.BOOLEAN, List.of(left, right), scope -> {
            Vector first = left.evaluate(scope);
            Vector second = right.evaluate(scope.where(row -> !is(first, row, decisive)));
            LongVector out = new LongVector(ColumnType.BOOLEAN, scope.size());
            for (int row = 0; row < scope.size(); row++) {
                if (is(first, row, decisive) || is(second, row, decisive)) {
                    out.addLong(decisive);
                } else if (first.isNull(row) || second.isNull(row)) {
                    out.addNull();
                } else {
                    out.addLong(1 - decisive);
                }
            }
            return out;
        });
    }

    private static boolean is(Vector values, int row, long wanted) {
        return !values.isNull(row) && Term.whole(values, row) == wanted;
    }

    static Term not(Term term) {
        return Term.strict(ColumnType.BOOLEAN, (in, row, out) -> Term.answer(out, Term.whole(in[0], row) == 0), term);
    }

    static Term isNull(Term term) {
        return Term.call(ColumnType.BOOLEAN, (in, row, out) -> Term.answer(out, in[0].isNull(row)), List.of(term), 0);
    }

    /** IS TRUE or IS FALSE, which are never NULL. */
    static Term is(Term term, boolean wanted) {
        return Term.call(
                ColumnType.BOOLEAN,
                (in, row, out) -> Term.answer(out, is(in[0], row, wanted ? 1 : 0)),
                List.of(term),
                0);
    }

    /** CASE. There is one more result than there are conditions, for ELSE. */
    static Term choose(List<Term> conditions, List<Term> results, Types types) {
        ColumnType type = Types.common(results);
        List<Term> converted = types.convert(results, type);
        List<Term> inputs =
                Stream.concat(converted.stream(), conditions.stream()).toList();
        Term choice = Term.of(type, inputs, scope -> {
            Vector[] chosen = new Vector[scope.size()];
            Scope open = scope;
            for (int i = 0; i < converted.size(); i++) {
                Scope taken = open;
                if (i < conditions.size()) {
                    Vector verdicts = conditions.get(i).evaluate(open);
                    taken = open.where(row -> Term.isTrue(verdicts, row));
                    open = open.where(row -> !Term.isTrue(verdicts, row));
                }
                take(converted.get(i).evaluate(taken), taken, chosen);
            }
            return gather(type, chosen);
        });
        return keepingSpelling(choice, results);
    }

    static Term coalesce(List<Term> terms, Types types) {
        ColumnType type = Types.common(terms);
        List<Term> converted = types.convert(terms, type);
        Term first = Term.of(type, converted, scope -> {
            Vector[] chosen = new Vector[scope.size()];
            Scope open = scope;
            for (Term term : converted) {
                Vector values = term.evaluate(open);
                take(values, open, chosen);
                open = open.where(values::isNull);
            }
            return gather(type, chosen);
        });
        return keepingSpelling(first, terms);
    }

    /** Text that is still untyped must later be read as its source said to. */
    private static Term keepingSpelling(Term result, List<Term> inputs) {
        return inputs.stream()
                .filter(input -> input.isUntypedInput() && result.isUntypedInput())
                .findFirst()
                .map(input -> result.spelled(input.column().spelling()))
                .orElse(result);
    }

    private static void take(Vector values, Scope rows, Vector[] chosen) {
        for (int row = 0; row < chosen.length; row++) {
            if (!rows.skips(row)) {
                chosen[row] = values;
            }
        }
    }

    private static Vector gather(ColumnType type, Vector[] chosen) {
        Vector out = Vector.of(type, chosen.length);
        for (int row = 0; row < chosen.length; row++) {
            if (chosen[row] == null) {
                out.addNull();
            } else {
                out.addFrom(chosen[row], row);
            }
        }
        return out;
    }
}
