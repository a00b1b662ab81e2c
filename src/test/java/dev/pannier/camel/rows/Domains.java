package dev.pannier.camel.rows;

import dev.pannier.rows.BadValueException;
import dev.pannier.rows.ColumnType;
import dev.pannier.run.Rows;
import dev.pannier.transform.Steps;

/** The bean that docs/steps.md shows. */
public class Domains {
    public Rows apply(Rows rows) {
        return rows.then(Steps.filter(row -> row.getString("email") != null))
                .then(Steps.compute("domain", ColumnType.STRING, row -> domainOf(row.getString("email"))));
    }

    private static String domainOf(String email) {
        if (!email.contains("@")) {
            throw new BadValueException("is not an address");
        }
        return email.substring(email.indexOf('@') + 1);
    }
}
