package dev.pannier.transform.sql;

import dev.pannier.rows.Batch;
import dev.pannier.rows.Batches;
import dev.pannier.rows.Vector;
import dev.pannier.run.Count;
import dev.pannier.run.Load;
import dev.pannier.run.Step;
import java.time.ZoneId;
import java.util.function.IntPredicate;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.parser.CCJSqlParser;

/** Keeps the rows for which a condition is true. A delete always passes, since it has only its key to be judged by. */
public final class Where implements Step {
    private final Expression condition;
    private final Types types;

    public Where(String sql, ZoneId zone) {
        condition = Parser.parse(
                sql, CCJSqlParser::Expression, "Write a condition without the word WHERE, such as total > 100");
        types = new Types(zone);
    }

    @Override
    public Batches apply(Batches input, Load load) {
        Term test = new Binder(input.schema(), load.run(), types).filter(condition);
        boolean deletes = input.carriesDeletes();
        return input.map(input.schema(), batch -> {
            Scope all = new Scope(batch);
            Vector verdicts =
                    test.evaluate(deletes ? all.where(row -> !batch.origin().isDelete(row)) : all);
            IntPredicate passes =
                    row -> Term.isTrue(verdicts, row) || batch.origin().isDelete(row);
            int rejected = all.faults().rejectAll(load.rejects());
            Batch kept = batch.filter(
                    rejected == 0 ? passes : passes.and(row -> !all.faults().has(row)));
            load.tally().add(Count.FILTERED, (long) batch.size() - rejected - kept.size());
            return kept;
        });
    }
}
