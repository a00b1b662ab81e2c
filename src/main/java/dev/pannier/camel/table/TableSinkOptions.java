package dev.pannier.camel.table;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.run.Durations;
import dev.pannier.run.Sink;
import dev.pannier.table.Append;
import dev.pannier.table.Database;
import dev.pannier.table.Delete;
import dev.pannier.table.Delete.Outside;
import dev.pannier.table.Mode;
import dev.pannier.table.Scripts;
import dev.pannier.table.TableSink;
import dev.pannier.table.TableWrite;
import dev.pannier.table.Truncate;
import dev.pannier.table.Truncate.Clear;
import dev.pannier.table.Upsert;
import dev.pannier.table.Window;
import dev.pannier.table.dialect.Patience;
import dev.pannier.table.dialect.SqlText;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriParams;
import org.jspecify.annotations.Nullable;

/** The options of {@code table:} as a sink. */
@UriParams
public final class TableSinkOptions {
    private static final Pattern NAME_AND_TYPE = Pattern.compile("(?s)(\"(?:[^\"]|\"\")+\"|\\S+)\\s+(.+)");
    private static final Pattern ASSIGNMENT = Pattern.compile("(?s)(\"(?:[^\"]|\"\")+\"|[^=]+?)\\s*=\\s*(.+)");

    /** What a load does about the rows that the table already has. */
    public enum ModeName {
        APPEND,
        TRUNCATE,
        DELETE,
        UPSERT
    }

    @UriParam(
            label = "producer",
            enums = "append,truncate,delete,upsert",
            description =
                    "Required. append adds the rows, truncate replaces all of the table's, delete replaces those in a"
                            + " window or where, and upsert inserts or updates by key.")
    private @Nullable ModeName mode;

    @UriParam(label = "producer", description = "Creates the table if it is missing, with keys as its primary key.")
    private boolean create;

    @UriParam(label = "producer", description = "Adds the input's columns that the table lacks.")
    private boolean evolve;

    @UriParam(
            label = "producer",
            description =
                    "SQL types for columns that create or evolve makes, such as: code char(3), price numeric(10,2).")
    private @Nullable String sqlTypes;

    @UriParam(
            label = "producer",
            description = "Lets truncate or delete run on an empty input, and delete erase days that the input lacks.")
    private boolean allowEmpty;

    @UriParam(label = "producer", description = "Fails a run that has fewer rows for the table than this.")
    private long minRows;

    @UriParam(
            label = "producer",
            enums = "delete,truncate",
            defaultValue = "delete",
            description =
                    "For mode=truncate. truncate uses a real TRUNCATE where that can be rolled back, which is faster"
                            + " but blocks readers while the rows go in.")
    private @Nullable Clear clear;

    @UriParam(label = "producer", description = "For mode=delete: the date or timestamp column that window applies to.")
    private @Nullable String windowColumn;

    @UriParam(
            label = "producer",
            description =
                    "For mode=delete: last N days (today included), this month, last N months, FROM..TO, or input for"
                            + " the days that the input holds.")
    private @Nullable String window;

    /** The endpoint's option, since sources have it too. */
    private @Nullable String where;

    @UriParam(
            label = "producer",
            prefix = "param.",
            multiValue = true,
            description = "The values that where binds, as param.name.")
    private Map<String, Object> params = new HashMap<>();

    @UriParam(
            label = "producer",
            enums = "fail,skip",
            defaultValue = "fail",
            description = "For mode=delete: what to do with an input row that is outside the window or where.")
    private @Nullable Outside outside;

    @UriParam(
            label = "producer",
            description =
                    "For mode=upsert: the column whose greatest value wins among rows with one key, the table's own"
                            + " row included. By default the input's last row wins.")
    private @Nullable String latestBy;

    @UriParam(
            label = "producer",
            description = "For mode=upsert: a boolean input column that is true in the rows to delete.")
    private @Nullable String deleteFlag;

    @UriParam(
            label = "producer",
            description =
                    "For mode=upsert: how to update a row, in place of copying the input's, where T is the table's row"
                            + " and S the input's. For example: total = T.total + S.total, seen = S.seen.")
    private @Nullable String set;

    @UriParam(
            label = "producer",
            description = "SQL statements to run in the transaction, before the table is changed.")
    private String before = "";

    @UriParam(label = "producer", description = "SQL statements to run in the transaction, after the table is changed.")
    private String after = "";

    @UriParam(label = "producer", description = "SQL statements to run after the commit, such as ANALYZE or a rebuild.")
    private String afterCommit = "";

    @UriParam(
            label = "producer",
            defaultValue = "2m",
            description = "How long to wait for a lock, or for another load of the table.")
    private String lockTimeout = "2m";

    @UriParam(
            label = "producer",
            defaultValue = "1h",
            description = "How long to wait for the database to answer one statement; 0 is no limit.")
    private String statementTimeout = "1h";

    Sink createSink(TableEndpoint endpoint) {
        where = endpoint.getWhere();
        return createSink(endpoint.table(), endpoint.keyColumns(), endpoint.routeZone(), endpoint::database);
    }

    Sink createSink(String table, List<String> keys, ZoneId zone, Supplier<Database> database) {
        TableWrite write = new TableWrite(
                table,
                chooseMode(),
                keys,
                zone,
                new TableWrite.Shape(create, evolve, pairs("sqlTypes", sqlTypes, NAME_AND_TYPE, "code char(3)")),
                minRows,
                new Scripts(before, after, afterCommit),
                new Patience(
                        Durations.parse("lockTimeout", lockTimeout),
                        Durations.parse("statementTimeout", statementTimeout)));
        return new TableSink(database.get(), write);
    }

    private Mode chooseMode() {
        if (mode == null) {
            throw new ConfigurationException("table: needs a mode: append adds the rows, truncate replaces all of the"
                    + " table's, delete replaces a window of days, and upsert inserts or updates by key");
        }
        onlyFor(ModeName.TRUNCATE, "clear", clear);
        onlyFor(ModeName.DELETE, "windowColumn", windowColumn);
        onlyFor(ModeName.DELETE, "window", window);
        onlyFor(ModeName.DELETE, "where", where);
        onlyFor(ModeName.DELETE, "outside", outside);
        onlyFor(ModeName.UPSERT, "latestBy", latestBy);
        onlyFor(ModeName.UPSERT, "deleteFlag", deleteFlag);
        onlyFor(ModeName.UPSERT, "set", set);
        return switch (mode) {
            case APPEND -> new Append();
            case TRUNCATE -> new Truncate(Objects.requireNonNullElse(clear, Clear.DELETE), allowEmpty);
            case DELETE ->
                new Delete(days(), condition(), Objects.requireNonNullElse(outside, Outside.FAIL), allowEmpty);
            case UPSERT ->
                new Upsert(
                        Optional.ofNullable(latestBy),
                        Optional.ofNullable(deleteFlag),
                        pairs("set", set, ASSIGNMENT, "total = T.total + S.total"));
        };
    }

    private void onlyFor(ModeName owner, String option, @Nullable Object value) {
        if (value != null && mode != owner) {
            throw new ConfigurationException(option + " applies only to mode="
                    + owner.name().toLowerCase(Locale.ROOT) + "; remove it or change the mode");
        }
    }

    private Optional<Window> days() {
        if (window != null && windowColumn != null) {
            return Optional.of(new Window(SqlText.unquote(windowColumn), window));
        } else if (window != null || windowColumn != null) {
            throw new ConfigurationException(
                    "window and windowColumn go together, as in windowColumn=sold_on and window=last 7 days");
        }
        return Optional.empty();
    }

    private Optional<Delete.Condition> condition() {
        Map<String, String> values = new HashMap<>();
        params.forEach((name, value) -> values.put(name, value.toString()));
        return Optional.ofNullable(where).map(sql -> new Delete.Condition(sql, values));
    }

    private static Map<String, String> pairs(String option, @Nullable String list, Pattern pair, String example) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (String item : list == null ? List.<String>of() : SqlText.items(list)) {
            Matcher parts = pair.matcher(item);
            if (!parts.matches()) {
                throw new ConfigurationException("in " + option + ", \"" + item + "\" is not like " + example);
            }
            pairs.put(SqlText.unquote(parts.group(1)), parts.group(2));
        }
        return pairs;
    }

    public @Nullable ModeName getMode() {
        return mode;
    }

    public void setMode(@Nullable ModeName mode) {
        this.mode = mode;
    }

    public boolean isCreate() {
        return create;
    }

    public void setCreate(boolean create) {
        this.create = create;
    }

    public boolean isEvolve() {
        return evolve;
    }

    public void setEvolve(boolean evolve) {
        this.evolve = evolve;
    }

    public @Nullable String getSqlTypes() {
        return sqlTypes;
    }

    public void setSqlTypes(@Nullable String sqlTypes) {
        this.sqlTypes = sqlTypes;
    }

    public boolean isAllowEmpty() {
        return allowEmpty;
    }

    public void setAllowEmpty(boolean allowEmpty) {
        this.allowEmpty = allowEmpty;
    }

    public long getMinRows() {
        return minRows;
    }

    public void setMinRows(long minRows) {
        this.minRows = minRows;
    }

    public @Nullable Clear getClear() {
        return clear;
    }

    public void setClear(@Nullable Clear clear) {
        this.clear = clear;
    }

    public @Nullable String getWindowColumn() {
        return windowColumn;
    }

    public void setWindowColumn(@Nullable String windowColumn) {
        this.windowColumn = windowColumn;
    }

    public @Nullable String getWindow() {
        return window;
    }

    public void setWindow(@Nullable String window) {
        this.window = window;
    }

    public @Nullable String getWhere() {
        return where;
    }

    public void setWhere(@Nullable String where) {
        this.where = where;
    }

    public Map<String, Object> getParams() {
        return params;
    }

    /** Adds to those that are set, since they arrive one by one. */
    public void setParams(Map<String, Object> params) {
        this.params.putAll(params);
    }

    public @Nullable Outside getOutside() {
        return outside;
    }

    public void setOutside(@Nullable Outside outside) {
        this.outside = outside;
    }

    public @Nullable String getLatestBy() {
        return latestBy;
    }

    public void setLatestBy(@Nullable String latestBy) {
        this.latestBy = latestBy;
    }

    public @Nullable String getDeleteFlag() {
        return deleteFlag;
    }

    public void setDeleteFlag(@Nullable String deleteFlag) {
        this.deleteFlag = deleteFlag;
    }

    public @Nullable String getSet() {
        return set;
    }

    public void setSet(@Nullable String set) {
        this.set = set;
    }

    public String getBefore() {
        return before;
    }

    public void setBefore(String before) {
        this.before = before;
    }

    public String getAfter() {
        return after;
    }

    public void setAfter(String after) {
        this.after = after;
    }

    public String getAfterCommit() {
        return afterCommit;
    }

    public void setAfterCommit(String afterCommit) {
        this.afterCommit = afterCommit;
    }

    public String getLockTimeout() {
        return lockTimeout;
    }

    public void setLockTimeout(String lockTimeout) {
        this.lockTimeout = lockTimeout;
    }

    public String getStatementTimeout() {
        return statementTimeout;
    }

    public void setStatementTimeout(String statementTimeout) {
        this.statementTimeout = statementTimeout;
    }
}
