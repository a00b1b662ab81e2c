package dev.pannier.files;

import dev.pannier.format.FileReader;
import dev.pannier.rows.Schema;
import dev.pannier.run.Extent;
import dev.pannier.run.Failures;
import dev.pannier.run.Feed;
import dev.pannier.run.Memo;
import dev.pannier.run.RunReport;
import dev.pannier.run.Source;
import dev.pannier.run.Tally;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the files that a path names: all of them, or those that have not been loaded yet. */
public final class FileFeed implements Feed {
    private static final Logger LOG = LoggerFactory.getLogger(FileFeed.class);

    private final Store store;
    private final FileReader format;
    private final Options options;
    private final Finder finder;
    private final Mover mover;
    private final boolean dated;
    private final Triage triage = new Triage();

    /** Fingerprints of loaded files that were touched since, which spares each idle poll from reading them again. */
    private final Map<StoredFile, String> touched = new ConcurrentHashMap<>();

    /**
     * Which files a run takes.
     *
     * @param extent the whole input, or only files not yet loaded
     * @param scheduled true if a later run will look again
     * @param repeat true to load files again even where that duplicates their rows
     * @param allowEmpty true if no files are an input without rows, and not a failure
     * @param settle how long a file must have been left alone
     * @param after a name that files must sort after
     * @param doneFile the name of the file that says that a file is complete
     * @param moveTo the folder for files that are loaded
     * @param moveFailedTo the folder for files that cannot be loaded
     */
    public record Options(
            Extent extent,
            boolean scheduled,
            boolean repeat,
            boolean allowEmpty,
            Duration settle,
            Optional<String> after,
            Optional<String> doneFile,
            Optional<String> moveTo,
            Optional<String> moveFailedTo) {}

    public FileFeed(Store store, String path, ZoneId zone, FileReader format, Options options) {
        Locations.check(path);
        this.store = store;
        this.format = format;
        this.options = options;
        PathTemplate template = PathTemplate.parse(Locations.tidy(path), zone).requireOnePath();
        this.dated = template.hasRunTime();
        this.mover = new Mover(store, template, options);
        this.finder = new Finder(store, template, options, mover::holds);
    }

    /** Takes only files whose path or key holds a match, and only the first so many of those. Call before any use. */
    public FileFeed narrowed(Optional<Pattern> match, int maxFiles) {
        finder.narrow(match, maxFiles);
        return this;
    }

    Optional<String> passedOver() {
        return finder.passedOver();
    }

    @Override
    public String describe() {
        return finder.toString();
    }

    @Override
    public Extent extent() {
        return options.extent();
    }

    @Override
    public Optional<Schema> declaredSchema() {
        return format.declaredSchema();
    }

    @Override
    public Optional<Schema> inspect(Instant time) throws IOException {
        mover.check(time);
        Finder.Listing listing = finder.look(time);
        if (listing.files().isEmpty()) {
            if (!options.allowEmpty() && !options.scheduled() && options.extent() == Extent.WHOLE) {
                throw listing.nothingFound();
            }
            return declaredSchema();
        }
        List<FileInput> first = FileInput.of(store, listing.files().subList(0, 1), new Tally());
        return Optional.of(format.read(first, _ -> {}).schema());
    }

    /** Usually one run. After a failure there are more, which part the good files of an inbox from the bad. */
    @Override
    public Firing fire(Instant time) {
        return new Firing() {
            private Finder.@Nullable Listing listing;
            private boolean more = true;

            @Override
            public Optional<Source> next() {
                boolean due = more;
                more = false;
                return due ? Optional.of(new FileSource(FileFeed.this, this::listing, this::ended)) : Optional.empty();
            }

            // Made inside the first run, which then holds the route's lock and reports a failure.
            private synchronized Finder.Listing listing() throws IOException {
                if (listing == null) {
                    listing = finder.awaitComplete(time);
                    if (!touched.isEmpty()) {
                        touched.keySet().retainAll(new HashSet<>(listing.files()));
                    }
                }
                return listing.with(triage.select(listing.files()));
            }

            private void ended(
                    RunReport report, Finder.Listing read, List<StoredFile> taken, Optional<WholeInput> whole) {
                Triage.Verdict verdict = Triage.judge(report, taken);
                more = options.extent() != Extent.WHOLE && triage.advance(verdict, taken);
                if (options.extent() != Extent.WHOLE && verdict.mayBeAnUnnamedFile() && taken.size() == 1) {
                    LOG.warn(
                            "{}: this run reads only {}",
                            report.run().routeId(),
                            taken.getFirst().location());
                }
                if (report.run().dryRun()) {
                    return;
                }
                boolean loaded = report.outcome().succeeded();
                Departure.Stage stage = loaded ? Departure.Stage.MOVING_LOADED : Departure.Stage.MOVING_FAILED;
                boolean due = loaded || verdict.culprit().isPresent();
                try {
                    if (whole.isPresent()) {
                        // The rest of a whole input goes with its bad file, or the next run would take it for the
                        // whole.
                        if (!whole.get().finishesEarlierMove() && due) {
                            whole.get().move(stage, time);
                        }
                    } else if (loaded || (due && taken.size() == 1)) {
                        mover.moveSome(loaded ? read : read.with(taken), stage, time);
                    }
                } catch (IOException | RuntimeException e) {
                    throw new StoreException(
                            (loaded ? "the rows were loaded, but " : "") + "a file could not be moved: "
                                    + Failures.describe(e),
                            e);
                }
            }
        };
    }

    /** Empty unless the source is a whole input that is moved. */
    Optional<WholeInput> wholeInput(Finder.Listing listing, Memo memo) {
        return options.extent() == Extent.WHOLE && mover.movesAny()
                ? Optional.of(new WholeInput(store, mover, memo, listing))
                : Optional.empty();
    }

    boolean isDated() {
        return dated;
    }

    Store store() {
        return store;
    }

    FileReader format() {
        return format;
    }

    Options options() {
        return options;
    }

    Map<StoredFile, String> touched() {
        return touched;
    }
}
