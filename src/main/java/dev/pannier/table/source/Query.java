package dev.pannier.table.source;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Names;
import dev.pannier.table.dialect.Product;
import dev.pannier.table.dialect.SqlText;
import java.util.List;
import java.util.function.UnaryOperator;

/** A user's query, whose parameters are the cursor's columns by name, or {@code :cursor}. */
record Query(String text, Product product, List<String> cursor) {
    static final String CURSOR = "cursor";

    static Query of(String script, Product product, List<String> cursor) {
        List<String> statements = SqlText.statements(script, product);
        if (statements.size() != 1) {
            throw new ConfigurationException("query must be one SELECT, but has " + statements.size() + " statements");
        }
        return new Query(statements.getFirst(), product, cursor);
    }

    boolean placesCursor() {
        return !sql(_ -> "").equals(sql(_ -> "?"));
    }

    boolean mindsNulls() {
        return text.matches("(?is).*(null|coalesce|nvl).*");
    }

    /** The query with each parameter replaced. SQLite would take an unknown one for NULL, and find nothing. */
    String sql(UnaryOperator<String> replacement) {
        return SqlText.replaceParameters(text, product, name -> {
            if (!cursor.isEmpty() && (Names.find(name, cursor, "cursor").isPresent() || name.equals(CURSOR))) {
                return replacement.apply(name);
            } else if (product == Product.POSTGRESQL) {
                return ":" + name; // It may be an array's slice; if not, the server objects.
            }
            throw new ConfigurationException("query has the parameter :" + name + ", which nothing sets. With read=new"
                    + " it may use the cursor's columns, as in WHERE updated_at > :updated_at");
        });
    }
}
