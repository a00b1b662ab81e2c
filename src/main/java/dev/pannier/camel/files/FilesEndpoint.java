package dev.pannier.camel.files;

import dev.pannier.camel.ScheduledEndpoint;
import dev.pannier.files.FileFeed;
import dev.pannier.files.FileSink;
import dev.pannier.files.IfExists;
import dev.pannier.files.Store;
import dev.pannier.format.FileFormat;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.run.Durations;
import dev.pannier.run.Extent;
import dev.pannier.run.Feed;
import dev.pannier.run.Sink;
import dev.pannier.run.Sizes;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.camel.Category;
import org.apache.camel.spi.Metadata;
import org.apache.camel.spi.UriEndpoint;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriPath;
import org.jspecify.annotations.Nullable;

/** Read rows from files, or write them to files, on disk or in S3. */
@UriEndpoint(
        firstVersion = "0.1.0",
        scheme = "files",
        title = "Pannier Files",
        syntax = "files:path",
        category = Category.FILE)
public final class FilesEndpoint extends ScheduledEndpoint {
    private static final Duration USUAL_SETTLE = Duration.ofSeconds(5);

    private final FilesComponent component;

    @UriPath(
            description =
                    "A path on disk or an s3://bucket/key URL: a file, folder or glob to read, or a template to write.")
    @Metadata(required = true)
    private final String path;

    @UriParam(
            label = "consumer",
            description = "Loads files again even where that duplicates their rows: with read=all every file, and"
                    + " with read=new those that have changed.")
    private boolean repeat;

    @UriParam(
            label = "consumer",
            description = "Takes a path that matches no file as an input without rows, and not as a failure.")
    private boolean allowEmpty;

    @UriParam(
            label = "consumer",
            description = "How long a file on disk must have been left alone before it is read. The default is 5s"
                    + " with a schedule, poll: or read=new, and otherwise 0.")
    private @Nullable String settle;

    @UriParam(label = "consumer", description = "Reads only files whose names sort after this one.")
    private @Nullable String after;

    @UriParam(
            label = "consumer",
            description = "Reads only files whose path, or key in S3, holds a match of this regular expression.")
    private @Nullable String match;

    @UriParam(label = "consumer", description = "Reads only this many files, the first by name. It needs read=all.")
    private @Nullable Integer maxFiles;

    @UriParam(
            label = "advanced",
            defaultValue = "aws2-s3",
            description =
                    "The name of the camel-aws2-s3 component whose client to use, for routes with several S3 accounts.")
    private String s3Component = "aws2-s3";

    @UriParam(
            label = "consumer",
            description = "A folder to move files to once every sink has them. It may have {run:PATTERN}.")
    private @Nullable String moveTo;

    @UriParam(
            label = "consumer",
            description = "A folder to move files to that fail a run by what they hold. It may have {run:PATTERN}.")
    private @Nullable String moveFailedTo;

    @UriParam(
            description = "The name of an empty file that marks others as complete, such as _SUCCESS. A sink writes"
                    + " it last. A source waits for it, and can wait for one per file, such as {name}.done or"
                    + " {base}.ok.")
    private @Nullable String doneFile;

    @UriParam(
            label = "producer",
            defaultValue = "fail",
            enums = "fail,replace,overwrite,append",
            description =
                    "What to do where a file with other content is already there: fail, or replace it and"
                            + " remove leftover parts. Only overwrite lets one increment take the place of the one before. append adds JSON Lines to a file on disk.")
    private IfExists ifExists = IfExists.FAIL;

    @UriParam(label = "producer", description = "Starts the next {part} after this many rows.")
    private @Nullable Long rollRows;

    @UriParam(label = "producer", description = "Starts the next {part} when a file reaches this size, such as 128MB.")
    private @Nullable String rollSize;

    @UriParam(defaultValue = "30s", description = "How long to wait for S3 to answer, or to recover when it is busy.")
    private String timeout = "30s";

    @UriParam
    private FormatOptions formatOptions = new FormatOptions();

    FilesEndpoint(String uri, FilesComponent component, String path) {
        super(uri, component);
        this.component = component;
        this.path = path;
    }

    @Override
    protected Feed createFeed() {
        Read read = readMode();
        if (read == Read.CHANGED) {
            throw new ConfigurationException("read=changed compares a table's rows; for files use read=new, which also"
                    + " loads a changed file again into an upsert");
        }
        boolean scheduled = isScheduled() || isPolled();
        if (maxFiles != null && (maxFiles < 1 || read == Read.NEW)) {
            throw new ConfigurationException("maxFiles must be 1 or more, and cannot go with read=new");
        }
        Duration usualSettle = scheduled || read == Read.NEW ? USUAL_SETTLE : Duration.ZERO;
        FileFeed.Options options = new FileFeed.Options(
                read == Read.NEW ? Extent.INCREMENT : Extent.WHOLE,
                scheduled,
                repeat,
                allowEmpty,
                settle == null ? usualSettle : Durations.parse("settle", settle),
                stated(after),
                stated(doneFile),
                stated(moveTo),
                stated(moveFailedTo));
        return new FileFeed(store(), path, zoneId(), formatOptions.reader(zoneId()), options)
                .narrowed(
                        stated(match).map(FilesEndpoint::expression), maxFiles == null ? Integer.MAX_VALUE : maxFiles);
    }

    private static Pattern expression(String text) {
        try {
            return Pattern.compile(text);
        } catch (PatternSyntaxException e) {
            throw new ConfigurationException(
                    "match=" + text + " is not a regular expression: " + e.getDescription(), e);
        }
    }

    @Override
    protected Sink createSink() {
        if (rollRows != null && rollRows < 1) {
            throw new ConfigurationException("rollRows=" + rollRows + " must be at least 1");
        }
        if (ifExists == IfExists.APPEND
                && Objects.requireNonNullElseGet(formatOptions.getFormat(), () -> FileFormat.of(path))
                        != FileFormat.JSONL) {
            throw new ConfigurationException("ifExists=append is only for JSON Lines, which has no header or footer");
        }
        FileSink.Options options = new FileSink.Options(
                ifExists,
                rollRows == null ? 0 : rollRows,
                rollSize == null ? 0 : Sizes.parse("rollSize", rollSize),
                stated(doneFile));
        return new FileSink(store(), path, zoneId(), formatOptions.writer(zoneId()), options);
    }

    private Store store() {
        Duration wait = Durations.parse("timeout", timeout);
        if (wait.isZero()) {
            throw new ConfigurationException("timeout=" + timeout + " leaves S3 no time to answer");
        }
        return component.storeFor(path, s3Component, wait);
    }

    /** A placeholder with an empty default switches an option off. */
    private static Optional<String> stated(@Nullable String option) {
        return Optional.ofNullable(option).filter(text -> !text.isEmpty());
    }

    public boolean isRepeat() {
        return repeat;
    }

    public void setRepeat(boolean repeat) {
        this.repeat = repeat;
    }

    public boolean isAllowEmpty() {
        return allowEmpty;
    }

    public void setAllowEmpty(boolean allowEmpty) {
        this.allowEmpty = allowEmpty;
    }

    public @Nullable String getSettle() {
        return settle;
    }

    public void setSettle(@Nullable String settle) {
        this.settle = settle;
    }

    public @Nullable String getAfter() {
        return after;
    }

    public void setAfter(@Nullable String after) {
        this.after = after;
    }

    public @Nullable String getMoveTo() {
        return moveTo;
    }

    public void setMoveTo(@Nullable String moveTo) {
        this.moveTo = moveTo;
    }

    public @Nullable String getMoveFailedTo() {
        return moveFailedTo;
    }

    public void setMoveFailedTo(@Nullable String moveFailedTo) {
        this.moveFailedTo = moveFailedTo;
    }

    public @Nullable String getDoneFile() {
        return doneFile;
    }

    public void setDoneFile(@Nullable String doneFile) {
        this.doneFile = doneFile;
    }

    public IfExists getIfExists() {
        return ifExists;
    }

    public void setIfExists(IfExists ifExists) {
        this.ifExists = ifExists;
    }

    public @Nullable Long getRollRows() {
        return rollRows;
    }

    public void setRollRows(@Nullable Long rollRows) {
        this.rollRows = rollRows;
    }

    public @Nullable String getRollSize() {
        return rollSize;
    }

    public void setRollSize(@Nullable String rollSize) {
        this.rollSize = rollSize;
    }

    public String getTimeout() {
        return timeout;
    }

    public void setTimeout(String timeout) {
        this.timeout = timeout;
    }

    public FormatOptions getFormatOptions() {
        return formatOptions;
    }

    public void setFormatOptions(FormatOptions formatOptions) {
        this.formatOptions = formatOptions;
    }

    public @Nullable String getMatch() {
        return match;
    }

    public void setMatch(@Nullable String match) {
        this.match = match;
    }

    public @Nullable Integer getMaxFiles() {
        return maxFiles;
    }

    public void setMaxFiles(@Nullable Integer maxFiles) {
        this.maxFiles = maxFiles;
    }

    public String getS3Component() {
        return s3Component;
    }

    public void setS3Component(String s3Component) {
        this.s3Component = s3Component;
    }
}
