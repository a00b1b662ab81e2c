package dev.pannier.files;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.run.Failures;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Moves a source's files out of the way after a run. It never overwrites a file, nor moves one that has changed. */
final class Mover {
    private final Store store;
    private final Optional<PathTemplate> loaded;
    private final Optional<PathTemplate> failed;
    private final List<Predicate<String>> destinations = new ArrayList<>();

    Mover(Store store, PathTemplate source, FileFeed.Options options) {
        this.store = store;
        this.loaded = options.moveTo().map(folder -> destination("moveTo", folder, source));
        this.failed = options.moveFailedTo().map(folder -> destination("moveFailedTo", folder, source));
    }

    private PathTemplate destination(String option, String folder, PathTemplate source) {
        Locations.check(folder);
        if (Locations.isS3(folder) != Locations.isS3(source.toString())) {
            throw new ConfigurationException(option + "=" + folder + " must be "
                    + (Locations.isS3(folder) ? "a folder on disk" : "an s3://bucket/folder URL")
                    + ", as the source is");
        }
        PathTemplate template = PathTemplate.parse(Locations.asFolder(Locations.tidy(folder)), source.zone())
                .requireOnePath();
        Predicate<String> holds =
                Pattern.compile(template.regex() + ".*", Pattern.DOTALL).asMatchPredicate();
        String sourceFolder = Locations.likelyFolder(source.toString());
        if (template.toString().equals(sourceFolder)) {
            throw new ConfigurationException(option + "=" + folder + " is the source's own folder; name another");
        }
        // A destination above the source's folder holds the source's files too, and must not hide them.
        if (!holds.test(sourceFolder)) {
            destinations.add(holds);
        }
        return template;
    }

    /** Whether a file is in a folder that files are moved to, and so is not input. */
    boolean holds(String location) {
        return !destinations.isEmpty() && destinations.stream().anyMatch(folder -> folder.test(location));
    }

    void check(Instant time) throws IOException {
        for (PathTemplate folder :
                Stream.concat(loaded.stream(), failed.stream()).toList()) {
            store.checkWritable(folder.resolve(time, Map.of()));
        }
    }

    void moveLoaded(Finder.Listing listing, Instant time) {
        try {
            move(listing, loaded, time);
        } catch (IOException | RuntimeException e) {
            throw new StoreException("the rows were loaded, but a file could not be moved: " + Failures.describe(e), e);
        }
    }

    void moveFailed(Finder.Listing listing, Instant time) throws IOException {
        move(listing, failed, time);
    }

    /** A done file follows the last of its files, or it would vouch for the next delivery too. */
    private void move(Finder.Listing listing, Optional<PathTemplate> destination, Instant time) throws IOException {
        if (destination.isEmpty() || listing.files().isEmpty()) {
            return;
        }
        String folder = destination.get().resolve(time, Map.of());
        Tasks.forEach(listing.files(), file -> move(file, listing.folder(), folder));
        for (Map.Entry<StoredFile, List<StoredFile>> done : listing.doneFiles().entrySet()) {
            if (allGone(done.getValue())) {
                move(done.getKey(), listing.folder(), folder);
            }
        }
    }

    private boolean allGone(List<StoredFile> files) throws IOException {
        for (StoredFile file : files) {
            if (store.isUnchanged(file)) {
                return false;
            }
        }
        return true;
    }

    /** A name that is taken gets a number before its extensions: {@code daily~2.csv.gz}. */
    private void move(StoredFile file, String from, String to) throws IOException {
        String wanted = to + file.location().substring(from.length());
        String name = Locations.name(wanted);
        int stemEnd = wanted.length() - name.replaceFirst("(?s).[^.]*", "").length();
        String location = wanted;
        for (int copy = 2; store.find(location).isPresent(); copy++) {
            location = wanted.substring(0, stemEnd) + "~" + copy + wanted.substring(stemEnd);
        }
        if (store.isUnchanged(file)) {
            store.move(file, location);
        }
    }
}
