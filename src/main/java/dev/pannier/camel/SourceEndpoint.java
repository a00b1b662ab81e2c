package dev.pannier.camel;

import dev.pannier.files.PathTemplate;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.run.RejectPolicy;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.camel.MultipleConsumersSupport;
import org.apache.camel.spi.UriParam;
import org.jspecify.annotations.Nullable;

/** An endpoint that rows can be read from. */
public abstract class SourceEndpoint extends PannierEndpoint implements MultipleConsumersSupport {
    @UriParam(
            label = "consumer",
            defaultValue = "0",
            description =
                    "How many bad rows a run may leave out: a count, or a percentage of the rows read such as 0.5%.")
    private String maxRejects = "0";

    @UriParam(
            label = "consumer",
            description =
                    "A JSON Lines file that the bad rows of each successful run are added to; it may hold {run:PATTERN}."
                            + " By default each run has its own under .pannier/rejects.")
    private @Nullable String rejects;

    @UriParam(
            label = "consumer,advanced",
            description = "What the message about a bad row says to do, where none is allowed.")
    private @Nullable String rejectAdvice;

    protected SourceEndpoint(String uri, PannierComponent component) {
        super(uri, component);
    }

    @Override
    final RejectPolicy rejectPolicy() {
        if (rejects != null && rejects.contains("://")) {
            throw new ConfigurationException("rejects must be a file on disk");
        }
        Optional<PathTemplate> file = Optional.ofNullable(rejects)
                .map(path -> PathTemplate.parse(path, zoneId()).requireOnePath());
        RejectPolicy policy = RejectPolicy.of(maxRejects, run -> file.map(path -> Path.of(path.resolve(run))));
        return rejectAdvice == null ? policy : policy.advising(rejectAdvice);
    }

    /** Several routes may read one source, since each has a position of its own. */
    @Override
    public final boolean isMultipleConsumersSupported() {
        return true;
    }

    public String getMaxRejects() {
        return maxRejects;
    }

    public void setMaxRejects(String maxRejects) {
        this.maxRejects = maxRejects;
    }

    public @Nullable String getRejects() {
        return rejects;
    }

    public void setRejects(@Nullable String rejects) {
        this.rejects = rejects;
    }

    public @Nullable String getRejectAdvice() {
        return rejectAdvice;
    }

    public void setRejectAdvice(@Nullable String rejectAdvice) {
        this.rejectAdvice = rejectAdvice;
    }
}
