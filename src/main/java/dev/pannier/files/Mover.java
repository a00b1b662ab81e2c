package dev.pannier.files;

import dev.pannier.rows.ConfigurationException;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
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

    boolean movesAny() {
        return loaded.isPresent() || failed.isPresent();
    }

    /** Empty if there are no files, or no folder for those at this stage. */
    Optional<Departure> plan(Finder.Listing listing, Departure.Stage stage, Instant time) throws IOException {
        Optional<PathTemplate> destination = stage == Departure.Stage.MOVING_LOADED ? loaded : failed;
        if (destination.isEmpty() || listing.files().isEmpty()) {
            return Optional.empty();
        }
        String folder = destination.get().resolve(time, Map.of());
        return Optional.of(new Departure(
                stage,
                plan(listing.files(), listing.folder(), folder),
                plan(listing.doneFiles().keySet(), listing.folder(), folder)));
    }

    private List<Departure.Move> plan(Collection<StoredFile> files, String from, String to) throws IOException {
        Map<StoredFile, String> names = new ConcurrentHashMap<>();
        Tasks.forEach(files, file -> {
            String wanted = to + file.location().substring(from.length());
            names.put(file, freeName(wanted));
        });
        return files.stream()
                .map(file -> new Departure.Move(file, Objects.requireNonNull(names.get(file))))
                .toList();
    }

    /** For files that stand alone. A done file follows the last of its files, or it would vouch for the next delivery. */
    void moveSome(Finder.Listing listing, Departure.Stage stage, Instant time) throws IOException {
        Optional<Departure> departure = plan(listing, stage, time);
        if (departure.isEmpty()) {
            return;
        }
        move(departure.get().files());
        for (Departure.Move done : departure.get().doneFiles()) {
            if (allGone(listing.doneFiles().getOrDefault(done.file(), List.of()))) {
                move(List.of(done));
            }
        }
    }

    /** It can be repeated, since it passes over files that are gone. */
    void move(List<Departure.Move> moves) throws IOException {
        Tasks.forEach(moves, move -> {
            String location = freeName(move.destination());
            if (store.isUnchanged(move.file())) {
                store.move(move.file(), location);
            }
        });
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
    private String freeName(String wanted) throws IOException {
        String name = Locations.name(wanted);
        int stemEnd = wanted.length() - name.replaceFirst("(?s).[^.]*", "").length();
        String location = wanted;
        for (int copy = 2; store.find(location).isPresent(); copy++) {
            location = wanted.substring(0, stemEnd) + "~" + copy + wanted.substring(stemEnd);
        }
        return location;
    }
}
