package dev.pannier.camel.table;

import dev.pannier.camel.ScheduledEndpoint.Read;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.run.Durations;
import dev.pannier.run.Feed;
import dev.pannier.table.dialect.SqlText;
import dev.pannier.table.source.ReadMode;
import dev.pannier.table.source.Selection;
import dev.pannier.table.source.TableFeed;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriParams;
import org.jspecify.annotations.Nullable;

/** The options of {@code table:} as a source. */
@UriParams
public final class TableSourceOptions {
    @UriParam(
            label = "consumer",
            description = "A SELECT to read in place of the table, whose name then only labels the rows. With"
                    + " read=new it may place the cursor itself, as in WHERE updated_at > :updated_at.")
    private @Nullable String query;

    @UriParam(label = "consumer", description = "The columns to read, separated by commas. The default is all of them.")
    private @Nullable String columns;

    @UriParam(
            label = "consumer",
            description = "Names or patterns, separated by commas, to leave out of a pattern of tables.")
    private @Nullable String exclude;

    @UriParam(
            label = "consumer",
            description =
                    "For read=new: the id, the timestamp, or both, that each new row is past; or the words primary key.")
    private @Nullable String cursor;

    @UriParam(
            label = "consumer",
            description = "For read=new: how long after it set its cursor a row may commit and still be found. The"
                    + " default is 15m, and 1h15m for a timestamp without a zone.")
    private @Nullable String lookBack;

    @UriParam(
            label = "consumer",
            description = "For read=new: the cursor's values, separated by commas, that the first run starts after.")
    private @Nullable String startAfter;

    @UriParam(label = "consumer", description = "For read=changed: also send a delete for each key that is gone.")
    private boolean deletes;

    @UriParam(
            label = "consumer",
            enums = "reject,null",
            defaultValue = "reject",
            description = "What MySQL's dates such as 0000-00-00 become: reject (a bad row) or null.")
    private Selection.ZeroDates zeroDates = Selection.ZeroDates.REJECT;

    Feed createFeed(TableEndpoint endpoint) {
        Selection selection =
                new Selection(text(query), names(columns), text(endpoint.getWhere()), zeroDates, endpoint.routeZone());
        return new TableFeed(endpoint.database(), endpoint.table(), names(exclude), selection, mode(endpoint));
    }

    private ReadMode mode(TableEndpoint endpoint) {
        Read read = endpoint.reads();
        needs(Read.NEW, read, "cursor", cursor != null);
        needs(Read.NEW, read, "lookBack", lookBack != null);
        needs(Read.NEW, read, "startAfter", startAfter != null);
        needs(Read.CHANGED, read, "deletes", deletes);
        return switch (read) {
            case ALL -> new ReadMode.All();
            case NEW ->
                new ReadMode.New(
                        names(cursor),
                        endpoint.keyColumns(),
                        text(lookBack).map(span -> Durations.parse("lookBack", span)),
                        text(startAfter));
            case CHANGED -> new ReadMode.Changed(endpoint.keyColumns(), deletes);
        };
    }

    /** An option that did nothing would let a route send every row each time, without a word. */
    private static void needs(Read needed, Read actual, String option, boolean isSet) {
        if (isSet && actual != needed) {
            throw new ConfigurationException(
                    option + " works only with read=" + needed.name().toLowerCase(Locale.ROOT)
                            + ", and this source has read=" + actual.name().toLowerCase(Locale.ROOT));
        }
    }

    private static Optional<String> text(@Nullable String option) {
        return Optional.ofNullable(option).map(String::strip).filter(value -> !value.isEmpty());
    }

    private static List<String> names(@Nullable String option) {
        return text(option).map(SqlText::names).orElse(List.of());
    }

    public @Nullable String getQuery() {
        return query;
    }

    public void setQuery(@Nullable String query) {
        this.query = query;
    }

    public @Nullable String getColumns() {
        return columns;
    }

    public void setColumns(@Nullable String columns) {
        this.columns = columns;
    }

    public @Nullable String getExclude() {
        return exclude;
    }

    public void setExclude(@Nullable String exclude) {
        this.exclude = exclude;
    }

    public @Nullable String getCursor() {
        return cursor;
    }

    public void setCursor(@Nullable String cursor) {
        this.cursor = cursor;
    }

    public @Nullable String getLookBack() {
        return lookBack;
    }

    public void setLookBack(@Nullable String lookBack) {
        this.lookBack = lookBack;
    }

    public @Nullable String getStartAfter() {
        return startAfter;
    }

    public void setStartAfter(@Nullable String startAfter) {
        this.startAfter = startAfter;
    }

    public boolean isDeletes() {
        return deletes;
    }

    public void setDeletes(boolean deletes) {
        this.deletes = deletes;
    }

    public Selection.ZeroDates getZeroDates() {
        return zeroDates;
    }

    public void setZeroDates(Selection.ZeroDates zeroDates) {
        this.zeroDates = zeroDates;
    }
}
