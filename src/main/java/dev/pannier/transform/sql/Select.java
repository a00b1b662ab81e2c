package dev.pannier.transform.sql;

import dev.pannier.rows.Batches;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Vector;
import dev.pannier.run.Load;
import dev.pannier.run.Step;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.DateUnitExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.AllTableColumns;
import net.sf.jsqlparser.statement.select.SelectItem;

/** Gives each row the columns of a SQL select list. */
public final class Select implements Step {
    private final List<SelectItem<?>> items;
    private final Types types;

    public Select(String sql, ZoneId zone) {
        items = Parser.parse(
                sql,
                CCJSqlParser::SelectItemsList,
                "Write a list without SELECT or FROM, such as id, price * quantity AS total");
        types = new Types(zone);
        items.stream()
                .filter(item -> !(item.getExpression() instanceof AllColumns))
                .forEach(Select::requireName);
    }

    @Override
    public Batches apply(Batches input, Load load) {
        Binder binder = new Binder(input.schema(), load.run(), types);
        List<Term> terms = new ArrayList<>();
        for (SelectItem<?> item : items) {
            if (item.getExpression() instanceof AllColumns all) {
                terms.addAll(expand(all, input.schema(), binder));
            } else {
                terms.add(output(item, binder));
            }
        }
        return project(input, terms, load);
    }

    static Batches project(Batches input, List<Term> terms, Load load) {
        return input.map(schemaOf(terms), batch -> {
            Scope scope = new Scope(batch);
            List<Vector> columns =
                    terms.stream().map(term -> term.evaluate(scope)).toList();
            return scope.faults().removeFrom(batch.withColumns(columns), load.rejects());
        });
    }

    /** {@code *}, with its optional EXCEPT and REPLACE lists. */
    private List<Term> expand(AllColumns all, Schema schema, Binder binder) {
        if (all instanceof AllTableColumns) {
            throw Binder.unsupported(all);
        }
        Map<Integer, Term> terms = new TreeMap<>();
        IntStream.range(0, schema.size()).forEach(index -> terms.put(index, binder.column(index)));
        if (all.getReplaceExpressions() != null) {
            for (SelectItem<?> item : all.getReplaceExpressions()) {
                Term term = output(item, binder);
                int index = schema.require(term.name(), "REPLACE");
                terms.put(index, term.named(schema.column(index).name()));
            }
        }
        if (all.getExceptColumns() != null) {
            all.getExceptColumns()
                    .forEach(column -> terms.remove(schema.require(Parser.name(column.getColumnName()), "EXCEPT")));
        }
        return List.copyOf(terms.values());
    }

    private Term output(SelectItem<?> item, Binder binder) {
        requireName(item);
        Term term = binder.bind(item.getExpression());
        String name = item.getAlias() != null
                ? Parser.name(item.getAlias().getName())
                : binder.bind(subject(item.getExpression())).name();
        // Quoted text is text: '007' must not be typed as a number by whoever comes next.
        boolean quoted = term.isConstant() && term.type().untyped() && !term.isBareNull();
        return (quoted ? types.convert(term, ColumnType.STRING) : term).named(name);
    }

    /** A cast column keeps its name. */
    private static Expression subject(Expression expression) {
        return expression instanceof CastExpression cast ? subject(cast.getLeftExpression()) : expression;
    }

    private static void requireName(SelectItem<?> item) {
        Expression subject = subject(item.getExpression());
        boolean named = subject instanceof net.sf.jsqlparser.schema.Column || subject instanceof DateUnitExpression;
        if (item.getAlias() == null && !named) {
            throw new ConfigurationException(
                    "sql computes " + Parser.withoutText(item) + " without naming it; add AS and a name");
        }
    }

    private static Schema schemaOf(List<Term> terms) {
        Set<String> names = new HashSet<>();
        for (Term term : terms) {
            if (!names.add(term.name())) {
                throw new ConfigurationException("sql gives two columns the name " + term.name()
                        + ". Rename one, or change a column in place with * REPLACE (... AS " + term.name() + ")");
            }
        }
        if (terms.isEmpty()) {
            throw new ConfigurationException("sql leaves no columns");
        }
        return new Schema(terms.stream().map(Term::column).toList());
    }
}
