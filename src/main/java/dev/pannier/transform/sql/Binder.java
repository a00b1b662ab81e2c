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
        if (node instanceof net.sf.jsqlparser.schema.Column column) {
            return column(column);
        } else if (node instanceof DateUnitExpression) {
            // The grammar takes a column called day or year for a unit.
            return column(schema.require(node.toString().toLowerCase(Locale.ROOT), "sql"));
        } else if (node instanceof ParenthesedExpressionList<?> group && group.size() == 1) {
            return bind(group.get(0));
        }
        return literal(node)
                .or(() -> condition(node))
                .orElseGet(() -> value(node))
                .named(Parser.withoutText(node));
    }

    /** A condition of which only "true" matters, so that a NULL guard also shields what follows its AND. */
    Term filter(Expression node) {
        if (node instanceof ParenthesedExpressionList<?> group && group.size() == 1) {
            return filter(group.get(0));
        } else if (node instanceof AndExpression and) {
            return Logic.and(Logic.is(filter(and.getLeftExpression()), true), filter(and.getRightExpression()));
        } else if (node instanceof OrExpression or) {
            return Logic.or(filter(or.getLeftExpression()), filter(or.getRightExpression()));
        }
        return test(node);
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
        Term term = null;
        if (node instanceof NullValue) {
            term = Term.NULL;
        } else if (node instanceof BooleanValue value) {
            term = Term.constant(ColumnType.BOOLEAN, value.getValue());
        } else if (node instanceof LongValue || node instanceof DoubleValue) {
            term = Numbers.literal(node.toString());
        } else if (node instanceof StringValue text
                && (text.getPrefix() == null || text.getPrefix().equalsIgnoreCase("N"))) {
            term = Functions.quoted(text.getValue().replace("''", "'"));
        } else if (node instanceof DateTimeLiteralExpression typed) {
            term = types.convert(
                    Functions.quoted(Parser.name(typed.getValue())),
                    Types.named(typed.getType().name()));
        }
        return Optional.ofNullable(term);
    }

    private Optional<Term> condition(Expression node) {
        Term term = null;
        if (node instanceof NotExpression not) {
            term = Logic.not(test(not.getExpression()));
        } else if (node instanceof IsNullExpression is) {
            term = negated(is.isNot() || is.isUseNotNull(), Logic.isNull(bind(is.getLeftExpression())));
        } else if (node instanceof IsBooleanExpression is) {
            term = negated(is.isNot(), Logic.is(test(is.getLeftExpression()), is.isTrue()));
        } else if (node instanceof IsDistinctExpression is) {
            term = negated(
                    is.isNot(), comparisons.distinct(bind(is.getLeftExpression()), bind(is.getRightExpression())));
        } else if (node instanceof InExpression in
                && in.getRightExpression() instanceof ExpressionList<?> list
                && !list.isEmpty()) {
            term = negated(in.isNot(), comparisons.in(bind(in.getLeftExpression()), bindAll(list)));
        } else if (node instanceof Between between) {
            term = negated(between.isNot(), between(between));
        } else if (node instanceof LikeExpression like) {
            term = negated(like.isNot(), like(like));
        }
        return Optional.ofNullable(term);
    }

    private Term value(Expression node) {
        if (node instanceof BinaryExpression binary) {
            return operator(binary);
        } else if (node instanceof SignedExpression signed && signed.getSign() != '~') {
            Term number = types.number(bind(signed.getExpression()));
            return signed.getSign() == '-' ? Numbers.negate(number, types) : number;
        } else if (node instanceof CaseExpression choice) {
            return choice(choice);
        } else if (node instanceof CastExpression cast && cast.getColDataType() != null && cast.getFormat() == null) {
            Term result = types.cast(
                    bind(cast.getLeftExpression()),
                    Types.named(cast.getColDataType().toString()));
            boolean forgiving = cast.keyword != null && !cast.keyword.equalsIgnoreCase("cast");
            return forgiving
                    ? Term.of(result.type(), List.of(result), scope -> result.evaluate(scope.forgiving()))
                    : result;
        } else if (node instanceof Function call) {
            return call(call);
        } else if (node instanceof TrimFunction trim && trim.getExpression() != null) {
            return trim(trim);
        } else if (node instanceof TrimFunction trim && trim.getFromExpression() != null) {
            return texts.trim(side(trim), bind(trim.getFromExpression()), Functions.quoted(" "));
        } else if (node instanceof ExtractExpression extract) {
            return Dates.extract(Parser.name(extract.getName()), bind(extract.getExpression()), types);
        } else if (node instanceof TimeKeyExpression key) {
            return functions.call(key.getStringValue().replace("()", ""), List.of());
        } else if (node instanceof TimezoneExpression zoned) {
            Term term = bind(zoned.getLeftExpression());
            for (Expression zone : zoned.getTimezoneExpressions()) {
                term = Dates.atZone(term, bind(zone), types);
            }
            return term;
        }
        throw unsupported(node);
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
