package dev.pannier.camel;

import dev.pannier.rows.ConfigurationException;
import java.util.Optional;
import org.apache.camel.spi.UriParam;
import org.jspecify.annotations.Nullable;

/** A source that runs once, or on a schedule. */
public abstract class ScheduledEndpoint extends SourceEndpoint {
    /** What each run reads. */
    public enum Read {
        ALL,
        NEW,
        CHANGED
    }

    @UriParam(label = "consumer", description = "Runs at start and then this often, such as 30s, 5m or 1h.")
    private @Nullable String every;

    @UriParam(label = "consumer", description = "Runs at these times: a five-field Unix or a six-field Quartz cron.")
    private @Nullable String cron;

    @UriParam(
            label = "consumer",
            enums = "all,new,changed",
            description =
                    "What each run reads: all (the default without a schedule), new (unseen files, or rows past the"
                            + " cursor) or changed (a table compared by key with its previous poll).")
    private @Nullable Read read;

    protected ScheduledEndpoint(String uri, PannierComponent component) {
        super(uri, component);
    }

    /** True if the source is read again and again, so that a file may be caught while it is still being written. */
    protected final boolean isScheduled() {
        return every != null || cron != null;
    }

    /** A schedule has no default, because either guess would silently repeat rows or miss them. */
    protected final Read readMode() {
        if (read == null && isScheduled()) {
            throw new ConfigurationException(
                    "a scheduled source must say what each run reads: add read=new for what has"
                            + " not been read yet, read=changed for a table's changed rows, or read=all for everything each time");
        }
        return read == null ? Read.ALL : read;
    }

    @Override
    final Optional<Schedule> schedule() {
        if (every != null && cron != null) {
            throw new ConfigurationException("every and cron are two schedules; keep one");
        }
        return Optional.ofNullable(every)
                .map(Schedule::every)
                .or(() -> Optional.ofNullable(cron).map(text -> Schedule.cron(text, zoneId())));
    }

    public @Nullable String getEvery() {
        return every;
    }

    public void setEvery(@Nullable String every) {
        this.every = every;
    }

    public @Nullable String getCron() {
        return cron;
    }

    public void setCron(@Nullable String cron) {
        this.cron = cron;
    }

    public @Nullable Read getRead() {
        return read;
    }

    public void setRead(@Nullable Read read) {
        this.read = read;
    }
}
