package dev.pannier.bench;

import dev.pannier.testing.Sql;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import org.postgresql.PGConnection;

/** A PostgreSQL table named {@code purchases}, with a primary key, in a database of its own. */
record PurchasesTable(Sql sql) {
    static PurchasesTable create(Bench bench) throws Exception {
        return new PurchasesTable(new Sql(bench.postgres().newDatabase())).empty();
    }

    String url() {
        return sql.url();
    }

    /** The start of a psql command that connects to it. */
    String psql() {
        return "psql -X -q -v ON_ERROR_STOP=1 '" + url().substring("jdbc:".length()) + "'";
    }

    PurchasesTable empty() {
        sql.execute(
                "drop table if exists purchases, pannier_runs",
                "create table purchases (id bigint primary key, account bigint, time timestamp, purchase date,"
                        + " comment text)");
        return this;
    }

    /** Makes the table hold just these rows, vacuumed and written out, so that every run starts alike. */
    void fill(Purchases purchases) throws Exception {
        empty();
        sql.execute("alter table purchases drop constraint purchases_pkey");
        try (Connection connection = sql.connect()) {
            for (Path file : purchases.files()) {
                try (InputStream in = Files.newInputStream(file)) {
                    connection
                            .unwrap(PGConnection.class)
                            .getCopyAPI()
                            .copyIn("copy purchases from stdin (format csv, header, null 'NULL')", in);
                }
            }
        }
        sql.execute("alter table purchases add primary key (id)", "vacuum analyze purchases", "checkpoint");
    }

    String fingerprint() {
        return sql.rows("select count(*), sum(hashtext(purchases::text)) from purchases")
                .get(0);
    }
}
