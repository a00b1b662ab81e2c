package dev.pannier.table;

import dev.pannier.rows.Batches;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Place;
import dev.pannier.run.Count;
import dev.pannier.table.dialect.Clause;
import dev.pannier.table.dialect.Product;
import dev.pannier.table.dialect.SqlErrors;
import dev.pannier.table.dialect.SqlText;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Replaces the rows within a window of days, or those that meet a condition, or both. */
public final class Delete extends Mode {
    private final Optional<Window> window;
    private final Optional<Condition> where;
    private final Outside outside;
    private final boolean allowEmpty;

    /** What becomes of an input row that the next run would not delete. */
    public enum Outside {
        FAIL,
        SKIP
    }

    /** SQL in which each {@code :name} stands for a bound value. */
    public record Condition(String sql, Map<String, String> values) {
        public Condition {
            bind(sql, values, Product.OTHER);
        }

        private static Clause bind(String sql, Map<String, String> values, Product product) {
            List<Object> bound = new ArrayList<>();
            String marked = SqlText.replaceParameters(sql, product, name -> {
                if (!values.containsKey(name)) {
                    throw new ConfigurationException("where uses :" + name + ", so it needs the option param." + name);
                }
                bound.add(values.get(name));
                return "?";
            });
            return new Clause("(" + marked + ")", bound);
        }
    }

    public Delete(Optional<Window> window, Optional<Condition> where, Outside outside, boolean allowEmpty) {
        if (window.isEmpty() && where.isEmpty()) {
            throw new ConfigurationException("mode=delete must say which rows the input replaces: set windowColumn and"
                    + " window (such as last 7 days), or where. To replace them all, use mode=truncate");
        }
        this.window = window;
        this.where = where;
        this.outside = outside;
        this.allowEmpty = allowEmpty;
    }

    @Override
    String name() {
        return "delete";
    }

    @Override
    boolean replaces() {
        return true;
    }

    @Override
    void check(Target target) {
        window.ifPresent(days -> WindowScope.column(days, target));
    }

    @Override
    void write(Batches input, TableLoad load) throws IOException, SQLException {
        Optional<WindowScope> days = window.map(chosen -> new WindowScope(chosen, load));
        Staging staging =
                load.stage(days.map(scope -> scope.screen(input, outside)).orElse(input));
        Clause condition = where.map(given -> Condition.bind(
                        given.sql(), given.values(), load.session().dialect().product()))
                .orElse(Clause.TRUE);
        if (where.isPresent() && staging.rows() > 0) {
            screen(staging, condition, load);
        }
        load.receivedToReplace(staging.rows(), allowEmpty);
        Replacement replacement = new Replacement(
                load, days.map(scope -> scope.clause().and(condition)).orElse(condition));
        replacement.with(staging, replacement.mustCompare(), () -> {
            if (days.isPresent() && !allowEmpty) {
                days.get().refuseToEraseMissingDays(condition);
            }
        });
    }

    private void screen(Staging staging, Clause condition, TableLoad load) throws IOException, SQLException {
        Optional<Place> stray;
        try {
            stray = staging.firstWhere(condition.fails());
        } catch (SQLException e) {
            if (SqlErrors.isTransient(e)) {
                throw e;
            }
            throw new PannierException(
                    "where could not be tried on the input: " + SqlErrors.describe(e)
                            + ". It must be valid SQL over columns that the input has, without the table's name before them",
                    e);
        }
        if (stray.isPresent() && outside == Outside.FAIL) {
            throw new PannierException(stray.get() + ": the row does not meet the where condition" + WindowScope.STRAY);
        } else if (stray.isPresent()) {
            load.tally().add(Count.FILTERED, staging.remove(condition.fails()));
        }
    }
}
