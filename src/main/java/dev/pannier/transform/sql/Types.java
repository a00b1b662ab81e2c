package dev.pannier.transform.sql;

import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ColumnType.Kind;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Vector;
import dev.pannier.rows.text.Conversion;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Decides which type values meet in, and converts them. Only an explicit cast may lose anything. */
final class Types {
    /** The most that Parquet and most databases take. A result that may need more is a decimal of any size. */
    static final int MAX_PRECISION = 38;

    private static final int LONG_DIGITS = 19;
    private static final List<Kind> NUMBERS = List.of(Kind.LONG, Kind.DECIMAL, Kind.DOUBLE);
    private static final List<Kind> MOMENTS = List.of(Kind.DATE, Kind.TIMESTAMP, Kind.INSTANT);
    private static final List<Kind> TEXTS = List.of(Kind.JSON, Kind.STRING);
    private static final Pattern DECIMAL = Pattern.compile("(?:decimal|numeric) ?\\((\\d{1,3})(?:, ?(\\d{1,3}))?\\)");

    private final ZoneId zone;

    Types(ZoneId zone) {
        this.zone = zone;
    }

    ZoneId zone() {
        return zone;
    }

    /** A type by its name in {@code columns} or in the common databases. */
    static ColumnType named(String written) {
        String name = written.toLowerCase(Locale.ROOT).strip();
        Matcher decimal = DECIMAL.matcher(name);
        if (decimal.matches()) {
            return ColumnType.decimal(
                    Integer.parseInt(decimal.group(1)),
                    decimal.group(2) == null ? 0 : Integer.parseInt(decimal.group(2)));
        }
        return switch (name) {
            case "boolean", "bool" -> ColumnType.BOOLEAN;
            case "long", "bigint", "integer", "int", "smallint", "int8", "int4", "signed" -> ColumnType.LONG;
            case "double", "double precision", "float", "float8", "real" -> ColumnType.DOUBLE;
            case "decimal", "numeric" -> ColumnType.ANY_DECIMAL;
            case "string", "text", "varchar", "nvarchar", "char", "character varying" -> ColumnType.STRING;
            case "bytes", "bytea", "blob", "binary", "varbinary" -> ColumnType.BYTES;
            case "date" -> ColumnType.DATE;
            case "time" -> ColumnType.TIME;
            case "timestamp", "datetime", "timestamp without time zone" -> ColumnType.TIMESTAMP;
            case "instant", "timestamptz", "timestamp with time zone" -> ColumnType.INSTANT;
            case "json", "jsonb" -> ColumnType.JSON;
            default ->
                throw new ConfigurationException(
                        "sql casts to " + written + ", which is not a type. Use boolean, long,"
                                + " double, decimal(p,s), string, bytes, date, time, timestamp, instant or json; only decimal takes a size");
        };
    }

    static boolean isMoment(Term term) {
        return MOMENTS.contains(term.kind());
    }

    /** The narrowest type that holds all of these exactly. Untyped text takes the family of what it meets. */
    static ColumnType common(List<Term> terms) {
        List<Term> typed = terms.stream().filter(term -> !term.type().untyped()).toList();
        boolean untypedInput = terms.stream().anyMatch(Term::isUntypedInput);
        if (typed.isEmpty()) {
            return untypedInput ? ColumnType.UNTYPED : ColumnType.STRING;
        }
        Term widest = typed.stream().reduce(Types::wider).orElseThrow();
        if (widest.kind() == Kind.LONG && untypedInput) {
            return ColumnType.ANY_DECIMAL;
        }
        if (widest.kind() != Kind.DECIMAL) {
            return widest.type();
        }
        if (!terms.stream().allMatch(term -> term.isBareNull() || isBounded(term))) {
            return ColumnType.ANY_DECIMAL;
        }
        return decimal(
                typed.stream().mapToInt(Types::wholeDigits).max().orElseThrow(),
                typed.stream().mapToInt(term -> term.type().scale()).max().orElseThrow());
    }

    private static Term wider(Term left, Term right) {
        for (List<Kind> family : List.of(NUMBERS, MOMENTS, TEXTS, List.of(left.kind()))) {
            if (family.contains(left.kind()) && family.contains(right.kind())) {
                return family.indexOf(right.kind()) > family.indexOf(left.kind()) ? right : left;
            }
        }
        throw new ConfigurationException("sql mixes " + left.name() + " (" + left.type() + ") with " + right.name()
                + " (" + right.type() + "); convert one of them with CAST(... AS type)");
    }

    /** Whether the type says how many digits a value has on each side of the point. */
    static boolean isBounded(Term term) {
        return term.kind() == Kind.LONG || term.type().precision() > 0;
    }

    static int wholeDigits(Term bounded) {
        if (bounded.kind() != Kind.LONG) {
            return bounded.type().precision() - bounded.type().scale();
        }
        Vector constant = bounded.constant();
        return constant == null
                ? LONG_DIGITS
                : BigDecimal.valueOf(Term.whole(constant, 0)).precision();
    }

    static ColumnType decimal(int wholeDigits, int scale) {
        return wholeDigits + scale > MAX_PRECISION
                ? ColumnType.ANY_DECIMAL
                : ColumnType.decimal(Math.max(1, wholeDigits + scale), scale);
    }

    /** Converts exactly, or to the nearest double; a value that does not fit is a bad row. */
    Term convert(Term term, ColumnType type) {
        if (term.type().equals(type)) {
            return term;
        } else if (term.isBareNull()) {
            return Term.constant(type, null);
        }
        if (type.kind() == Kind.DOUBLE && NUMBERS.contains(term.kind())) {
            return Numbers.nearestDouble(term);
        }
        Conversion conversion = Conversion.of(term.column(), type, zone);
        return Term.of(
                type, List.of(term), scope -> conversion.apply(scope.mask(term.evaluate(scope)), scope.faults()));
    }

    List<Term> convert(List<Term> terms, ColumnType type) {
        return terms.stream().map(term -> convert(term, type)).toList();
    }

    /** CAST, which rounds a number and cuts a timestamp as SQL does. */
    Term cast(Term term, ColumnType type) {
        Kind from = term.kind();
        boolean fractional = from == Kind.DECIMAL || from == Kind.DOUBLE;
        if (type.kind() == Kind.LONG && fractional) {
            return convert(Numbers.round(term, this), type);
        } else if (type.precision() > 0 && (fractional || from == Kind.STRING)) {
            return Numbers.rescale(convert(term, ColumnType.ANY_DECIMAL), type, type.scale(), RoundingMode.HALF_UP);
        } else if (type.kind() == Kind.DATE && (isMoment(term) || from == Kind.STRING) && from != Kind.DATE) {
            return Dates.datePart(wallClock(term));
        } else if (type.kind() == Kind.TIME && (from == Kind.TIMESTAMP || from == Kind.INSTANT)) {
            return Dates.timePart(convert(term, ColumnType.TIMESTAMP));
        } else if (from == Kind.TIME && (type.kind() == Kind.TIMESTAMP || type.kind() == Kind.INSTANT)) {
            return convert(Dates.onFirstDay(term), type);
        } else if (type.kind() == Kind.LONG && from == Kind.BOOLEAN) {
            return Term.strict(type, (in, row, out) -> out.addFrom(in[0], row), term);
        }
        return convert(term, type);
    }

    /** The term as text, whatever its type. */
    Term text(Term term) {
        return term.kind() == Kind.STRING ? term : convert(term, ColumnType.STRING);
    }

    Term bool(Term term) {
        return convert(expect(term, List.of(Kind.BOOLEAN), "a condition"), ColumnType.BOOLEAN);
    }

    Term whole(Term term) {
        return convert(expect(term, NUMBERS, "a whole number"), ColumnType.LONG);
    }

    Term number(Term term) {
        return expect(term, NUMBERS, "a number").type().untyped() ? convert(term, ColumnType.ANY_DECIMAL) : term;
    }

    /** A date, timestamp or instant as the timestamp that a clock in the step's zone shows. */
    Term timestamp(Term term) {
        return wallClock(expect(term, MOMENTS, "a date or a timestamp"));
    }

    /** Only text that states an offset passes through a zone. */
    private Term wallClock(Term term) {
        if (term.kind() != Kind.STRING) {
            return convert(term, ColumnType.TIMESTAMP);
        }
        Term zoned = Dates.statesOffset(term);
        Vector fixed = zoned.constant();
        if (fixed != null) {
            return convert(Term.isTrue(fixed, 0) ? convert(term, ColumnType.INSTANT) : term, ColumnType.TIMESTAMP);
        }
        return Logic.choose(
                List.of(zoned),
                List.of(
                        convert(convert(term, ColumnType.INSTANT), ColumnType.TIMESTAMP),
                        convert(term, ColumnType.TIMESTAMP)),
                this);
    }

    private static Term expect(Term term, List<Kind> kinds, String wanted) {
        if (!term.type().untyped() && !kinds.contains(term.kind())) {
            throw new ConfigurationException("sql needs " + wanted + " where it has " + term.name() + " (" + term.type()
                    + "); convert it with CAST(... AS type)");
        }
        return term;
    }
}
