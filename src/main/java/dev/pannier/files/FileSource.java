package dev.pannier.files;

import dev.pannier.rows.Batches;
import dev.pannier.rows.PannierException;
import dev.pannier.run.Count;
import dev.pannier.run.Extent;
import dev.pannier.run.Extract;
import dev.pannier.run.Memory;
import dev.pannier.run.Reading;
import dev.pannier.run.Repeat;
import dev.pannier.run.RunReport;
import dev.pannier.run.Source;
import dev.pannier.run.Tally;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One run's files. Every sink is offered the same listing, less what that sink has already got. */
final class FileSource implements Source {
    private final FileFeed feed;
    private final FileFeed.Options options;
    private final Lister lister;
    private final Ending ending;
    private final Set<StoredFile> taken = new TreeSet<>(Comparator.comparing(StoredFile::location));
    private Finder.@Nullable Listing listing;
    private Optional<WholeInput> whole = Optional.empty();

    @FunctionalInterface
    interface Lister {
        Finder.Listing list() throws IOException;
    }

    @FunctionalInterface
    interface Ending {
        /** {@code taken} are those of the listed files that some sink had not got yet. */
        void ended(RunReport report, Finder.Listing listing, List<StoredFile> taken, Optional<WholeInput> whole);
    }

    FileSource(FileFeed feed, Lister lister, Ending ending) {
        this.feed = feed;
        this.options = feed.options();
        this.lister = lister;
        this.ending = ending;
    }

    @Override
    public String describe() {
        return feed.describe();
    }

    @Override
    public String identity() {
        return "files:" + feed.describe();
    }

    @Override
    public Extent extent() {
        return options.extent();
    }

    @Override
    public Memory memory(Repeat repeat) {
        return skipsLoaded(repeat) ? Memory.LEDGER : Memory.NONE;
    }

    private boolean skipsLoaded(Repeat repeat) {
        return extent() == Extent.INCREMENT || (repeat == Repeat.DUPLICATES && !options.repeat());
    }

    @Override
    public boolean usesUpInput() {
        return options.moveTo().isPresent();
    }

    @Override
    public Extract open(Reading reading) throws IOException {
        Finder.Listing found = listing(reading);
        if (!found.waiting().isEmpty()) {
            reading.tally().note(found.waiting());
        }
        feed.passedOver().ifPresent(reading.tally()::note);
        if (whole.isPresent() && !whole.get().admits(reading, options.allowEmpty())) {
            return Extract.NOTHING;
        }
        if (found.files().isEmpty()) {
            return withoutFiles(found, reading);
        }
        if (!skipsLoaded(reading.repeat())) {
            take(found.files());
            return extract(found.files(), reading, _ -> Map.of());
        }
        LoadedFiles loaded = new LoadedFiles(feed.store(), reading, feed.touched());
        List<StoredFile> files = loaded.missingFrom(found.files());
        if (files.size() < found.files().size() && (extent() == Extent.WHOLE || !options.scheduled())) {
            reading.tally()
                    .note(Plural.of(found.files().size() - files.size(), "file") + " already loaded"
                            + (extent() == Extent.WHOLE ? " (repeat=true loads them again)" : ""));
        }
        if (files.isEmpty()) {
            return Extract.NOTHING;
        }
        take(files);
        refuseChanged(loaded.changed(), reading);
        return extract(files, reading, loaded::record);
    }

    private synchronized Finder.Listing listing(Reading reading) throws IOException {
        if (listing == null) {
            Finder.Listing found = lister.list();
            whole = feed.wholeInput(found, reading.memo());
            listing = found;
        }
        return listing;
    }

    private synchronized void take(List<StoredFile> files) {
        taken.addAll(files);
    }

    /** An empty inbox is no news, but an input that should be there and is not must never pass for one without rows. */
    private Extract withoutFiles(Finder.Listing found, Reading reading) {
        boolean isWhole = extent() == Extent.WHOLE;
        if (isWhole && options.allowEmpty() && found.waiting().isEmpty()) {
            return feed.declaredSchema()
                    .<Extract>map(schema -> () -> Batches.of(schema, List.of()))
                    .orElse(Extract.NOTHING);
        }
        boolean drained = options.moveTo().isPresent();
        boolean expected = isWhole
                ? options.scheduled() && (drained || !found.waiting().isEmpty())
                : options.scheduled()
                        || options.allowEmpty()
                        || !found.waiting().isEmpty()
                        || drained
                        || reading.position(ONLY_SLOT).isPresent();
        if (!expected && options.after().isEmpty()) {
            throw found.nothingFound();
        }
        return Extract.NOTHING;
    }

    /** Where loaded files are moved away, one that has an old name is a new delivery and not a changed file. */
    private void refuseChanged(List<StoredFile> changed, Reading reading) {
        boolean duplicates = extent() == Extent.INCREMENT
                && reading.repeat() == Repeat.DUPLICATES
                && !options.repeat()
                && options.moveTo().isEmpty();
        if (duplicates && !changed.isEmpty()) {
            throw new PannierException(
                    changed.getFirst().location() + " has changed since it was loaded, and loading it"
                            + " again would duplicate its rows. Move it away, put its new rows in a file of another name, or"
                            + " set repeat=true to load changed files in full");
        }
    }

    /** One named file may be rewritten in place, and a dated path may read what an earlier day wrote. */
    private void refuseOwnOutput(List<StoredFile> files, Reading reading) {
        if (reading.sink() instanceof FileSink sink && !feed.isDated()) {
            Predicate<String> isOutput = sink.outputs();
            for (StoredFile file : files) {
                if (!file.location().equals(describe()) && isOutput.test(file.location())) {
                    throw new StoreException(describe() + " takes in " + file.location() + ", which is named like this"
                            + " route's own output, so its rows would come again. Write to another folder");
                }
            }
        }
    }

    private Extract extract(List<StoredFile> files, Reading reading, Recorder recorder) throws IOException {
        refuseOwnOutput(files, reading);
        Tally tally = reading.tally();
        tally.add(Count.FILES_READ, files.size());
        tally.bookmark(List.of(files.getLast().location()));
        tally.add(
                Count.BYTES_EXPECTED, files.stream().mapToLong(StoredFile::size).sum());
        List<FileInput> inputs = FileInput.of(feed.store(), files, tally);
        Batches batches = feed.format().read(inputs, reading.rejects());
        return new Extract() {
            @Override
            public Batches batches() {
                return batches;
            }

            @Override
            public Map<String, String> finish() throws IOException {
                Map<String, String> position = recorder.record(inputs);
                Set<StoredFile> seen = feed.store().glanceAt(files);
                Tasks.forEach(inputs, input -> input.checkUnchanged(seen));
                return position;
            }
        };
    }

    @FunctionalInterface
    private interface Recorder {
        Map<String, String> record(List<FileInput> inputs) throws IOException;
    }

    @Override
    public synchronized void end(RunReport report) {
        if (listing != null) {
            ending.ended(report, listing, List.copyOf(taken), whole);
        }
    }
}
