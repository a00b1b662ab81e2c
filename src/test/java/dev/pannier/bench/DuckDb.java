package dev.pannier.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Callable;

/** DuckDB as a peer, and as the maker and checker of files. */
final class DuckDb {
    static final String PURCHASES =
            "columns = {id: BIGINT, account: BIGINT, time: TIMESTAMP, purchase: DATE, comment: VARCHAR}";

    /** Spares it the guessing, as Pannier is spared by its columns. */
    static final String STATED = "header = true, auto_detect = false, escape = chr(34)";

    private static final String OFFLINE = "SET autoinstall_known_extensions = false";

    private DuckDb() {}

    /** DuckDB as a Java process: runs the statement that is its argument. */
    public static void main(String[] args) throws SQLException {
        run(args[0]);
    }

    /** Its own client, and a Java program that calls it, each running one statement. */
    static List<Contender> contenders(Bench bench, String sql, Callable<String> result) {
        return List.of(
                new Contender(
                        "duckdb", bench::clearWork, () -> bench.program("duckdb", "-c", OFFLINE + ";" + sql), result),
                new Contender("DuckDB by JDBC", bench::clearWork, () -> bench.java(DuckDb.class, sql), result));
    }

    /** The rows of generated purchases. */
    static String scan(Purchases purchases) throws IOException {
        return scan(purchases.folder());
    }

    static String scan(Path folder) {
        return "FROM read_csv('" + folder + "/*', " + PURCHASES + ", " + STATED
                + ", nullstr = 'NULL', dateformat = '%Y%m%d')";
    }

    /** The first value of the result, if there is one. */
    static String run(String sql) throws SQLException {
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            statement.execute(OFFLINE);
            ResultSet result = statement.execute(sql) ? statement.getResultSet() : null;
            return result != null && result.next() ? result.getString(1) : "";
        }
    }

    /** Sums a CSV file's rows as text, in any order. */
    static String fingerprint(Object csv) throws SQLException {
        return run(
                "SELECT count(*) || ' ' || sum(hash(t)) FROM read_csv('" + csv
                        + "', all_varchar = true, parallel = false, header = true, delim = ',', quote = chr(34), escape = chr(34)) t");
    }
}
