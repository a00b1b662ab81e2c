package dev.pannier.transform.sql;

import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Names;
import dev.pannier.rows.Origin;
import dev.pannier.rows.Vector;
import dev.pannier.run.Run;
import dev.pannier.transform.sql.Texts.Side;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The functions that SQL may call, by name. */
final class Functions {
    private static final int ANY = Integer.MAX_VALUE;

    /** How many arguments each function takes, at least and at most. */
    private static final Map<String, List<Integer>> ARITIES = new TreeMap<>();

    static {
        arity(0, 0, "now current_timestamp localtimestamp current_date run_time run_id");
        arity(0, 0, "source_file source_path source_line record_time");
        arity(1, 1, "abs floor ceil ceiling sqrt upper lower length char_length md5 sha256");
        arity(1, 1, "date year month day hour minute second from_epoch");
        arity(1, 2, "round trunc btrim ltrim rtrim");
        arity(2, 2, "mod power nullif ifnull left right position strpos regexp_substr hmac_sha256");
        arity(2, 2, "date_part date_trunc parse_date parse_timestamp parse_instant");
        arity(2, 3, "substring substr lpad rpad regexp_like format_time");
        arity(3, 3, "replace split_part");
        arity(3, 4, "regexp_replace");
        arity(1, ANY, "coalesce greatest least concat");
        arity(2, ANY, "concat_ws");
    }

    private final Types types;
    private final Texts texts;
    private final Comparisons comparisons;
    private final Run run;

    Functions(Types types, Run run) {
        this.types = types;
        this.texts = new Texts(types);
        this.comparisons = new Comparisons(types);
        this.run = run;
    }

    private static void arity(int least, int most, String names) {
        for (String name : names.split(" ")) {
            ARITIES.put(name, List.of(least, most));
        }
    }

    static Term quoted(String text) {
        return Term.constant(ColumnType.UNTYPED, text);
    }

    Term call(String written, List<Term> in) {
        String name = written.toLowerCase(Locale.ROOT);
        List<Integer> arity = ARITIES.get(name);
        if (arity == null) {
            throw new ConfigurationException("sql calls " + written + ", which is not a function that a step has; see"
                    + " docs/steps.md." + Names.suggest(name, ARITIES.keySet()));
        }
        int least = arity.get(0);
        int most = arity.get(1);
        if (in.size() < least || in.size() > most) {
            throw new ConfigurationException("sql gives " + written + " " + in.size() + " arguments, but it takes "
                    + least + (most == least ? "" : most == ANY ? " or more" : " or " + most));
        }
        return in.isEmpty() ? ofRun(name) : ofValues(name, in.get(0), in);
    }

    private Term ofValues(String name, Term first, List<Term> in) {
        return switch (name) {
            case "coalesce", "ifnull" -> Logic.coalesce(in, types);
            case "nullif" ->
                Logic.choose(List.of(comparisons.equal(first, in.get(1))), List.of(Term.NULL, first), types);
            case "greatest" -> comparisons.extreme(in, 1);
            case "least" -> comparisons.extreme(in, -1);

            case "abs" -> Numbers.abs(first, types);
            case "floor" -> Numbers.toWhole(first, RoundingMode.FLOOR, Math::floor, types);
            case "ceil", "ceiling" -> Numbers.toWhole(first, RoundingMode.CEILING, Math::ceil, types);
            case "round" ->
                in.size() == 1
                        ? Numbers.round(first, types)
                        : Numbers.toPlaces(first, in.get(1), RoundingMode.HALF_UP, types);
            case "trunc" ->
                in.size() == 1
                        ? Numbers.toWhole(first, RoundingMode.DOWN, x -> x < 0 ? Math.ceil(x) : Math.floor(x), types)
                        : Numbers.toPlaces(first, in.get(1), RoundingMode.DOWN, types);
            case "mod" -> Numbers.apply(Numbers.Operator.REMAINDER, first, in.get(1), types);
            case "power" -> Numbers.power(first, in.get(1), types);
            case "sqrt" -> Numbers.power(first, Numbers.literal("0.5"), types);

            case "date" -> types.cast(first, ColumnType.DATE);
            case "year", "month", "day", "hour", "minute", "second" -> Dates.extract(name, first, types);
            case "date_part" -> Dates.extract(first.fixedText("the field of date_part"), in.get(1), types);
            case "date_trunc" -> Dates.truncate(first.fixedText("the unit of date_trunc"), in.get(1), types);
            case "format_time" ->
                Dates.format(
                        first,
                        in.get(1).fixedText("the pattern of format_time"),
                        in.stream().skip(2).findFirst(),
                        types);
            case "from_epoch" -> Dates.fromEpoch(first, types);
            case "parse_date", "parse_timestamp", "parse_instant" ->
                Dates.parse(
                        first,
                        in.get(1).fixedText("the pattern of " + name),
                        Types.named(name.substring("parse_".length())),
                        types);

            case "md5" -> Hashes.digest("MD5", first, types);
            case "sha256" -> Hashes.digest("SHA-256", first, types);
            case "hmac_sha256" -> Hashes.keyed(first, in.get(1), types);
            default -> ofText(name, first, in);
        };
    }

    private Term ofText(String name, Term first, List<Term> in) {
        return switch (name) {
            case "upper" -> texts.upper(first);
            case "lower" -> texts.lower(first);
            case "length", "char_length" -> texts.length(first);
            case "btrim" -> texts.trim(Side.BOTH, first, orElse(in, 1, " "));
            case "ltrim" -> texts.trim(Side.LEADING, first, orElse(in, 1, " "));
            case "rtrim" -> texts.trim(Side.TRAILING, first, orElse(in, 1, " "));
            case "substring", "substr" -> texts.substring(first, in.get(1), orElse(in, 2, "" + Integer.MAX_VALUE));
            case "left" -> texts.end(Side.LEADING, first, in.get(1));
            case "right" -> texts.end(Side.TRAILING, first, in.get(1));
            case "lpad" -> texts.pad(Side.LEADING, first, in.get(1), orElse(in, 2, " "));
            case "rpad" -> texts.pad(Side.TRAILING, first, in.get(1), orElse(in, 2, " "));
            case "replace" -> texts.replace(first, in.get(1), in.get(2));
            case "position" -> texts.position(in.get(1), first);
            case "strpos" -> texts.position(first, in.get(1));
            case "split_part" -> texts.splitPart(first, in.get(1), in.get(2));
            case "concat" -> texts.join(quoted(""), in);
            case "concat_ws" -> texts.join(first, in.subList(1, in.size()));
            case "regexp_like" -> Matching.contains(types.text(first), in.get(1), flags(in, 2));
            case "regexp_substr" -> Matching.extract(types.text(first), in.get(1));
            case "regexp_replace" -> Matching.replace(types.text(first), in.get(1), in.get(2), flags(in, 3));
            default -> throw new IllegalStateException(name);
        };
    }

    private Term ofRun(String name) {
        // Microseconds are the most that the databases keep.
        Instant time = run.time().truncatedTo(ChronoUnit.MICROS);
        return switch (name) {
            case "now", "current_timestamp", "run_time" -> Term.constant(ColumnType.INSTANT, time);
            case "localtimestamp" -> Term.constant(ColumnType.TIMESTAMP, LocalDateTime.ofInstant(time, types.zone()));
            case "current_date" -> Term.constant(ColumnType.DATE, LocalDate.ofInstant(time, types.zone()));
            case "run_id" -> Term.constant(ColumnType.STRING, run.id());
            case "source_path" -> ofSource(name, UnaryOperator.identity());
            case "source_file" -> ofSource(name, path -> path.substring(path.lastIndexOf('/') + 1));
            case "source_line" ->
                ofOrigin(
                        name,
                        ColumnType.LONG,
                        (origin, row) -> origin.place(row).number());
            case "record_time" ->
                ofOrigin(
                        name,
                        ColumnType.INSTANT,
                        (origin, row) -> origin.time(row).orElse(null));
            default -> throw new IllegalStateException(name);
        };
    }

    private static Term ofSource(String name, UnaryOperator<String> part) {
        return Term.varying(
                new Column(name, ColumnType.STRING),
                scope -> Term.constant(
                                ColumnType.STRING,
                                part.apply(scope.batch().origin().source()))
                        .evaluate(scope));
    }

    private static Term ofOrigin(String name, ColumnType type, BiFunction<Origin, Integer, @Nullable Object> value) {
        return Term.varying(new Column(name, type), scope -> {
            Vector out = Vector.of(type, scope.size());
            for (int row = 0; row < scope.size(); row++) {
                out.add(value.apply(scope.batch().origin(), row));
            }
            return out;
        });
    }

    private static Term orElse(List<Term> in, int index, String otherwise) {
        return index < in.size() ? in.get(index) : quoted(otherwise);
    }

    private static String flags(List<Term> in, int index) {
        return orElse(in, index, "").fixedText("the flags of a regular expression");
    }
}
