package dev.pannier.table.dialect;

import dev.pannier.run.Secrets;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTimeoutException;
import java.util.Objects;
import java.util.Set;

/** Sorts the failures that drivers report. SQLSTATE tells most; MySQL, SQLite and SQL Server need their own codes. */
public final class SqlErrors {
    private static final Set<String> SHUTTING_DOWN = Set.of("57P01", "57P02", "57P03", "90067", "90098", "90121");
    private static final Set<String> LOCK_TIMEOUTS = Set.of("55P03", "HYT00");
    private static final int MYSQL_LOCK_TIMEOUT = 1205;
    private static final int MARIADB_CONNECTION_KILLED = 1927;
    private static final int SQL_SERVER_LOCK_TIMEOUT = 1222;

    /** No default, a wrong value and a failed CHECK, to which MySQL gives only the general state. */
    private static final Set<Integer> MYSQL_BAD_ROW = Set.of(1364, 1366, 3819);

    private SqlErrors() {}

    public static boolean isConnectionLost(SQLException failure) {
        String state = state(failure);
        // 08004 is a server that turned the login down.
        return (state.startsWith("08") && !state.equals("08004"))
                || SHUTTING_DOWN.contains(state)
                || failure.getErrorCode() == MARIADB_CONNECTION_KILLED
                || failure instanceof SQLRecoverableException;
    }

    /** A lost connection, a deadlock or a serialization failure. */
    public static boolean isTransient(SQLException failure) {
        return isConnectionLost(failure)
                || state(failure).equals("40001")
                || state(failure).equals("40P01");
    }

    public static boolean isLockTimeout(SQLException failure) {
        return !isTransient(failure)
                && (LOCK_TIMEOUTS.contains(state(failure))
                        || failure instanceof SQLTimeoutException
                        || failure.getErrorCode() == MYSQL_LOCK_TIMEOUT
                        || failure.getErrorCode() == SQL_SERVER_LOCK_TIMEOUT
                        || message(failure).startsWith("[SQLITE_BUSY"));
    }

    /** True if the failure is surely the database's answer, and not the lack of one. */
    public static boolean isRefusal(SQLException failure) {
        return !isConnectionLost(failure)
                && (mayBeAboutARow(failure)
                        || state(failure).matches("40001|40002|40P01|25P02")
                        || message(failure).startsWith("[SQLITE_"));
    }

    /** True if some row's values may be the cause: bad data, a constraint, or a trigger that objects. */
    public static boolean mayBeAboutARow(SQLException failure) {
        return state(failure).matches("(01|21|22|23|44|45|P0).*|54000")
                || MYSQL_BAD_ROW.contains(failure.getErrorCode())
                || message(failure).matches("(?s)\\[SQLITE_(CONSTRAINT|MISMATCH|TOOBIG).*");
    }

    /** The database's own words on one line, without the driver's wrapping or any secret. */
    public static String describe(SQLException failure) {
        SQLException telling = Objects.requireNonNullElse(failure.getNextException(), failure);
        return Secrets.hide(message(telling))
                .replaceFirst("^(ERROR: |FATAL: |\\(conn=\\d+\\) )", "")
                .replaceFirst("(?s)^\\[SQLITE_\\w+] [^(]*\\((.*)\\)$", "$1")
                .replaceFirst("(?s); SQL statement:.*", "")
                .replaceAll("\\n\\s*Where: COPY .*?, line \\d+(?:(, column .*?)(: .*)?$|.*)", "$1")
                .replaceAll("\\n\\s*Position: \\d+", "")
                .strip()
                .replaceAll("\\.?\\s*\\R\\s*", ". ");
    }

    private static String state(SQLException failure) {
        return Objects.requireNonNullElse(failure.getSQLState(), "");
    }

    private static String message(SQLException failure) {
        return Objects.requireNonNullElseGet(failure.getMessage(), failure::toString);
    }
}
