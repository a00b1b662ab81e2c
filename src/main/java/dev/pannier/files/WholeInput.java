package dev.pannier.files;

import dev.pannier.run.Memo;
import dev.pannier.run.Reading;
import java.io.IOException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps one run from taking part of an input for all of it. The files of a whole input are moved one by one, and come back
 * from {@code moveFailedTo} one by one, so each move is noted first and the next listing is held against the note.
 */
final class WholeInput {
    private final Store store;
    private final Mover mover;
    private final Memo memo;
    private final Finder.Listing found;
    private final Optional<Departure> earlier;

    WholeInput(Store store, Mover mover, Memo memo, Finder.Listing found) {
        this.store = store;
        this.mover = mover;
        this.memo = memo;
        this.found = found;
        this.earlier = memo.read().map(Departure::decode);
    }

    /** False if the listed files have been loaded and only need moving. It throws if they are part of an input. */
    boolean admits(Reading reading, boolean allowEmpty) throws IOException {
        if (earlier.isEmpty()) {
            return true;
        }
        Departure last = earlier.get();
        String rest = Plural.of(found.files().size(), "file");
        if (!isRestOf(last)) {
            if (reading.sink().overwrites()) {
                refuseParted(last, allowEmpty);
            }
            return true;
        } else if (last.stage() == Departure.Stage.MOVING_FAILED) {
            throw new StoreException(
                    "the last input failed, and moving it to moveFailedTo was cut short. The rest of it, " + rest
                            + ", is not loaded but follows the others. Correct the input and put all of it back");
        }
        reading.tally().note(rest + " already loaded, but not yet moved");
        return false;
    }

    /** Whether a move was begun and cut short, and nothing has arrived since. */
    private boolean isRestOf(Departure last) {
        return last.stage() != Departure.Stage.FAILED_AND_MOVED
                && found.waiting().isEmpty()
                && found.files().size() < last.files().size()
                && last.files().stream()
                        .map(Departure.Move::file)
                        .collect(Collectors.toSet())
                        .containsAll(found.files());
    }

    /** A file that has been taken out of the folder it was moved to is no longer missed. */
    private void refuseParted(Departure last, boolean allowEmpty) throws IOException {
        Set<String> listed = new HashSet<>();
        found.files().forEach(file -> listed.add(file.location()));
        Optional<String> doubt = doubt(last, listed, allowEmpty);
        for (Departure.Move move : doubt.isEmpty() ? List.<Departure.Move>of() : last.files()) {
            if (!listed.contains(move.file().location())
                    && store.find(move.destination()).isPresent()) {
                throw new StoreException(
                        "the input is not whole, so nothing was written: " + doubt.get() + ", and "
                                + move.file().location() + " is still at " + move.destination()
                                + ". Put back every file"
                                + " that was moved with it or, if the input is whole without them, take them out of that folder");
            }
        }
    }

    /** What ties this listing to the earlier one, if anything does. */
    private Optional<String> doubt(Departure last, Set<String> listed, boolean allowEmpty) {
        boolean loaded = last.stage() == Departure.Stage.MOVING_LOADED;
        String which = loaded ? "an input that was loaded and only partly moved" : "an input that failed";
        if (listed.isEmpty()) {
            return allowEmpty && found.waiting().isEmpty()
                    ? Optional.of("nothing has come in place of " + which)
                    : Optional.empty();
        }
        Stream<StoredFile> staleDoneFiles = last.doneFiles().stream()
                .map(Departure.Move::file)
                .filter(done -> last.stage() != Departure.Stage.FAILED_AND_MOVED
                        && found.doneFiles().containsKey(done));
        return Stream.concat(
                        last.files().stream()
                                .map(Departure.Move::file)
                                .filter(file -> listed.contains(file.location())),
                        staleDoneFiles)
                .findFirst()
                .map(file -> file.location() + " belongs to " + which);
    }

    /** Moves the listed files if they are the rest of an earlier move, and says whether they were. */
    boolean finishesEarlierMove() throws IOException {
        Optional<Departure> unfinished = earlier.filter(this::isRestOf);
        if (unfinished.isPresent()) {
            carryOut(unfinished.get());
        }
        return unfinished.isPresent();
    }

    /** Moves the listed files, if there is a folder for those at this stage. */
    void move(Departure.Stage stage, Instant time) throws IOException {
        Optional<Departure> departure = mover.plan(found, stage, time);
        if (departure.isPresent()) {
            memo.write(departure.get().encode());
            carryOut(departure.get());
        } else if (stage == Departure.Stage.MOVING_LOADED
                && earlier.isPresent()
                && !found.files().isEmpty()) {
            memo.erase();
        }
    }

    private void carryOut(Departure departure) throws IOException {
        mover.move(departure.files());
        mover.move(departure.doneFiles());
        if (departure.stage() == Departure.Stage.MOVING_LOADED) {
            memo.erase();
        } else {
            memo.write(departure.at(Departure.Stage.FAILED_AND_MOVED).encode());
        }
    }
}
