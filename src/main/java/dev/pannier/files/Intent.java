package dev.pannier.files;

import dev.pannier.run.Extent;
import dev.pannier.run.LostOutputException;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A committed load's remaining moves. Each can be made again, so a crash at any point is mended by starting over.
 *
 * @param removals parts of an earlier output that the new one does not replace
 * @param staging what to discard at the end
 */
record Intent(
        IfExists ifExists,
        Extent extent,
        List<Placement> placements,
        List<String> removals,
        Optional<String> doneFile,
        List<String> staging) {

    /** A staged file and its final name. */
    record Placement(String location, String fingerprint, String token) {}

    void carryOut(Store store) throws IOException {
        Set<String> folders = new HashSet<>();
        placements.forEach(placement -> folders.add(Locations.folder(placement.location())));
        if (doneFile.isPresent() && !placements.isEmpty()) {
            store.delete(doneFile.get());
        }
        Set<String> leftovers = ConcurrentHashMap.newKeySet();
        leftovers.addAll(staging);
        List<Placement> unplaced = place(placements, store, leftovers);
        if (!unplaced.isEmpty()) {
            // Another node may be half-way through the same moves.
            Tasks.pause(Duration.ofSeconds(1));
            refuseUnplaced(place(unplaced, store, leftovers), store);
        }
        for (String location : removals) {
            store.delete(location);
        }
        store.sync(folders);
        if (doneFile.isPresent()) {
            store.writeEmpty(doneFile.get());
        }
        Tasks.forEach(leftovers, store::discard);
    }

    /** Returns the files that are still not under their final names. */
    private List<Placement> place(List<Placement> files, Store store, Set<String> leftovers) throws IOException {
        Set<Placement> unplaced = ConcurrentHashMap.newKeySet();
        Tasks.forEach(files, file -> {
            if (store.place(file.token(), file.location(), ifExists)) {
                store.usedUpByPlacing(file.token(), file.location()).ifPresent(leftovers::remove);
            } else {
                Optional<StoredFile> existing = store.find(file.location());
                if (existing.isEmpty() || !Fingerprint.matches(file.fingerprint(), store, existing.get())) {
                    unplaced.add(file);
                }
            }
        });
        return files.stream().filter(unplaced::contains).toList();
    }

    private void refuseUnplaced(List<Placement> files, Store store) throws IOException {
        for (Placement file : files) {
            if (store.isStaged(file.token(), file.location())) {
                throw new StoreException("something else has written " + file.location()
                        + " since this route staged it; move that away");
            }
        }
        if (!files.isEmpty()) {
            Tasks.forEach(staging, store::discard);
            throw new LostOutputException(
                    "an interrupted run staged " + files.get(0).location()
                            + (files.size() == 1 ? "" : " and " + Plural.of(files.size() - 1, "other file"))
                            + ", but that output is now neither staged nor published. "
                            + (extent == Extent.WHOLE
                                    ? "Run again to write it anew, with --at if the path has an earlier run's time"
                                    : "Unless you moved it yourself, its rows are missing: the next run goes on after them,"
                                            + " and pannier state can rewind or reset the route to read them again"));
        }
    }

    /** One line for each move. */
    String encode() {
        WordLines text = new WordLines();
        text.add("publish", ifExists.name(), extent.name());
        placements.forEach(file -> text.add("place", file.location(), file.fingerprint(), file.token()));
        removals.forEach(location -> text.add("remove", location));
        doneFile.ifPresent(location -> text.add("done", location));
        staging.forEach(leftover -> text.add("discard", leftover));
        return text.toString();
    }

    static Intent decode(String text) {
        List<String> head = WordLines.find(text, "publish").findFirst().orElseThrow();
        return new Intent(
                IfExists.valueOf(head.get(0)),
                Extent.valueOf(head.get(1)),
                WordLines.find(text, "place")
                        .map(words -> new Placement(words.get(0), words.get(1), words.get(2)))
                        .toList(),
                WordLines.find(text, "remove").map(words -> words.get(0)).toList(),
                WordLines.find(text, "done").map(words -> words.get(0)).findFirst(),
                WordLines.find(text, "discard").map(words -> words.get(0)).toList());
    }
}
