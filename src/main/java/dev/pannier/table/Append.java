package dev.pannier.table;

import dev.pannier.rows.Batches;
import dev.pannier.run.Repeat;
import dev.pannier.table.dialect.Clause;
import dev.pannier.table.dialect.Inserter;
import java.io.IOException;
import java.sql.SQLException;

/** Adds the rows. */
public final class Append extends Mode {
    @Override
    String name() {
        return "append";
    }

    @Override
    Repeat repeat() {
        return Repeat.DUPLICATES;
    }

    @Override
    void write(Batches input, TableLoad load) throws IOException, SQLException {
        if (load.mayInsertDirectly()) {
            long rows = Intake.pour(input, _ -> {
                load.begin();
                return load.destination(Inserter.Into.TABLE);
            });
            load.received(rows);
            load.count(rows, 0, 0, 0);
        } else {
            Staging staging = load.stage(input);
            load.received(staging.rows());
            staging.checkKeys();
            load.begin();
            staging.refuseKeysIn(Clause.TRUE);
            staging.insertAll();
            load.count(staging.rows(), 0, 0, 0);
        }
    }
}
