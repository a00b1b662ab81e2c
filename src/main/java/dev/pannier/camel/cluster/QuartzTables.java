package dev.pannier.camel.cluster;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.quartz.impl.jdbcjobstore.JobStoreTX;

/** Creates Quartz's tables from the scripts in its own jar, which begin by dropping them and so cannot be run whole. */
final class QuartzTables {
    static final String PREFIX = "PANNIER_QRTZ_";

    private static final Pattern NEW_TABLE = Pattern.compile("CREATE TABLE \\[?(\\w+)");

    private QuartzTables() {}

    /** Several nodes may do this at once. A user who may not create tables gets by if they are all there. */
    static void create(Connection connection, String script) throws SQLException {
        List<String> statements = statements(script);
        List<String> tables = statements.stream()
                .flatMap(sql -> NEW_TABLE.matcher(sql).results())
                .map(table -> table.group(1))
                .toList();
        if (tables.stream().allMatch(table -> exists(connection, table))) {
            return;
        }
        for (String sql : statements) {
            try (Statement statement = connection.createStatement()) {
                statement.execute(sql);
            } catch (SQLException e) {
                Matcher table = NEW_TABLE.matcher(sql);
                if (table.lookingAt() && !exists(connection, table.group(1))) {
                    throw e;
                }
            }
        }
    }

    static List<String> statements(String script) {
        try (InputStream in = JobStoreTX.class.getResourceAsStream(script)) {
            String text = new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .replaceAll("(?m)^(--|#).*", "")
                    .replace("[dbo].", "")
                    .replace("QRTZ_", PREFIX);
            return Arrays.stream(text.split(";|(?m)^GO\\s*$"))
                    .map(String::strip)
                    .filter(sql -> sql.startsWith("CREATE") || sql.startsWith("ALTER"))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean exists(Connection connection, String table) {
        try (Statement statement = connection.createStatement()) {
            return statement.execute("select 1 from " + table + " where 1 = 0");
        } catch (SQLException _) {
            return false;
        }
    }
}
