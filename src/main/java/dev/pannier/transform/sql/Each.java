package dev.pannier.transform.sql;

import dev.pannier.rows.Batches;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Schema;
import dev.pannier.rows.text.ColumnsOption;
import dev.pannier.run.Load;
import dev.pannier.run.Step;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.parser.CCJSqlParser;

/** Changes every column of some types by one expression, in which {@code value} stands for the column. */
public final class Each implements Step {
    private final List<ColumnType> wanted;
    private final Expression expression;
    private final Types types;

    public Each(List<String> typeNames, String sql, ZoneId zone) {
        wanted = typeNames.stream().map(ColumnsOption::parseType).toList();
        expression = Parser.parse(sql, CCJSqlParser::Expression, "Write one expression, such as trim(value)");
        types = new Types(zone);
    }

    @Override
    public Batches apply(Batches input, Load load) {
        Schema schema = input.schema();
        List<Term> terms = new ArrayList<>();
        for (int index = 0; index < schema.size(); index++) {
            Binder binder = new Binder(schema, load.run(), types, Map.of("value", index));
            Term column = binder.column(index);
            terms.add(
                    wanted.stream().anyMatch(type -> covers(type, column.type()))
                            ? binder.bind(expression).named(column.name())
                            : column);
        }
        return Select.project(input, terms, load);
    }

    /** A decimal with a size stands for those with no more digits and no more places. */
    private static boolean covers(ColumnType wanted, ColumnType type) {
        return wanted.kind() == type.kind()
                && (wanted.precision() == 0
                        || (type.precision() > 0
                                && type.precision() <= wanted.precision()
                                && type.scale() <= wanted.scale()));
    }
}
