package dev.pannier.files;

import dev.pannier.rows.PannierException;
import dev.pannier.run.Extent;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Lists a source's files in name order, leaving out those that may not be complete yet. */
final class Finder {
    /** A file that would take longer than this to settle is left for a later run, if there is one. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

    /** A whole input cannot leave a file out, so it waits this often for its files to settle. */
    private static final int WAITS_FOR_WHOLE = 12;

    private final Store store;
    private final PathTemplate template;
    private final FileFeed.Options options;
    private final Predicate<String> movedAway;
    private Predicate<String> wanted = _ -> true;
    private int most = Integer.MAX_VALUE;
    private volatile Optional<String> passedOver = Optional.empty();

    /**
     * The files that are ready.
     *
     * @param folder holds them all
     * @param doneFiles each done file, with the files that it vouches for
     * @param waiting says what is not ready, or is empty
     */
    record Listing(
            String path,
            String folder,
            List<StoredFile> files,
            Map<StoredFile, List<StoredFile>> doneFiles,
            String waiting) {
        Listing with(List<StoredFile> others) {
            return new Listing(path, folder, others, doneFiles, waiting);
        }

        PannierException nothingFound() {
            if (!waiting.isEmpty()) {
                return new PannierException(path + " is not ready: " + waiting);
            }
            String from = Locations.isS3(path) || path.startsWith("/")
                    ? ""
                    : " (from " + Path.of("").toAbsolutePath() + ")";
            return new PannierException("no file matches " + path + from + ". Check the path; a folder or * does not"
                    + " look into subfolders, and ** does");
        }
    }

    Finder(Store store, PathTemplate template, FileFeed.Options options, Predicate<String> movedAway) {
        this.store = store;
        this.template = template;
        this.options = options;
        this.movedAway = movedAway;
        options.doneFile().ifPresent(DoneFiles::check);
    }

    /** What there is now, without waiting for anything. */
    Listing look(Instant time) throws IOException {
        String path = template.resolve(time, Map.of());
        Optional<StoredFile> single = path.contains("*") ? Optional.empty() : store.find(path);
        Glob glob = new Glob(path.contains("*") ? path : Locations.asFolder(path) + "*");
        String folder = single.isPresent() ? Locations.folder(path) : glob.folder();
        List<StoredFile> files = new ArrayList<>(single.isPresent() ? List.of(single.get()) : store.list(glob));
        if (files.isEmpty() && !template.hasRunTime() && store.lacksFolder(Locations.likelyFolder(path))) {
            throw new PannierException(
                    "no file matches " + path + ": there is no folder " + store.absolute(Locations.likelyFolder(path)));
        }
        files.removeIf(file -> movedAway.test(file.location()) || !wanted.test(file.location()));
        files.sort(Comparator.comparing(StoredFile::location));
        passedOver = lateArrivals(
                files.stream().filter(file -> !isAfter(file, folder)).toList());
        files.removeIf(file -> !isAfter(file, folder));
        files.subList(Math.min(most, files.size()), files.size()).clear();
        Listing listing = new Listing(path, folder, files, Map.of(), "");
        return options.doneFile().isEmpty()
                ? listing
                : new DoneFiles(store, options.doneFile().get(), options.extent()).vouchedFor(listing);
    }

    void narrow(Optional<Pattern> match, int maxFiles) {
        match.ifPresent(pattern -> wanted = location -> pattern.matcher(
                        location.substring(Locations.bucketUrl(location).length()))
                .find());
        most = maxFiles;
    }

    Optional<String> passedOver() {
        return passedOver;
    }

    /** A file that is well newer than the last one before {@code after} has probably never been loaded. */
    private static Optional<String> lateArrivals(List<StoredFile> skipped) {
        List<StoredFile> late = skipped.stream()
                .filter(file ->
                        file.changedAt().isAfter(skipped.getLast().changedAt().plusSeconds(60)))
                .toList();
        return late.stream()
                .findFirst()
                .map(first -> "not read, for sorting too early: " + Plural.of(late.size(), "newer file") + ", such as "
                        + first.location());
    }

    /** The name may be given in full, as a key without its bucket, or from the source's folder on. */
    private boolean isAfter(StoredFile file, String folder) {
        if (options.after().isEmpty()) {
            return true;
        }
        String after = Locations.tidy(options.after().get());
        String bucket = Locations.bucketUrl(folder);
        String prefix = after.startsWith(folder) ? "" : (bucket + after).startsWith(folder) ? bucket : folder;
        return file.location().compareTo(prefix + after) > 0;
    }

    /** The files that are ready, after a short wait for any that have only just been written. */
    Listing awaitComplete(Instant time) throws IOException {
        Listing listing = look(time);
        boolean whole = options.extent() == Extent.WHOLE;
        for (int waits = 1; ; waits++) {
            Set<StoredFile> unsettled = unsettled(listing, whole);
            if (!whole) {
                // An empty file is one that its writer has only just created, and has no rows in any case.
                List<StoredFile> ready = listing.files().stream()
                        .filter(file -> !unsettled.contains(file) && file.size() > 0)
                        .toList();
                String waiting = unsettled.isEmpty()
                        ? listing.waiting()
                        : Plural.of(unsettled.size(), "file") + " still being written";
                return new Listing(listing.path(), listing.folder(), ready, listing.doneFiles(), waiting);
            } else if (unsettled.isEmpty()) {
                return listing;
            } else if (waits == WAITS_FOR_WHOLE) {
                throw new StoreException(unsettled.iterator().next().location()
                        + " is still being written, so the input is not whole. Run again when it is complete");
            }
            listing = look(time);
        }
    }

    private Set<StoredFile> unsettled(Listing listing, boolean mustWait) throws IOException {
        Set<StoredFile> young = new LinkedHashSet<>();
        Instant now = Instant.now();
        for (StoredFile file : listing.files()) {
            if (timeToSettle(file, now).compareTo(Duration.ZERO) > 0) {
                young.add(file);
            }
        }
        // A done file vouches only for what was written before it.
        listing.doneFiles()
                .forEach((done, files) -> files.stream()
                        .filter(file -> !file.changedAt().isAfter(done.changedAt()))
                        .forEach(young::remove));
        List<StoredFile> awaited = young.stream()
                .filter(file -> mustWait || timeToSettle(file, now).compareTo(LONGEST_WAIT) <= 0)
                .toList();
        Tasks.pause(awaited.stream()
                .map(file -> timeToSettle(file, now))
                .max(Duration::compareTo)
                .orElse(Duration.ZERO));
        for (StoredFile file : awaited) {
            if (store.isUnchanged(file)) {
                young.remove(file);
            }
        }
        return young;
    }

    /** A file server's clock may be ahead of this one, so a file from the future is watched for the full time. */
    private Duration timeToSettle(StoredFile file, Instant now) {
        return file.changedAt().isAfter(now)
                ? options.settle()
                : options.settle()
                        .minusMillis(now.toEpochMilli() - file.changedAt().toEpochMilli());
    }

    @Override
    public String toString() {
        return template.toString();
    }
}
