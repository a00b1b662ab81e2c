package dev.pannier.table.dialect;

import java.util.ArrayList;
import java.util.List;

/** A piece of SQL with the values of its question marks. */
public record Clause(String sql, List<Object> values) {
    public static final Clause TRUE = of("1 = 1");

    public static Clause of(String sql) {
        return new Clause(sql, List.of());
    }

    /** Lays text and clauses end to end. */
    public static Clause of(Object... pieces) {
        StringBuilder sql = new StringBuilder();
        List<Object> values = new ArrayList<>();
        for (Object piece : pieces) {
            if (piece instanceof Clause clause) {
                sql.append(clause.sql);
                values.addAll(clause.values);
            } else {
                sql.append(piece);
            }
        }
        return new Clause(sql.toString(), List.copyOf(values));
    }

    public static Clause value(Object value) {
        return new Clause("?", List.of(value));
    }

    /** Nested evenly, since databases limit the depth of an expression. */
    public static Clause anyOf(List<Clause> conditions) {
        int half = conditions.size() / 2;
        return switch (conditions.size()) {
            case 0 -> of("1 = 0");
            case 1 -> conditions.getFirst();
            default ->
                of(
                        "(",
                        anyOf(conditions.subList(0, half)),
                        " OR ",
                        anyOf(conditions.subList(half, conditions.size())),
                        ")");
        };
    }

    public Clause and(Clause other) {
        return of("(", this, ") AND (", other, ")");
    }

    /** True where this condition is false or unknown. */
    public Clause fails() {
        return of("CASE WHEN ", this, " THEN 0 ELSE 1 END = 1");
    }
}
