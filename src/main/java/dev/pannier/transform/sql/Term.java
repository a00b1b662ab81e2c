package dev.pannier.transform.sql;

import dev.pannier.rows.BadValueException;
import dev.pannier.rows.Batch;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ColumnType.Kind;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.LongVector;
import dev.pannier.rows.Origin;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.Vector;
import java.time.DateTimeException;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An expression bound to typed columns. It gives a value for every row of the batch; those of rows outside the scope
 * mean nothing.
 *
 * @param column the result's type and spelling, under the name that messages call it by
 * @param constant the only value, if it is the same for every row
 */
record Term(Column column, @Nullable Vector constant, Function<Scope, Vector> evaluator) {
    static final Term NULL = constant(ColumnType.UNTYPED, null);

    /** Works out one row. It adds one value to {@code out}, or throws and adds none. */
    @FunctionalInterface
    interface Kernel {
        void apply(Vector[] in, int row, Vector out);
    }

    static Term varying(Column column, Function<Scope, Vector> evaluator) {
        return new Term(column, null, evaluator);
    }

    static Term constant(ColumnType type, @Nullable Object value) {
        Vector single = Vector.of(type, 1);
        single.add(value);
        return constant(single);
    }

    private static Term constant(Vector single) {
        // Nearly all batches are of one size, and can share the repeated value.
        AtomicReference<Vector> last = new AtomicReference<>(single);
        return new Term(
                new Column("a constant", single.type()),
                single,
                scope -> last.updateAndGet(repeated -> repeated.size() == scope.size()
                        ? repeated
                        : single.select(new int[scope.size()], scope.size())));
    }

    /** A term that depends on nothing but its inputs, so that it is worked out at once if they are all constant. */
    static Term of(ColumnType type, List<Term> inputs, Function<Scope, Vector> evaluator) {
        if (!inputs.stream().allMatch(Term::isConstant)) {
            return varying(new Column(inputs.get(blamed(inputs)).name(), type), evaluator);
        }
        Scope once = new Scope(new Batch(List.of(), Origin.counting("", "", 0, 1)));
        Vector value = evaluator.apply(once);
        once.faults().removeFrom(once.batch(), bad -> {
            throw new ConfigurationException("sql has the value \"" + bad.value() + "\", which " + bad.reason());
        });
        return constant(value);
    }

    /** A function that is NULL wherever one of its inputs is. */
    static Term strict(ColumnType type, Kernel kernel, Term... inputs) {
        return call(type, kernel, List.of(inputs), inputs.length);
    }

    /** A function that is NULL wherever one of the first {@code strict} inputs is, and sees the others' NULLs. */
    static Term call(ColumnType type, Kernel kernel, List<Term> inputs, int strict) {
        int blamed = blamed(inputs);
        String name = inputs.get(blamed).name();
        return of(type, inputs, scope -> {
            Vector[] in = inputs.stream().map(input -> input.evaluate(scope)).toArray(Vector[]::new);
            int size = scope.size();
            Vector out = Vector.of(type, size);
            for (int row = 0; row < size; row++) {
                if (scope.skips(row) || anyNull(in, strict, row)) {
                    out.addNull();
                    continue;
                }
                try {
                    kernel.apply(in, row, out);
                } catch (BadValueException | ArithmeticException | DateTimeException e) {
                    String reason = e instanceof BadValueException bad ? bad.reason() : "gives a result out of range";
                    scope.faults().add(row, name, in[blamed], reason);
                    out.addNull();
                }
            }
            return out;
        });
    }

    private static boolean anyNull(Vector[] in, int count, int row) {
        for (int i = 0; i < count; i++) {
            if (in[i].isNull(row)) {
                return true;
            }
        }
        return false;
    }

    /** The input that a message names: the first that comes from the row. */
    private static int blamed(List<Term> inputs) {
        return IntStream.range(0, inputs.size())
                .filter(i -> !inputs.get(i).isConstant())
                .findFirst()
                .orElse(0);
    }

    Vector evaluate(Scope scope) {
        return evaluator.apply(scope);
    }

    String name() {
        return column.name();
    }

    ColumnType type() {
        return column.type();
    }

    Kind kind() {
        return type().kind();
    }

    boolean isConstant() {
        return constant != null;
    }

    /** NULL itself, which takes the type of whatever it meets. */
    boolean isBareNull() {
        return constant != null && constant.isNull(0) && type().untyped();
    }

    /** Text from the input that nobody has declared, as opposed to quoted text in the SQL. */
    boolean isUntypedInput() {
        return type().untyped() && !isConstant();
    }

    /** The text that the SQL gives for a setting such as a pattern; {@code what} names it if it is not fixed. */
    String fixedText(String what) {
        if (constant != null && constant.get(0) instanceof String text) {
            return text;
        }
        throw new ConfigurationException(what + " must be text in single quotes, the same for every row");
    }

    Term named(String name) {
        return new Term(column.named(name), constant, evaluator);
    }

    Term spelled(Spelling spelling) {
        return new Term(new Column(name(), type(), spelling), constant, evaluator);
    }

    static long whole(Vector values, int row) {
        return ((LongVector) values).getLong(row);
    }

    static boolean isTrue(Vector values, int row) {
        return !values.isNull(row) && whole(values, row) != 0;
    }

    static void answer(Vector out, boolean value) {
        ((LongVector) out).addLong(value ? 1 : 0);
    }
}
