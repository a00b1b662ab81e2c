package dev.pannier.state;

import dev.pannier.rows.PannierException;
import dev.pannier.run.StreamKey;
import dev.pannier.table.dialect.Product;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;

/** The stored format, which docs/state.md describes. A change to it needs a new version and a way up from the old. */
final class StateTables {
    private static final int VERSION = 1;

    private static final List<String> TABLES = List.of(
            "pannier_streams (stream varchar(32) primary key, route_key varchar(32), sink_key varchar(32), route TEXT,"
                    + " source TEXT, sink TEXT, kept_in_sink integer, rewinds bigint, rewind_to TEXT)",
            "pannier_marks (stream varchar(32), slot varchar(300), commits bigint, attempt varchar(64), read_to TEXT,"
                    + " primary key (stream, slot))",
            "pannier_attempts (attempt varchar(64) primary key, stream varchar(32), slots TEXT, started bigint,"
                    + " rewinds bigint, phase varchar(10), intent TEXT)",
            "pannier_leftovers (attempt varchar(64), leftover_key varchar(32), noted bigint, leftover TEXT,"
                    + " primary key (attempt, leftover_key))",
            "pannier_ledger (stream varchar(32), entry_key varchar(32), entry TEXT, content TEXT,"
                    + " primary key (stream, entry_key))",
            "pannier_staged (attempt varchar(64), entry_key varchar(32), entry TEXT, content TEXT,"
                    + " primary key (attempt, entry_key))",
            "pannier_locks (route_key varchar(32) primary key, holder varchar(36), beats bigint)",
            "pannier_history (route_key varchar(32), run varchar(64), started bigint, millis bigint,"
                    + " outcome varchar(10), rows_read bigint, rows_written bigint, rows_rejected bigint, route TEXT,"
                    + " source TEXT, sinks TEXT, failure TEXT, primary key (route_key, run))",
            "pannier_format (version integer primary key)");

    private StateTables() {}

    /** Stands for text in a key, which is then short and compared exactly, whatever the database's collation. */
    static String key(String text) {
        return new StreamKey(text, "", "").id();
    }

    /** Creates whatever is missing. The version goes in last, so that finding it means that the rest is there. */
    static void prepare(Session session, Flavour flavour, String place) throws SQLException {
        List<Integer> versions = exists(session, "pannier_format")
                ? session.query("select version from pannier_format", row -> row.getInt(1))
                : List.of();
        if (versions.isEmpty()) {
            if (flavour.product() == Product.SQLITE) {
                // One flush to disk in place of ten, which a first run would notice.
                session.inTransaction(transaction -> create(transaction, flavour));
            } else {
                create(session, flavour);
            }
        } else if (Collections.max(versions) > VERSION) {
            throw new PannierException("the state in " + place + " has format " + Collections.max(versions)
                    + ", and this release knows format " + VERSION + "; use the newer Pannier that wrote it");
        }
    }

    private static void create(Session session, Flavour flavour) throws SQLException {
        for (String table : TABLES) {
            try {
                session.update(flavour.createTable(table));
            } catch (SQLException e) {
                // Even "if not exists" fails when another node creates the table in the same instant.
                if (!exists(session, table.substring(0, table.indexOf(' ')))) {
                    throw e;
                }
            }
        }
        session.update(
                "insert into pannier_format select " + VERSION + " where not exists (select 1 from pannier_format)");
    }

    private static boolean exists(Session session, String table) {
        try {
            return session.finds("select count(*) from " + table + " where 1 = 0");
        } catch (SQLException _) {
            return false;
        }
    }
}
