package dev.pannier.transform.sql;

import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Names;
import dev.pannier.rows.Schema;
import dev.pannier.run.Run;
import dev.pannier.transform.sql.Numbers.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.DateTimeLiteralExpression;
import net.sf.jsqlparser.expression.DateUnitExpression;
import net.sf.jsqlparser.expression.DoubleValue;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.ExtractExpression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.IntervalExpression;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.TimeKeyExpression;
import net.sf.jsqlparser.expression.TimezoneExpression;
import net.sf.jsqlparser.expression.TrimFunction;
import net.sf.jsqlparser.expression.WhenClause;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsBooleanExpression;
import net.sf.jsqlparser.expression.operators.relational.IsDistinctExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;

/** Turns a parsed expression into a term over one schema. Whatever it does not know is refused, never passed over. */
final class Binder {
    private final Schema schema;
    private final Map<String, Integer> aliases;
    private final Types types;
    private final Texts texts;
    private final Comparisons comparisons;
    private final Functions functions;

    Binder(Schema schema, Run run, Types types) {
        this(schema, run, types, Map.of());
    }

    /** {@code aliases} give columns, by index, other names that come first. */
    Binder(Schema schema, Run run, Types types, Map<String, Integer> aliases) {
        this.aliases = aliases;
        this.schema = schema;
        this.types = types;
        this.texts = new Texts(types);
        this.comparisons = new Comparisons(types);
        this.functions = new Functions(types, run);
    }

    Term bind(Expression node) {
        return switch (node) {
            case net.sf.jsqlparser.schema.Column column -> column(column);
            // The grammar takes a column called day or year for a unit.
            case DateUnitExpression _ -> column(schema.require(node.toString().toLowerCase(Locale.ROOT), "sql"));
            case ParenthesedExpressionList<?> group when group.size() == 1 -> bind(group.getFirst());
            default ->
                literal(node)
                        .or(() -> condition(node))
                        .orElseGet(() -> value(node))
                        .named(Parser.withoutText(node));
        };
    }

    /** A condition of which only "true" matters, so that a NULL guard also shields what follows its AND. */
    Term filter(Expression node) {
        return switch (node) {
            case ParenthesedExpressionList<?> group when group.size() == 1 -> filter(group.getFirst());
            case AndExpression and ->
                Logic.and(Logic.is(filter(and.getLeftExpression()), true), filter(and.getRightExpression()));
            case OrExpression or -> Logic.or(filter(or.getLeftExpression()), filter(or.getRightExpression()));
            default -> test(node);
        };
    }

    Term column(int index) {
        return Term.varying(schema.column(index), scope -> scope.batch().column(index));
    }

    private Term column(net.sf.jsqlparser.schema.Column node) {
        if (node.getArrayConstructor() != null) {
            throw unsupported(node);
        }
        String name = node.getTable() == null ? Parser.name(node.getColumnName()) : node.getFullyQualifiedName();
        if (name.equalsIgnoreCase("localtimestamp") && schema.find(name).isEmpty()) {
            return functions.call(name, List.of()).named(name);
        }
        Integer alias = aliases.get(Names.fold(name));
        return column(alias != null ? alias : schema.require(name, "sql"));
    }

    private Optional<Term> literal(Expression node) {
        Term term = switch (node) {
            case NullValue _ -> Term.NULL;
            case BooleanValue value -> Term.constant(ColumnType.BOOLEAN, value.getValue());
            case LongValue _, DoubleValue _ -> Numbers.literal(node.toString());
            case StringValue text
            when text.getPrefix() == null || text.getPrefix().equalsIgnoreCase("N") ->
                Functions.quoted(text.getValue().replace("''", "'"));
            case DateTimeLiteralExpression typed ->
                types.convert(
                        Functions.quoted(Parser.name(typed.getValue())),
                        Types.named(typed.getType().name()));
            default -> null;
        };
        return Optional.ofNullable(term);
    }

    private Optional<Term> condition(Expression node) {
        Term term = switch (node) {
            case NotExpression not -> Logic.not(test(not.getExpression()));
            case IsNullExpression is ->
                negated(is.isNot() || is.isUseNotNull(), Logic.isNull(bind(is.getLeftExpression())));
            case IsBooleanExpression is -> negated(is.isNot(), Logic.is(test(is.getLeftExpression()), is.isTrue()));
            case IsDistinctExpression is ->
                negated(is.isNot(), comparisons.distinct(bind(is.getLeftExpression()), bind(is.getRightExpression())));
            case InExpression in
            when in.getRightExpression() instanceof ExpressionList<?> list && !list.isEmpty() ->
                negated(in.isNot(), comparisons.in(bind(in.getLeftExpression()), bindAll(list)));
            case Between between -> negated(between.isNot(), between(between));
            case LikeExpression like -> negated(like.isNot(), like(like));
            default -> null;
        };
        return Optional.ofNullable(term);
    }

    private Term value(Expression node) {
        return switch (node) {
            case BinaryExpression binary -> operator(binary);
            case SignedExpression signed
            when signed.getSign() != '~' -> {
                Term number = types.number(bind(signed.getExpression()));
                yield signed.getSign() == '-' ? Numbers.negate(number, types) : number;
            }
            case CaseExpression choice -> choice(choice);
            case CastExpression cast
            when cast.getColDataType() != null && cast.getFormat() == null -> {
                Term result = types.cast(
                        bind(cast.getLeftExpression()),
                        Types.named(cast.getColDataType().toString()));
                boolean forgiving = cast.keyword != null && !cast.keyword.equalsIgnoreCase("cast");
                yield forgiving
                        ? Term.of(result.type(), List.of(result), scope -> result.evaluate(scope.forgiving()))
                        : result;
            }
            case Function call -> call(call);
            case TrimFunction trim when trim.getExpression() != null -> trim(trim);
            case TrimFunction trim
            when trim.getFromExpression() != null ->
                texts.trim(side(trim), bind(trim.getFromExpression()), Functions.quoted(" "));
            case ExtractExpression extract ->
                Dates.extract(Parser.name(extract.getName()), bind(extract.getExpression()), types);
            case TimeKeyExpression key -> functions.call(key.getStringValue().replace("()", ""), List.of());
            case TimezoneExpression zoned -> {
                Term term = bind(zoned.getLeftExpression());
                for (Expression zone : zoned.getTimezoneExpressions()) {
                    term = Dates.atZone(term, bind(zone), types);
                }
                yield term;
            }
            default -> throw unsupported(node);
        };
    }

    private Term operator(BinaryExpression node) {
        String operator = node.getStringExpression().toUpperCase(Locale.ROOT).strip();
        int sign = operator.equals("+") ? 1 : operator.equals("-") ? -1 : 0;
        if (sign != 0 && node.getRightExpression() instanceof IntervalExpression interval) {
            return shift(node.getLeftExpression(), interval, sign);
        } else if (sign > 0 && node.getLeftExpression() instanceof IntervalExpression interval) {
            return shift(node.getRightExpression(), interval, sign);
        }
        Term left = bind(node.getLeftExpression());
        Term right = bind(node.getRightExpression());
        if (sign != 0 && (Types.isMoment(left) || Types.isMoment(right))) {
            return Dates.addDays(left, right, sign, types);
        }
        return switch (operator) {
            case "AND", "&&" -> Logic.and(types.bool(left), types.bool(right));
            case "OR" -> Logic.or(types.bool(left), types.bool(right));
            case "=" -> comparisons.equal(left, right);
            case "<>", "!=" -> Logic.not(comparisons.equal(left, right));
            case "<" -> comparisons.ordered(left, right, order -> order < 0);
            case "<=" -> comparisons.ordered(left, right, order -> order <= 0);
            case ">" -> comparisons.ordered(left, right, order -> order > 0);
            case ">=" -> comparisons.ordered(left, right, order -> order >= 0);
            case "+" -> Numbers.apply(Operator.ADD, left, right, types);
            case "-" -> Numbers.apply(Operator.SUBTRACT, left, right, types);
            case "*" -> Numbers.apply(Operator.MULTIPLY, left, right, types);
            case "/" -> Numbers.apply(Operator.DIVIDE, left, right, types);
            case "%" -> Numbers.apply(Operator.REMAINDER, left, right, types);
            case "||" -> texts.append(left, right);
            case "~", "~*", "!~", "!~*" ->
                negated(
                        operator.startsWith("!"),
                        Matching.contains(types.text(left), right, operator.endsWith("*") ? "i" : ""));
            default -> throw unsupported(node);
        };
    }

    private Term shift(Expression moment, IntervalExpression interval, int sign) {
        if (interval.getParameter() == null) {
            throw unsupported(interval);
        }
        String length = interval.toString()
                .substring("INTERVAL".length())
                .replace("'", "")
                .strip();
        return Dates.addInterval(bind(moment), length, sign, types);
    }

    private Term between(Between node) {
        if (node.isUsingSymmetric()) {
            throw unsupported(node);
        }
        Term value = bind(node.getLeftExpression());
        return Logic.and(
                comparisons.ordered(value, bind(node.getBetweenExpressionStart()), order -> order >= 0),
                comparisons.ordered(value, bind(node.getBetweenExpressionEnd()), order -> order <= 0));
    }

    private Term like(LikeExpression node) {
        Term text = types.text(bind(node.getLeftExpression()));
        Term pattern = types.text(bind(node.getRightExpression()));
        String escape = node.getEscape() == null ? "\\" : bind(node.getEscape()).fixedText("the ESCAPE of LIKE");
        return switch (node.getLikeKeyWord()) {
            case LIKE -> Matching.like(text, pattern, escape);
            case ILIKE -> Matching.like(texts.lower(text), texts.lower(pattern), escape.toLowerCase(Locale.ROOT));
            case REGEXP, RLIKE -> Matching.contains(text, pattern, "");
            default -> throw unsupported(node);
        };
    }

    private Term choice(CaseExpression node) {
        List<Term> conditions = new ArrayList<>();
        List<Term> results = new ArrayList<>();
        Term subject = node.getSwitchExpression() == null ? null : bind(node.getSwitchExpression());
        for (WhenClause clause : node.getWhenClauses()) {
            Expression when = clause.getWhenExpression();
            conditions.add(subject == null ? filter(when) : comparisons.equal(subject, bind(when)));
            results.add(bind(clause.getThenExpression()));
        }
        results.add(node.getElseExpression() == null ? Term.NULL : bind(node.getElseExpression()));
        return Logic.choose(conditions, results, types);
    }

    private Term call(Function node) {
        ExpressionList<?> arguments =
                node.getNamedParameters() != null ? node.getNamedParameters() : node.getParameters();
        List<String> keywords = node.getNamedParameters() == null
                ? List.of()
                : node.getNamedParameters().getNames();
        boolean plainKeywords =
                String.join(" ", keywords).strip().toLowerCase(Locale.ROOT).matches("|in|from|from for");
        if (!plainKeywords || node.isDistinct() || node.getAttribute() != null || node.getOrderByElements() != null) {
            throw unsupported(node);
        }
        return functions.call(node.getName(), arguments == null ? List.of() : bindAll(arguments));
    }

    /** The grammar has the characters first after FROM, and the text first after a comma. */
    private Term trim(TrimFunction node) {
        Term first = bind(node.getExpression());
        Term second = node.getFromExpression() == null ? Functions.quoted(" ") : bind(node.getFromExpression());
        return node.isUsingFromKeyword()
                ? texts.trim(side(node), second, first)
                : texts.trim(side(node), first, second);
    }

    private static Texts.Side side(TrimFunction node) {
        return node.getTrimSpecification() == null
                ? Texts.Side.BOTH
                : Texts.Side.valueOf(node.getTrimSpecification().name());
    }

    private Term test(Expression node) {
        return types.bool(bind(node));
    }

    private List<Term> bindAll(ExpressionList<?> nodes) {
        return nodes.stream().map(this::bind).toList();
    }

    private static Term negated(boolean not, Term term) {
        return not ? Logic.not(term) : term;
    }

    static ConfigurationException unsupported(Object node) {
        return new ConfigurationException("sql has " + Parser.withoutText(node)
                + ", which a step cannot work out from one row; docs/steps.md lists what it can");
    }
}
