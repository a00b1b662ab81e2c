package dev.pannier.files;

import dev.pannier.camel.files.FormatOptions;
import dev.pannier.run.Extent;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Optional;

/** Makes a feed of CSV files with one column, {@code id long}. */
final class FeedBuilder {
    private final Area area;
    private final String path;
    private Extent extent = Extent.WHOLE;
    private boolean repeat;
    private boolean allowEmpty;
    private Duration settle = Duration.ZERO;
    private String after;
    private String doneFile;
    private String moveTo;
    private String moveFailedTo;

    FeedBuilder(Area area, String path) {
        this.area = area;
        this.path = path;
    }

    /** A schedule with {@code read=new}. */
    FeedBuilder inbox() {
        extent = Extent.INCREMENT;
        return this;
    }

    FeedBuilder repeat() {
        repeat = true;
        return this;
    }

    FeedBuilder allowEmpty() {
        allowEmpty = true;
        return this;
    }

    FeedBuilder settle(Duration time) {
        settle = time;
        return this;
    }

    FeedBuilder after(String name) {
        after = name;
        return this;
    }

    FeedBuilder doneFile(String name) {
        doneFile = name;
        return this;
    }

    FeedBuilder moveTo(String loaded, String failed) {
        moveTo = area.location(loaded);
        moveFailedTo = area.location(failed);
        return this;
    }

    FileFeed build() {
        FormatOptions format = new FormatOptions();
        format.setColumns("id long");
        FileFeed.Options options = new FileFeed.Options(
                extent,
                extent == Extent.INCREMENT,
                repeat,
                allowEmpty,
                settle,
                Optional.ofNullable(after),
                Optional.ofNullable(doneFile),
                Optional.ofNullable(moveTo),
                Optional.ofNullable(moveFailedTo));
        return new FileFeed(area.store(), area.location(path), ZoneOffset.UTC, format.reader(ZoneOffset.UTC), options);
    }
}
